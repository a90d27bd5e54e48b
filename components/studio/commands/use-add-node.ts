import { useCallback } from 'react';
import { useDefaultModel } from '@/components/models/default-model';
import { addNode, anchorNear, type Placement } from '@/lib/graph/editing/adding';
import { findNode } from '@/lib/graph/editing/nodes';
import type { NodeDefinition } from '@/lib/graph/node';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession } from '../state/context';
import { onlySelectedNode } from '../state/store';

/** The type of the data that a palette entry is dragged with. */
export const NODE_TYPE_DATA = 'application/x-millrace-node';

/** The default model, or only the way to its provider for a node that cannot use a chat model. */
function modelFor(file: WorkflowFile, { anchor }: Placement, model: JsonObject): JsonObject {
  const served = anchor?.kind === 'slot' ? findNode(file, anchor.node) : undefined;
  if (!served || !catalogue.get(served.type)?.needsSpecialModel) return model;
  return Object.fromEntries(Object.entries(model).filter(([name]) => ['provider', 'baseUrl', 'apiKey'].includes(name)));
}

/** Adds a node and selects it. Without a placement it joins the selected node, or else goes to the middle of the view. */
export function useAddNode() {
  const { store, view } = useSession();
  const model = useDefaultModel();
  return useCallback(
    (definition: NodeDefinition, placement?: Placement) => {
      const state = store.getState();
      const [lone, ...others] = state.file.nodes;
      const selected = onlySelectedNode(state) ?? (others.length === 0 ? lone : undefined);
      const anchor = selected && anchorNear(state.file, selected, definition, catalogue);
      const where = placement ?? (anchor ? { anchor } : { at: view.centre() });
      const config = definition.carries === 'model' && model ? modelFor(state.file, where, model) : {};
      state.edit((file) => addNode(file, definition, where, catalogue, config));
      const added = store
        .getState()
        .file.nodes.slice(state.file.nodes.length)
        .map(({ id }) => id);
      store.setState({ selection: new Set(added), tab: 'settings' });
      view.reveal(added);
    },
    [store, view, model],
  );
}
