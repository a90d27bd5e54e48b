import { useCallback } from 'react';
import { useDefaultModel } from '@/components/models/default-model';
import { addNode, anchorNear, type Placement } from '@/lib/graph/editing/adding';
import type { NodeDefinition } from '@/lib/graph/node';
import { catalogue } from '@/lib/nodes/catalogue';
import { useView } from '../canvas/use-view';
import { useSession } from '../state/context';
import { onlySelectedNode } from '../state/store';

/** The type of the data that a palette entry is dragged with. */
export const NODE_TYPE_DATA = 'application/x-millrace-node';

/** Adds a node and selects it. Without a placement it joins the selected node, or else goes to the middle of the view. */
export function useAddNode() {
  const { store } = useSession();
  const view = useView();
  const model = useDefaultModel();
  return useCallback(
    (definition: NodeDefinition, placement?: Placement) => {
      const state = store.getState();
      const [lone, ...others] = state.file.nodes;
      const selected = onlySelectedNode(state) ?? (others.length === 0 ? lone : undefined);
      const anchor = selected && anchorNear(state.file, selected, definition, catalogue);
      const config = (definition.carries === 'model' && model) || {};
      state.edit((file) =>
        addNode(file, definition, placement ?? (anchor ? { anchor } : { at: view.centre() }), catalogue, config),
      );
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
