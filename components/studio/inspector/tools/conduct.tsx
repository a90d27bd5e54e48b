import { Field as Labelled } from '@/components/ui/field';
import { Switch } from '@/components/ui/input';
import type { Field } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { MoreOptions, Parts } from '../editors/parts';
import { withParts } from '../editors/props';
import { NamedValues } from '../editors/value';

export interface ToolProps {
  tool: JsonObject;
  onChange(tool: JsonObject): void;
}

interface ConductProps extends ToolProps {
  /** The arguments that it is known to take, each with a first value. */
  args: JsonObject;
  timeLimit?: Field[];
}

/** What every kind of tool has: fixed arguments, approval and where its result goes. */
export function Conduct({ tool, onChange, args, timeLimit = [] }: ConductProps) {
  const change = (parts: JsonObject) => onChange(withParts(tool, parts));
  const written = [tool.directOutput && 'Direct output', tool.timeoutSeconds && 'Time limit'].filter(Boolean);
  // A tool's time limit is a plain number, never a template.
  const literal = timeLimit.map((part) => ({ ...part, literal: true }));
  return (
    <>
      <Labelled label="Fixed arguments" help="You set these. The model neither sees nor changes them.">
        <NamedValues
          field={{ label: 'Fixed arguments' }}
          value={tool.fixed}
          suggested={args}
          onChange={(fixed) => change({ fixed })}
        />
      </Labelled>
      <Labelled
        inline
        label="Always count as a write"
        help="Writes wait for approval. A tool that can change something is one even when this is off."
      >
        <Switch
          checked={tool.sideEffect === 'write'}
          onCheckedChange={(on) => change({ sideEffect: on ? 'write' : undefined })}
        />
      </Labelled>
      <MoreOptions summary={written.join(', ')}>
        <Labelled inline label="Direct output" help="Its result is the agent's reply, word for word.">
          <Switch
            checked={tool.directOutput === true}
            onCheckedChange={(on) => change({ directOutput: on || undefined })}
          />
        </Labelled>
        <Parts fields={literal} value={tool} onChange={onChange} />
      </MoreOptions>
    </>
  );
}
