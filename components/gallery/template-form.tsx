import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { embedderBeside } from '@/lib/gallery/models';
import type { Template } from '@/lib/gallery/templates/template';
import { asText, type JsonObject } from '@/lib/json';
import type { UsedTemplate } from '@/lib/services/gallery/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { CredentialPicker } from '../credentials/picker';
import { ModelFields } from '../knowledge/fields';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Link } from '../ui/link';
import { Notice } from '../ui/states';

interface TemplateFormProps {
  template: Template;
  model: JsonObject;
  isDefault: boolean;
}

/** It is no form element, since a new credential has one of its own inside. */
export function TemplateForm({ template, model, isDefault }: TemplateFormProps) {
  const router = useRouter();
  const setsCaps = useCan('manage');
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [chosen, setEmbedder] = useState<JsonObject>();
  const embedder = chosen ?? embedderBeside(model);
  const { mutate, error, isPending, isSuccess } = useAction(
    () => api.post<UsedTemplate>('/templates/uses', { template: template.id, answers, embedder }),
    {
      refresh: ['/workflows', '/stores'],
      inlineError: true,
      onSuccess: ({ workflowId }) => router.push(`/workflows/${workflowId}`),
    },
  );
  return (
    <section aria-label="What it needs" className="grid grid-cols-1 gap-4">
      <div className="grid grid-cols-1 items-start gap-4 sm:grid-cols-2">
        {Object.entries(template.needs).map(([name, need]) => {
          const value = answers[name] ?? '';
          const answer = (text: string) => setAnswers((before) => ({ ...before, [name]: text }));
          return (
            <Field key={name} label={need.label} help={need.help} error={fieldError(error, `answers.${name}`)}>
              {need.kind === 'credential' ? (
                <CredentialPicker types={need.types} value={value} onChange={answer} />
              ) : (
                <Input
                  spellCheck={false}
                  placeholder={need.example}
                  value={value}
                  onChange={({ target }) => answer(target.value)}
                />
              )}
            </Field>
          );
        })}
      </div>
      <ul className="grid list-disc gap-1 pl-4 text-muted">
        <li>
          It runs on {asText(model.model)},{' '}
          {isDefault ? (
            'the workspace’s default model.'
          ) : (
            <>
              in a local Ollama, since the workspace has no{' '}
              <Link href="/settings" className="link underline">
                default model
              </Link>
              .
            </>
          )}
        </li>
        {template.capUsd && (
          <li>
            It may spend ${template.capUsd}{' '}
            {setsCaps ? 'a month, until an admin raises that cap.' : 'in each run. An admin can add a monthly cap.'}
          </li>
        )}
        {template.store && (
          <li>
            <details>
              <summary className="cursor-pointer list-none">
                It gets an empty store, which embeds with {asText(embedder.model ?? 'a model of your choice')}.{' '}
                <span className="link underline">Change</span>
              </summary>
              <div className="my-3 text-ink">
                <ModelFields value={embedder} onChange={setEmbedder} />
              </div>
            </details>
          </li>
        )}
        <li>What you leave empty can be filled in on the canvas.</li>
      </ul>
      {error && !error.field?.startsWith('answers.') && <Notice>{error.message}</Notice>}
      <Button variant="primary" className="justify-self-start" busy={isPending || isSuccess} onClick={() => mutate()}>
        Use this template
      </Button>
    </section>
  );
}
