import { useState } from 'react';
import { withDefaults } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { webChat } from '@/lib/nodes/trigger/web-chat/definition';
import { checkOrigins } from '@/lib/nodes/trigger/web-chat/origins';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { useCan } from '../accounts/use-can';
import type { ChannelPanelProps } from '../publish/panel';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Input, Select, Textarea } from '../ui/input';
import { Preview } from './preview';
import { useChatDraft } from './use-chat-draft';

const fieldNamed = (name: string) => webChat.fields.find((field) => field.name === name);
const linesOf = (value: unknown) => (Array.isArray(value) ? value.map(String) : []);
const withoutBlankLines = (value: unknown) =>
  Array.isArray(value) ? linesOf(value).filter((line) => line.trim()) : value;

/** The settings that people try by eye. They are the trigger's own, so they are saved to the draft and go live by publishing. */
export function LookEditor({ workflowId, channel, config: live }: ChannelPanelProps) {
  const { workflow, publishes, save } = useChatDraft(workflowId);
  const [edits, setEdits] = useState<JsonObject>({});
  const node = workflow?.file.nodes.find(({ id, type }) => id === channel.nodeId && type === webChat.type);
  const config = { ...(node?.config ?? live), ...edits };
  const shown = { ...withDefaults(webChat.fields, config), ...edits };
  const canEdit = useCan('edit') && node !== undefined;
  const sitesError = checkOrigins(config, 'allowedOrigins')[0]?.message;

  function submit(draft: WorkflowView): void {
    const changes = Object.fromEntries(Object.entries(edits).map(([name, value]) => [name, withoutBlankLines(value)]));
    const nodes = draft.file.nodes.map((one) =>
      one.id === channel.nodeId ? { ...one, config: { ...one.config, ...changes } } : one,
    );
    save.mutate({ ...draft, file: { ...draft.file, nodes } }, { onSuccess: () => setEdits({}) });
  }

  const bind = (name: string, isList = false) => ({
    value: isList ? linesOf(shown[name]).join('\n') : String(shown[name]),
    onChange: ({ target: { value } }: { target: { value: string } }) =>
      setEdits({ ...edits, [name]: isList ? value.split('\n') : value }),
  });
  const choice = (name: string) => (
    <Field label={fieldNamed(name)?.label}>
      <Select {...bind(name)}>
        {Object.entries(fieldNamed(name)?.titles ?? {}).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </Select>
    </Field>
  );
  const { title, greeting, starters, colour, theme } = withDefaults(webChat.fields, config);

  return (
    <section className="grid @2xl:grid-cols-[minmax(0,1fr)_22.5rem] grid-cols-1 gap-6 border-y py-6">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (workflow && !sitesError) submit(workflow);
        }}
      >
        <fieldset disabled={!canEdit} className="grid min-w-0 grid-cols-1 gap-4">
          <legend className="mb-3 font-medium">Look and sites</legend>
          <Field label="Title">
            <Input {...bind('title')} />
          </Field>
          <Field label="Greeting">
            <Textarea {...bind('greeting')} />
          </Field>
          <Field label="Starter questions" help="One to a line.">
            <Textarea {...bind('starters', true)} />
          </Field>
          <div className="grid grid-cols-[3.5rem_minmax(0,1fr)_minmax(0,1fr)] gap-3">
            <Field label="Colour">
              <Input type="color" className="cursor-pointer p-1!" {...bind('colour')} />
            </Field>
            {choice('theme')}
            {choice('side')}
          </div>
          <Field
            label="Allowed sites"
            help="One to a line: https://example.com, https://*.example.com, or * for anywhere."
            error={sitesError}
          >
            <Textarea {...bind('allowedOrigins', true)} />
          </Field>
          <Button
            type="submit"
            variant="primary"
            className="justify-self-start"
            busy={save.isPending}
            disabled={Object.keys(edits).length === 0}
          >
            {publishes ? 'Save and publish' : 'Save to the draft'}
          </Button>
          <p className="text-muted text-xs">Attachments, voice, citations and rate limits are set in the Studio.</p>
        </fieldset>
      </form>
      <Preview
        key={`${channel.enabled}`}
        chat={channel.publicId}
        look={{ title, greeting, starters: linesOf(starters), colour, theme }}
      />
    </section>
  );
}
