'use client';

import { type NodeChange, Panel, ReactFlowProvider, useReactFlow, useReactFlowStoreApi } from '@xyflow/react';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo } from 'react';
import { IconButton } from '@/components/ui/button';
import { findNode } from '@/lib/graph/editing/nodes';
import { layOutMissing } from '@/lib/graph/layout';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { EditingContext } from '../canvas/editing';
import { type Scene, useElements } from '../canvas/elements';
import { GLIDE, Surface } from '../canvas/surface';

export type { Mark } from '../canvas/elements';

/** Tighter than the editor's, since a viewer's box is often low and has no toolbar across it. */
const FIT = { padding: '24px', maxZoom: 1 } as const;

interface FlowViewerProps extends Pick<Scene, 'activity' | 'marks'> {
  file: WorkflowFile;
  /** A node's id. */
  selected?: string;
  /** Is given nothing when the empty canvas is clicked. */
  onSelect?(id: string | undefined): void;
}

/** The zoom buttons. The flow is also fitted anew whenever its box changes size. */
function Camera() {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  useEffect(
    () =>
      viewportStore.subscribe(({ width, height }, before) => {
        if (width !== before.width || height !== before.height) void flow.fitView(FIT);
      }),
    [flow, viewportStore],
  );
  return (
    <Panel position="bottom-left" className="card m-3! flex p-0.5">
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => flow.zoomOut(GLIDE)} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => flow.zoomIn(GLIDE)} />
      <IconButton icon={Maximize} label="Fit to view" onClick={() => flow.fitView({ ...FIT, ...GLIDE })} />
    </Panel>
  );
}

/** A workflow as the editor draws it, to be read only. It fills its parent, which must have a height. */
export function FlowViewer({ file, activity, marks, selected, onSelect }: FlowViewerProps) {
  const placed = useMemo(() => layOutMissing(file, catalogue), [file]);
  const selection = useMemo(() => new Set(selected === undefined ? [] : [selected]), [selected]);
  const elements = useElements({ file: placed, selection, activity, marks });

  function follow(changes: NodeChange[]): void {
    const toggles = changes.filter((change) => change.type === 'select');
    const chosen = toggles.find(({ id, selected }) => selected && findNode(file, id));
    if (chosen) onSelect?.(chosen.id);
  }

  return (
    <EditingContext value={undefined}>
      <ReactFlowProvider>
        <Surface
          aria-label={`Flow of ${file.name}`}
          {...elements}
          fitViewOptions={FIT}
          nodesDraggable={false}
          nodesConnectable={false}
          edgesFocusable={false}
          multiSelectionKeyCode={null}
          onNodesChange={(changeset) => follow(changeset.toArray())}
          // A node that is marked for a step inside it can still be chosen itself.
          onNodeClick={(_, { id }) => id === selected && onSelect?.(id)}
          onPaneClick={() => onSelect?.(undefined)}
        >
          <Camera />
        </Surface>
      </ReactFlowProvider>
    </EditingContext>
  );
}
