import clsx from 'clsx';
import { useState } from 'react';
import type { VariableView } from '@/lib/services/variables/schema';
import { ApiError, api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { UseList } from '../settings/uses';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Dialog } from '../ui/dialog';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input, Select } from '../ui/input';
import { Notice } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';
import { toast } from '../ui/toast';
import { History } from './history';
import { TYPE_TITLES, textOf } from './text';
import { TokenCount } from './token-count';
import { ValueEditor } from './value-editor';

interface Draft {
  type: VariableView['type'];
  text: string;
}

function valueOfDraft({ type, text }: Draft): unknown {
  try {
    return type === 'json' ? JSON.parse(text) : text;
  } catch (error) {
    throw new ApiError(400, { code: 'INVALID_JSON', message: `This is not valid JSON. ${(error as Error).message}` });
  }
}

interface VariableEditorProps {
  /** Of the one to open, which may have been deleted. */
  name?: string;
  /** As the list has it now. Without it, a new one is made. */
  variable: VariableView | undefined;
  /** Opens the history, at this revision. */
  revision?: number;
  canEdit: boolean;
  onClose(): void;
}

export function VariableEditor({ name: given = '', variable, revision, canEdit, onClose }: VariableEditorProps) {
  const [opened] = useState(() => ({
    type: variable?.type ?? 'prompt',
    text: variable ? textOf(variable) : '',
    revision: variable?.revision ?? 0,
  }));
  const [draft, setDraft] = useState<Draft>(opened);
  const [name, setName] = useState(given);
  const isChanged = draft.text !== opened.text || draft.type !== opened.type;
  const put = (body: object) => api.put(`/variables/${encodeURIComponent(name.trim())}`, body);
  const save = useAction(async (basedOn: number) => put({ type: draft.type, value: valueOfDraft(draft), basedOn }), {
    refresh: ['/variables'],
    inlineError: true,
    onSuccess: onClose,
  });
  const restore = useAction(
    async ({ type, value, revision }: VariableView) => {
      await put({ type, value, basedOn: variable?.revision });
      toast.success(`${name} is as it was at revision ${revision}.`);
    },
    { refresh: ['/variables'], onSuccess: onClose },
  );
  const mayDiscard = async () =>
    !isChanged ||
    confirm({
      title: 'Discard your changes?',
      description: 'They have not been saved.',
      action: 'Discard',
      danger: true,
    });
  const close = async () => (await mayDiscard()) && onClose();
  const submit = () => canEdit && name.trim() && !save.isPending && save.mutate(opened.revision);
  const nameError = fieldError(save.error, 'name');

  return (
    <Dialog
      open
      full
      guarded
      onOpenChange={close}
      title={variable?.name ?? 'New variable'}
      description="A change reaches every workflow on its next run."
    >
      <Tabs defaultValue={variable && revision ? 'history' : 'value'} className="flex min-h-0 flex-1 flex-col">
        <TabList aria-label="Parts of the variable" className={clsx('px-4', !variable && 'hidden')}>
          <Tab value="value">Text</Tab>
          <Tab value="history">History</Tab>
          <Tab value="uses">Where it is used</Tab>
        </TabList>
        <TabPanel value="value" tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none empty:hidden">
          <form
            className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-4"
            onSubmit={(event) => {
              event.preventDefault();
              submit();
            }}
          >
            <div className="flex gap-3">
              {!variable && (
                <Field label="Name" help="Letters, digits and _." error={nameError} className="w-72 min-w-0">
                  <Input
                    required
                    autoFocus
                    autoComplete="off"
                    spellCheck={false}
                    className="font-mono"
                    value={name}
                    onChange={({ target }) => setName(target.value)}
                  />
                </Field>
              )}
              <Field label="Type" className="w-32 shrink-0">
                <Select
                  disabled={!canEdit}
                  value={draft.type}
                  onChange={({ target }) => setDraft({ ...draft, type: target.value as Draft['type'] })}
                >
                  {Object.entries(TYPE_TITLES).map(([type, title]) => (
                    <option key={type} value={type}>
                      {title}
                    </option>
                  ))}
                </Select>
              </Field>
            </div>
            <div
              className={clsx(
                'relative min-h-40 flex-1 overflow-hidden rounded-md border border-line-strong bg-surface focus-within:border-accent',
                draft.type === 'json' && 'font-mono text-xs',
              )}
            >
              <ValueEditor
                label="Value"
                value={draft.text}
                readOnly={!canEdit}
                onChange={(text) => setDraft((now) => ({ ...now, text }))}
                onSave={submit}
              />
            </div>
            {save.error && !nameError && (
              <Notice>
                {save.error.message}{' '}
                {save.error.code === 'REVISION_MISMATCH' && (
                  <>
                    See the change under History, or{' '}
                    <button type="button" className="underline" onClick={() => save.mutate(variable?.revision ?? 0)}>
                      save over it
                    </button>
                    .
                  </>
                )}
              </Notice>
            )}
            <div className="flex flex-wrap items-center justify-end gap-2">
              <p className="mr-auto text-faint text-xs tabular-nums">
                {draft.type === 'prompt' && <TokenCount text={draft.text} />}
                {formatCount(draft.text.length, 'character')}
                <span className="block">Every member can read this. Keep secrets in Credentials.</span>
              </p>
              <Button onClick={close}>{canEdit ? 'Cancel' : 'Done'}</Button>
              {canEdit && (
                <Button type="submit" variant="primary" busy={save.isPending}>
                  Save
                </Button>
              )}
            </div>
          </form>
        </TabPanel>
        {variable && (
          <>
            <TabPanel value="history" tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none empty:hidden">
              <History
                variable={variable}
                first={revision}
                onRestore={canEdit ? async (earlier) => (await mayDiscard()) && restore.mutate(earlier) : undefined}
              />
            </TabPanel>
            <TabPanel value="uses" className="overflow-y-auto p-4">
              {variable.uses?.length ? (
                <UseList uses={variable.uses} />
              ) : (
                <p className="text-muted">
                  Nothing uses it yet. Write <code className="text-ink text-xs">{`\${variable.${name}}`}</code> in a
                  node.
                </p>
              )}
            </TabPanel>
          </>
        )}
      </Tabs>
    </Dialog>
  );
}
