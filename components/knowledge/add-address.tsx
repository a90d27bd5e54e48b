import { Globe } from 'lucide-react';
import { useState } from 'react';
import { LIMITS } from '@/lib/limits';
import type { Origin } from '@/lib/nodes/ingestion/shapes';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input, Select, Switch } from '../ui/input';

export type Address = Exclude<Origin, { kind: 'file' }>;

const SCHEDULES = new Map([
  [1, 'Every hour'],
  [24, 'Every day'],
  [168, 'Every week'],
  [720, 'Every 30 days'],
]);

export const scheduleOf = (hours: number) => SCHEDULES.get(hours) ?? `Every ${hours} hours`;

const BOUNDS = [
  { name: 'maxPages', label: 'Pages', usual: 100, min: 1, max: LIMITS.crawlPages },
  { name: 'maxDepth', label: 'Links deep', usual: 3, min: 0, max: LIMITS.crawlDepth },
  { name: 'maxMinutes', label: 'Minutes', usual: 30, min: 1, max: LIMITS.crawlMinutes },
] as const;

const NAMES = ['url', 'everyHours', ...BOUNDS.map(({ name }) => name)] as const;

interface AddressDialogProps {
  /** The store's. */
  path: string;
  /** The one to change. */
  saved?: Address;
  onDone?: () => void;
  onClose: () => void;
}

export function AddressDialog({ path, saved, onDone, onClose }: AddressDialogProps) {
  const [isSite, setIsSite] = useState(saved?.kind === 'site');
  async function add(values: Record<(typeof NAMES)[number], string>): Promise<void> {
    const url = values.url.trim();
    await api.post(`${path}/ingestions`, {
      kind: isSite ? 'site' : 'url',
      url: url.includes('://') ? url : `https://${url}`,
      everyHours: Number(values.everyHours) || undefined,
      ...(isSite && Object.fromEntries(BOUNDS.map(({ name }) => [name, Number(values[name])]))),
      ifNameTaken: saved || isTaken ? 'replace' : 'refuse',
    });
    onDone?.();
    onClose();
  }
  const { mutate, error, isPending, reset } = useAction(add, { refresh: [path], inlineError: true });
  const [isTaken, setIsTaken] = useState(false);
  function forgetClash(): void {
    if (isTaken) reset();
    setIsTaken(false);
  }
  const hours = new Set([...SCHEDULES.keys(), saved?.everyHours ?? 1]);
  return (
    <Dialog open guarded onOpenChange={onClose} title={saved ? 'Change how it is read' : 'Add from the web'}>
      <Form
        names={[...NAMES]}
        error={error}
        onSubmit={(values) => mutate(values, { onError: ({ code }) => setIsTaken(code === 'NAME_TAKEN') })}
      >
        <Field label="URL" error={fieldError(error, 'url')}>
          <Input
            name="url"
            required
            inputMode="url"
            spellCheck={false}
            placeholder="https://example.com/docs/"
            readOnly={Boolean(saved)}
            defaultValue={saved?.url}
            onChange={forgetClash}
          />
        </Field>
        {!saved && (
          <Field
            inline
            label="Crawl the site"
            help="Follows links within this address’s folder, as far as its robots.txt allows."
          >
            <Switch checked={isSite} onCheckedChange={setIsSite} onClick={forgetClash} />
          </Field>
        )}
        {isSite && (
          <fieldset className="grid grid-cols-3 gap-3">
            <legend className="mb-1.5 text-muted">The most that one crawl may take:</legend>
            {BOUNDS.map(({ name, label, usual, ...range }) => (
              <Field key={name} label={label} error={fieldError(error, name)}>
                <Input
                  name={name}
                  type="number"
                  required
                  {...range}
                  defaultValue={saved?.kind === 'site' ? saved[name] : usual}
                />
              </Field>
            ))}
          </fieldset>
        )}
        <Field label="Read it again" help="Only text that has changed is paid for.">
          <Select name="everyHours" defaultValue={saved?.everyHours}>
            <option value="">Only when I ask</option>
            {[...hours].map((every) => (
              <option key={every} value={every}>
                {scheduleOf(every)}
              </option>
            ))}
          </Select>
        </Field>
        <SubmitOrCancel onCancel={onClose} busy={isPending}>
          {saved ? 'Save and read now' : isTaken ? 'Replace' : 'Add'}
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}

export function AddAddress({ path, onAdded }: { path: string; onAdded: () => void }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Globe} onClick={() => setOpen(true)}>
        Add from the web
      </Button>
      {open && <AddressDialog path={path} onDone={onAdded} onClose={() => setOpen(false)} />}
    </>
  );
}
