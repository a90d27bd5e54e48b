import { ChevronRight, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RoundView, StepView } from '@/lib/services/runs/schema';
import { Citations } from '../knowledge/citations';
import { StatusIcon } from '../ui/badge';
import { type Call, callsOf } from './calls';
import { FactList } from './fact-list';
import { ValueView } from './value-view';

export function CallValues({ call, rounds }: { call: Call; rounds: RoundView[] | undefined }) {
  const values = rounds?.[call.round]?.calls[call.place];
  if (!values) return null;
  return (
    <>
      <ValueView label={call.edited ? 'Arguments, as edited' : 'Arguments'} value={values.arguments} />
      <Citations output={values.result} />
      {values.status && <ValueView label="Result" value={values.result} />}
    </>
  );
}

export function RoundValues({ round: { reasoning, said, calls } }: { round: RoundView }) {
  const asked = calls.map((call) => ({ name: call.name, arguments: call.arguments }));
  return (
    <>
      {reasoning && <ValueView label="Reasoning" value={reasoning} />}
      {said && <ValueView label="Reply" value={said} />}
      {asked.length > 0 && <ValueView label="Tool calls" value={asked} />}
    </>
  );
}

function Part({ summary, facts, children }: { summary: ReactNode; facts: ReactNode; children: ReactNode }) {
  return (
    <details className="group/part">
      <summary className="flex h-8 cursor-pointer items-center gap-2 px-2 -outline-offset-2 hover:bg-sunken">
        <ChevronRight aria-hidden className="size-3 shrink-0 text-faint group-open/part:rotate-90" />
        {summary}
        <span className="ml-auto shrink-0 text-faint text-xs tabular-nums">{facts}</span>
      </summary>
      <div className="grid grid-cols-1 gap-2 p-2 pt-1">{children}</div>
    </details>
  );
}

/** Each model call of an agent, followed by the tool calls that it asked for. */
export function AgentRounds({ step }: { step: StepView }) {
  const calls = callsOf(step);
  return (
    <section aria-label="Rounds" className="divide-y overflow-hidden rounded-lg border bg-surface">
      {step.rounds?.map((round, index) => (
        <div key={index}>
          <Part
            facts={<FactList {...round} />}
            summary={
              <>
                <Sparkles aria-hidden className="size-3.5 shrink-0 text-category-ai" />
                <span className="truncate font-medium">Round {index + 1}</span>
              </>
            }
          >
            <RoundValues round={round} />
          </Part>
          {calls
            .filter((call) => call.round === index)
            .map((call) => (
              <Part
                key={call.address}
                facts={<FactList durationMs={call.durationMs} remarks={[call.remark]} />}
                summary={
                  <>
                    <StatusIcon status={call.state} />
                    <code className="truncate text-xs">{call.name}</code>
                  </>
                }
              >
                <CallValues call={call} rounds={step.rounds} />
              </Part>
            ))}
        </div>
      ))}
    </section>
  );
}
