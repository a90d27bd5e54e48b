import { Input, Select, Switch, Textarea } from '@/components/ui/input';
import { Link } from '@/components/ui/link';
import { asText } from '@/lib/json';
import { useSession } from '../../state/context';
import { useWorkflows } from '../../state/use-resources';
import { TemplateInput } from '../../templates/template-input';
import { useDraft } from '../use-draft';
import { capitalised, type EditorProps, placeholderOf } from './props';

export function TextEditor({ field, value, onChange }: EditorProps) {
  const text = asText(value ?? '');
  const placeholder = placeholderOf(field);
  const change = (typed: string) => onChange(typed || undefined);
  if (!field.literal) return <TemplateInput field={{ ...field, placeholder }} value={text} onChange={change} />;
  const Control = field.editor === 'longText' ? Textarea : Input;
  return (
    <Control
      aria-label={field.label}
      value={text}
      placeholder={placeholder}
      onChange={({ target }) => change(target.value)}
    />
  );
}

/** Text that is no number goes into the file as it is, for the checks to point at. */
export function NumberEditor({ field, value, onChange }: EditorProps) {
  const [text, hold] = useDraft(value, () => asText(value ?? ''));
  function change(typed: string): void {
    const number = Number.isFinite(Number(typed)) ? Number(typed) : typed;
    const next = typed.trim() === '' ? undefined : number;
    hold(typed, next);
    onChange(next);
  }
  return (
    <div className="flex items-center gap-2">
      <Input
        aria-label={field.label}
        inputMode="decimal"
        autoComplete="off"
        className="max-w-28 tabular-nums"
        value={text}
        placeholder={placeholderOf(field)}
        onChange={({ target }) => change(target.value)}
      />
      <span className="text-faint text-xs">{field.unit}</span>
    </div>
  );
}

export function ToggleEditor({ field, value, onChange }: EditorProps) {
  const usual = field.required ? undefined : (field.default ?? false);
  return (
    <Switch
      aria-label={field.label}
      checked={(value ?? field.default) === true}
      onCheckedChange={(on) => onChange(on === usual ? undefined : on)}
    />
  );
}

/** `querySelector` reads as "Query selector", and `url` as "URL". */
function titleOf(choice: string): string {
  const words = choice.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return /^(url|html|json|csv|pdf)$/.test(words) ? words.toUpperCase() : capitalised(words);
}

export function ChoiceEditor({ field, value, onChange }: EditorProps) {
  const chosen = asText(field.schema.safeParse(value).data ?? value ?? '');
  const choices = new Set([...(field.default === undefined ? [''] : []), ...(field.choices ?? []), chosen]);
  return (
    <Select aria-label={field.label} value={chosen} onChange={({ target }) => onChange(target.value || undefined)}>
      {[...choices].map((choice) => (
        <option key={choice} value={choice}>
          {choice ? (field.titles?.[choice] ?? titleOf(choice)) : 'Choose…'}
        </option>
      ))}
    </Select>
  );
}

export function WorkflowEditor({ value, onChange }: EditorProps) {
  const { workflowId } = useSession();
  const workflows = useWorkflows();
  const id = asText(value ?? '');
  const isListed = workflows?.some((workflow) => workflow.id === id);
  return (
    <div className="flex items-center gap-3">
      <Select className="flex-1" value={id} onChange={({ target }) => onChange(target.value || undefined)}>
        <option value="">Choose a workflow…</option>
        {id && !isListed && <option>{id}</option>}
        {workflows?.map(({ id: own, name, publishedVersion }) => (
          <option key={own} value={own} disabled={publishedVersion === null && own !== workflowId}>
            {publishedVersion === null ? `${name} (not published)` : name}
          </option>
        ))}
      </Select>
      {isListed && id !== workflowId && (
        <Link href={`/workflows/${id}`} className="link text-xs">
          Open
        </Link>
      )}
    </div>
  );
}
