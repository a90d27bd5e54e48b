import { Workflow } from 'lucide-react';
import { useRef } from 'react';
import { FormSection } from '@/components/ui/form-section';
import { EmptyState } from '@/components/ui/states';
import { loopOf } from '@/lib/graph/editing/agent';
import { type Field, fieldsOf } from '@/lib/graph/fields';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { memoryFields } from '@/lib/nodes/ai/agent-memory/definition';
import { useWantedField } from '../inspector/inspector';
import { NodeProblems } from '../inspector/node-settings';
import { fieldsOfNode, Parameters } from '../inspector/parameter';
import { BudgetFields, IdentityFields } from '../inspector/workflow-fields';
import { useStudio } from '../state/context';
import { ProseContext, TemplatesOf } from '../templates/context';
import { ChatFields } from './chat';
import { Folded } from './folded';

/** The agent's fields by where they are shown. Any that is not named here goes under "More options". */
const PLACES = {
  instructions: ['system', 'rules'],
  tools: ['tools', 'knowledge', 'useActiveWorkflows'],
  memory: ['memory'],
  approval: ['approval', 'approvalTimeoutSeconds'],
  budget: ['maxIterations'],
};

/** The usual session key suits every chat, so it is kept out of the way. */
const MEMORY_FIELDS = fieldsOf(memoryFields).map((own) => ({ ...own, advanced: own.name === 'sessionKey' }));

/** What reads better here than on the canvas. */
const WORDING: Record<string, Partial<Field>> = {
  system: { help: undefined, placeholder: 'You answer questions about our orders. Be brief and friendly.' },
  memory: { label: 'Remember the conversation', help: undefined, fields: MEMORY_FIELDS },
};

function Loop({ agent, model, chat }: { agent: WorkflowNode; model: WorkflowNode; chat?: WorkflowNode }) {
  const [ofAgent, ofModel] = [fieldsOfNode(agent), fieldsOfNode(model)];
  const placed = (names: string[]) => (
    <Parameters
      node={agent}
      fields={ofAgent.filter(({ name }) => names.includes(name)).map((own) => ({ ...own, ...WORDING[own.name] }))}
    />
  );
  const rest = ofAgent.filter(({ name }) => !Object.values(PLACES).flat().includes(name));
  return (
    <TemplatesOf node={agent.id}>
      <div className="grid grid-cols-1 gap-2 border-none pt-6 empty:hidden">
        <NodeProblems node={agent} />
        <NodeProblems node={model} />
      </div>
      <FormSection title="Instructions" about="Who the agent is, and what it is for.">
        <div className="contents [--most-height:32rem] [&>[data-field=system]>div>label]:sr-only">
          {placed(PLACES.instructions)}
        </div>
      </FormSection>
      <FormSection title="Model" about="What it thinks with. Keys stay in Credentials.">
        <div className="grid @lg:grid-cols-2 grid-cols-1 items-start gap-4 *:data-[field=models]:col-span-full">
          <Parameters node={model} fields={ofModel.filter(({ advanced }) => !advanced)} />
        </div>
        <Folded node={model} fields={ofModel.filter(({ advanced }) => advanced)} />
      </FormSection>
      <FormSection title="Tools" about="What it can do besides talk. It decides when to use each.">
        <div className="contents [&>[data-field=tools]>div>label]:sr-only">{placed(PLACES.tools)}</div>
      </FormSection>
      <FormSection title="Memory" about="Earlier turns of the same session go with each message.">
        {placed(PLACES.memory)}
      </FormSection>
      <FormSection title="Approval" about="A call waits in the chat and in Approvals until someone decides.">
        {placed(PLACES.approval)}
      </FormSection>
      <FormSection title="Budget" about="Hard limits for each message.">
        <BudgetFields />
        {placed(PLACES.budget)}
      </FormSection>
      <FormSection title="Web chat" about="A page of its own, and a widget for your site.">
        <ChatFields chat={chat} />
      </FormSection>
      <FormSection title="About" about="How people and other agents know it.">
        <div data-field="workflow" className="contents">
          <IdentityFields />
        </div>
        <Folded node={agent} fields={rest} />
      </FormSection>
    </TemplatesOf>
  );
}

/** The Configuration tab. It fills its parent and scrolls by itself. */
export function AgentConfiguration() {
  const loop = loopOf(useStudio((state) => state.file));
  const panel = useRef<HTMLDivElement>(null);
  useWantedField(panel);
  return (
    <div ref={panel} className="@container relative h-full min-h-0 w-full overflow-y-auto">
      {loop ? (
        <div data-form className="mx-auto max-w-4xl divide-y px-4 pb-10 md:px-8">
          <ProseContext value>
            <Loop {...loop} />
          </ProseContext>
        </div>
      ) : (
        <EmptyState icon={Workflow} title="A flow replaces the loop">
          This agent does what its flow says. Discard the flow to return to its instructions, tools and memory.
        </EmptyState>
      )}
    </div>
  );
}
