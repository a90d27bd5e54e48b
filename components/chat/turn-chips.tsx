import { Brain, ShieldAlert, ShieldCheck, ShieldHalf } from 'lucide-react';
import { fieldOf } from '@/lib/json';
import type { StepState, StepView } from '@/lib/services/runs/schema';
import { CallValues } from '../runs/agent-rounds';
import { callsOf } from '../runs/calls';
import type { LiveRun, Streamed } from '../runs/use-run';
import { useStep } from '../runs/use-step';
import { ValueView } from '../runs/value-view';
import { StatusIcon } from '../ui/badge';
import { Chip, Reasoning } from './message';

/** Each takes a request, and a turn with a long loop is better read on its timeline. */
const MOST_STEPS = 12;

const mayBeGuardrail = ({ port }: StepState) => port === 'pass' || port === 'blocked';

function GuardrailChip({ step: { port, output } }: { step: StepView }) {
  const findings = fieldOf(output, 'findings');
  if (!Array.isArray(findings)) return null;
  const kinds = [...new Set(findings.map((finding) => fieldOf(finding, 'kind')))].join(', ');
  const [Icon, colour, verdict] =
    port === 'blocked'
      ? [ShieldAlert, 'text-danger', `blocked: ${kinds}`]
      : kinds
        ? [ShieldHalf, 'text-warning', `redacted: ${kinds}`]
        : [ShieldCheck, 'text-success', 'passed'];
  return (
    <Chip icon={<Icon aria-hidden className={`size-3.5 shrink-0 ${colour}`} />} label={`Guardrail ${verdict}`}>
      <ValueView label="What the guardrail gave" value={output} />
    </Chip>
  );
}

function reasoningOf({ rounds, details }: StepView): string {
  const parts = rounds?.map(({ reasoning }) => reasoning) ?? [details.reasoning];
  return parts.filter((part) => part && typeof part === 'string').join('\n\n');
}

function StepChips({ runId, state, streamed }: { runId: string; state: StepState; streamed: Streamed | undefined }) {
  const step = useStep(runId, state.address, state).data?.step;
  const isThinking = state.status === 'running' && streamed?.reasoning;
  const reasoning = isThinking || (step && reasoningOf(step)) || streamed?.reasoning;
  return (
    <>
      {step && mayBeGuardrail(step) && <GuardrailChip step={step} />}
      {reasoning && (
        <Chip
          icon={<Brain aria-hidden className="size-3.5 shrink-0 text-category-ai" />}
          label={isThinking && !streamed.reply ? 'Reasoning…' : 'Reasoning'}
        >
          <Reasoning text={reasoning} />
        </Chip>
      )}
      {callsOf(state).map((call) => (
        <Chip
          key={call.address}
          icon={<StatusIcon status={call.state} />}
          label={
            <>
              <code>{call.name}</code>
              {call.remark && ` · ${call.remark}`}
            </>
          }
        >
          <CallValues call={call} rounds={step?.rounds} />
        </Chip>
      ))}
    </>
  );
}

/** The guardrails, reasoning and tool calls of one turn, in the order their steps began. */
export function TurnChips({ runId, steps, tokens }: { runId: string } & Pick<LiveRun, 'steps' | 'tokens'>) {
  const notable = [...steps.values()].filter(
    (step) => step.usage || step.rounds || tokens.has(step.address) || mayBeGuardrail(step),
  );
  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden">
      {notable.slice(0, MOST_STEPS).map((state) => (
        <StepChips key={state.address} runId={runId} state={state} streamed={tokens.get(state.address)} />
      ))}
    </div>
  );
}
