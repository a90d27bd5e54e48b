import { type Box, boundsOf, boxesOf, CARD } from '@/lib/graph/editing/geometry';
import type { WorkflowEdge, WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { colourOf, NODE_ICONS } from '../studio/node-icon';

const ICON = 56;
const HAIRLINE = { vectorEffect: 'non-scaling-stroke' } as const;

function curve({ slot }: WorkflowEdge, from: Box, to: Box): string {
  const middle = (CARD.header + CARD.essentials) / 2;
  if (slot) {
    const [x1, y1, x2, y2] = [from.x + from.width / 2, from.y, to.x + to.width / 2, to.y + to.height];
    return `M${x1} ${y1}C${x1} ${y1 - CARD.gapY} ${x2} ${y2 + CARD.gapY} ${x2} ${y2}`;
  }
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + middle, to.x, to.y + middle];
  return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
}

/** A workflow's shape, too small for words. */
export function Thumbnail({ file }: { file: WorkflowFile }) {
  const boxes = boxesOf(file, catalogue);
  const { x, y, width, height } = boundsOf([...boxes.values()]);
  return (
    <svg aria-hidden viewBox={`${x} ${y} ${width} ${height}`} className="size-full overflow-visible">
      {file.edges.map((edge) => {
        const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
        return (
          from &&
          to && (
            <path
              key={`${edge.from} ${edge.port} ${edge.to}`}
              d={curve(edge, from, to)}
              {...HAIRLINE}
              strokeDasharray={edge.slot && 3}
              className="fill-none stroke-faint/60"
            />
          )
        );
      })}
      {file.nodes.map(({ id, type }) => {
        const [box, definition] = [boxes.get(id), catalogue.get(type)];
        const Icon = definition?.role === 'loop' ? undefined : NODE_ICONS[definition?.icon ?? ''];
        return (
          box && (
            <g key={id} style={{ color: colourOf(definition) }}>
              <rect
                {...box}
                rx={16}
                {...HAIRLINE}
                className={`stroke-current/50 ${Icon ? 'fill-raised' : 'fill-current/5'}`}
              />
              {Icon && <Icon size={ICON} x={box.x + (box.width - ICON) / 2} y={box.y + (box.height - ICON) / 2} />}
            </g>
          )
        );
      })}
    </svg>
  );
}
