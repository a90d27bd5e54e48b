import { Button } from '@/components/ui/button';
import { connect } from '@/lib/graph/editing/edges';
import { findNode } from '@/lib/graph/editing/nodes';
import type { Slot } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useAddNode } from '../commands/use-add-node';
import { useEdit, useStudio } from '../state/context';

const MOST_OFFERED = 3;

/** Fills an empty slot, with a carrier that is on the canvas already or with a new one. */
export function CarrierOffer({ node, slot }: { node: string; slot: Slot }) {
  const edit = useEdit();
  const addNode = useAddNode();
  const file = useStudio((state) => state.file);
  const carrier = [...catalogue.values()].find(({ carries }) => carries === slot);
  if (!carrier) return null;
  // A model that chats does not embed, speak or draw.
  function jobOf(id: string): string {
    const definition = catalogue.get(findNode(file, id)?.type ?? '');
    return definition?.needsSpecialModel ? definition.type : 'chat';
  }
  const suits = (id: string) => file.edges.every(({ from, to }) => from !== id || jobOf(to) === jobOf(node));
  const present = file.nodes.filter(({ id, type }) => type === carrier.type && suits(id)).slice(0, MOST_OFFERED);
  return (
    <div className="mt-1 flex flex-wrap gap-1">
      {present.map(({ id, label }) => (
        <Button key={id} size="sm" onClick={() => edit((draft) => connect(draft, { from: id, to: node, slot }))}>
          Use “{label || id}”
        </Button>
      ))}
      <Button size="sm" onClick={() => addNode(carrier, { anchor: { kind: 'slot', node, slot } })}>
        Add {carrier.title}
      </Button>
    </div>
  );
}
