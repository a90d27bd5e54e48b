import { Dialog } from 'radix-ui';
import { fitsAnchor, type Placement } from '@/lib/graph/editing/adding';
import { canConnect, connect, edgeKey } from '@/lib/graph/editing/edges';
import { findNode } from '@/lib/graph/editing/nodes';
import { portsOf } from '@/lib/graph/node';
import { DEFAULT_PORT, SLOTS, type WorkflowEdge, type WorkflowFile, type WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { focusNode } from '../canvas/focus';
import { NodeIcon } from '../node-icon';
import { titleOf } from '../node-text';
import { useSession, useStudio } from '../state/context';
import { onlySelectedNode, type StudioState, showsCanvas } from '../state/store';
import { type Choice, ChoiceList } from './choice-list';
import { isAvailable } from './command';
import { describeKeys } from './keys';
import { useNodeChoices } from './palette';
import { useAddNode } from './use-add-node';
import { useCommands } from './use-commands';

const choiceOfNode = (node: WorkflowNode) => ({
  label: titleOf(node),
  hint: node.id,
  icon: <NodeIcon small definition={catalogue.get(node.type)} />,
});

/** A list that closes the menu before it acts, so that a choice may open another. */
function MenuList({ label, choices }: { label: string; choices: Choice[] }) {
  const { store } = useSession();
  const closing = choices.map((choice) => ({
    ...choice,
    choose() {
      store.setState({ menu: undefined });
      choice.choose();
    },
  }));
  return <ChoiceList label={label} choices={closing} />;
}

function AddList({ placement }: { placement: Placement | undefined }) {
  const { file, edit } = useSession().store.getState();
  const addNode = useAddNode();
  const choices = useNodeChoices((definition) => addNode(definition, placement));
  const anchor = placement?.anchor;
  const node = anchor?.kind === 'slot' ? findNode(file, anchor.node) : undefined;
  const carriers = (node ? connections(file, node, edit) : []).filter(
    ({ edge }) => anchor?.kind === 'slot' && edge.to === anchor.node && edge.slot === anchor.slot,
  );
  return (
    <MenuList
      label="Add a node"
      choices={[...choices.filter(({ definition }) => fitsAnchor(definition, anchor)), ...carriers]}
    />
  );
}

/** Every edge that could leave this node or fill one of its slots, each with the node at its other end. */
function possibleEdges(file: WorkflowFile, node: WorkflowNode) {
  const definition = catalogue.get(node.type);
  const existing = new Set(file.edges.map(edgeKey));
  const toEach = (group: string, edgeTo: (id: string) => WorkflowEdge) =>
    file.nodes.filter((other) => other !== node).map((other) => ({ group, other, edge: edgeTo(other.id) }));
  const { id } = node;
  return [
    ...(definition ? portsOf(definition, node) : []).flatMap((port) =>
      toEach(port === DEFAULT_PORT ? 'Then go to' : `On ${port}, go to`, (to) => ({ from: id, to, port })),
    ),
    ...SLOTS.flatMap((slot) => [
      ...toEach(`Be the ${slot} of`, (to) => ({ from: id, to, slot })),
      ...toEach(`Take the ${slot} from`, (from) => ({ from, to: id, slot })),
    ]),
  ].filter(({ edge }) => !existing.has(edgeKey(edge)) && canConnect(file, edge, catalogue));
}

function connections(file: WorkflowFile, node: WorkflowNode, edit: StudioState['edit']) {
  return possibleEdges(file, node).map(({ group, other, edge }) => ({
    ...choiceOfNode(other),
    hint: edge.port && edge.port !== DEFAULT_PORT ? `${other.id}, on ${edge.port}` : other.id,
    key: edgeKey(edge),
    group,
    edge,
    choose: () => edit((current) => connect(current, edge)),
  }));
}

function ConnectList({ id }: { id: string }) {
  const { file, edit } = useSession().store.getState();
  const node = findNode(file, id);
  return <MenuList label={`Connect ${id}`} choices={node ? connections(file, node, edit) : []} />;
}

function CommandList() {
  const state = useSession().store.getState();
  const { view } = useSession();
  const commands = Object.entries(useCommands())
    .filter(([, command]) => isAvailable(command, state))
    .map(([key, { label, icon: Icon, keys, run }]) => ({
      key: `do ${key}`,
      group: 'Commands',
      label,
      icon: <Icon aria-hidden className="m-0.75 size-3.5 text-muted" />,
      shortcut: describeKeys(keys),
      choose: () => run(),
    }));
  const nodes = state.file.nodes.map((node) => ({
    ...choiceOfNode(node),
    key: `go ${node.id}`,
    group: 'Go to',
    choose() {
      state.select([node.id]);
      view.reveal([node.id]);
    },
  }));
  const additions = useNodeChoices(useAddNode()).map((choice) => ({
    ...choice,
    group: 'Add',
    label: `Add ${choice.label}`,
  }));
  const choices = showsCanvas(state) ? [...commands, ...nodes, ...additions] : commands;
  return <MenuList label="Search commands and nodes" choices={choices} />;
}

export function CommandMenu() {
  const { store } = useSession();
  const menu = useStudio((state) => state.menu);
  if (!menu) return null;

  function returnFocus(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body) focusNode(onlySelectedNode(store.getState())?.id);
  }

  return (
    <Dialog.Root key={menu.kind} open modal={false} onOpenChange={() => store.setState({ menu: undefined })}>
      <Dialog.Content
        aria-describedby={undefined}
        onCloseAutoFocus={returnFocus}
        className="floating absolute inset-x-3 top-6 mx-auto flex max-h-[min(26rem,70vh)] max-w-md flex-col outline-none"
      >
        <Dialog.Title className="sr-only">Command menu</Dialog.Title>
        {menu.kind === 'commands' && <CommandList />}
        {menu.kind === 'add' && <AddList placement={menu.placement} />}
        {menu.kind === 'connect' && <ConnectList id={menu.node} />}
      </Dialog.Content>
    </Dialog.Root>
  );
}
