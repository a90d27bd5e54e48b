import { loopOf } from '@/lib/graph/editing/agent';
import { NodeSettings } from '../inspector/node-settings';
import { useStudio } from '../state/context';

/** The Configuration tab. It fills its parent and scrolls by itself. */
export function AgentConfiguration() {
  const loop = loopOf(useStudio((state) => state.file));
  return (
    <div className="mx-auto h-full w-full max-w-2xl overflow-y-auto">
      {loop ? (
        [loop.model, loop.agent].map((node) => <NodeSettings key={node.id} node={node} onRename={() => {}} />)
      ) : (
        <p className="p-4 text-muted">A flow replaces the default loop. Discard the flow to return to it.</p>
      )}
    </div>
  );
}
