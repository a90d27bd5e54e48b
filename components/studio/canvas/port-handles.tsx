import { Handle } from '@xyflow/react';
import clsx from 'clsx';
import { Fragment, memo, use } from 'react';
import type { Anchor } from '@/lib/graph/editing/adding';
import { DEFAULT_PORT, ERROR_PORT } from '@/lib/graph/workflow';
import { EditingContext } from './editing';
import { LOOSE, PORT_SIZE, type Port } from './ports';

/** What a node added from this port is joined to. Nothing is added from an inlet or from a carrier. */
export function anchorAt(node: string, { outlet, slot, type }: Port): Anchor | undefined {
  if (outlet !== undefined) return { kind: 'after', node, port: outlet };
  return slot && type === 'target' ? { kind: 'slot', node, slot } : undefined;
}

function PortLabel({ port: { outlet, slot, type, x, y } }: { port: Port }) {
  if (slot && type === 'target') {
    return (
      <span className="-translate-x-1/2 absolute bottom-2 text-[11px] text-category-ai leading-4" style={{ left: x }}>
        {slot}
      </span>
    );
  }
  if (outlet === undefined || outlet === DEFAULT_PORT) return null;
  return (
    <span
      className={clsx(
        'absolute right-3 -mt-2 leading-4 max-w-44 truncate font-medium text-[11px]',
        outlet === ERROR_PORT ? 'text-danger' : 'text-muted',
      )}
      style={{ top: y }}
    >
      {outlet}
    </span>
  );
}

export const PortHandles = memo(function PortHandles({ node, ports }: { node: string; ports: Port[] }) {
  const store = use(EditingContext);
  return ports.map((port) => {
    const anchor = anchorAt(node, port);
    return (
      <Fragment key={`${port.type} ${port.id}`}>
        <PortLabel port={port} />
        <Handle
          id={port.id}
          type={port.type}
          position={port.position}
          isConnectable={store !== undefined && port.id !== LOOSE}
          className={clsx(
            'port',
            port.slot && 'diamond',
            port.outlet === ERROR_PORT && 'error',
            port.id === LOOSE && 'invisible',
          )}
          style={{ left: port.x, top: port.y, width: PORT_SIZE, height: PORT_SIZE }}
          onClick={store && anchor && (() => store.setState({ menu: { kind: 'add', placement: { anchor } } }))}
        />
      </Fragment>
    );
  });
});
