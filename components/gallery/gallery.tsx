'use client';

import { useMemo, useState } from 'react';
import { LOCAL_CHAT, LOCAL_EMBEDDER } from '@/lib/gallery/models';
import { TEMPLATES } from '@/lib/gallery/templates';
import type { Template } from '@/lib/gallery/templates/template';
import { Can } from '../accounts/can';
import { onFirstUse } from '../on-first-use';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { AddDemos } from './add-demos';
import { previewOf } from './preview';
import { Thumbnail } from './thumbnail';

const TemplateDialog = onFirstUse(async () => (await import('./template-dialog')).TemplateDialog);

function Card({ template, onOpen }: { template: Template; onOpen(): void }) {
  const [file] = useMemo(() => previewOf(template, LOCAL_CHAT), [template]);
  return (
    <li className="card relative flex flex-col hover:border-accent">
      <div className="h-40 rounded-t-[inherit] border-b bg-sunken p-4">
        <Thumbnail file={file} />
      </div>
      <div className="flex flex-1 flex-col gap-1 p-4">
        <h2 className="font-semibold">
          <button type="button" className="text-left after:absolute after:inset-0" onClick={onOpen}>
            {template.title}
          </button>
        </h2>
        <p className="flex-1 text-muted">{template.summary}</p>
        <p className="mt-2 flex flex-wrap items-center gap-1.5 text-faint text-xs">
          Needs
          {Object.values(template.needs).map(({ label }) => (
            <Badge key={label}>{label}</Badge>
          ))}
        </p>
      </div>
    </li>
  );
}

export function Gallery() {
  const [open, setOpen] = useState<Template>();
  return (
    <Page
      title="Templates"
      description="Whole jobs, ready to connect to your own systems. Each becomes a draft that is yours to change."
    >
      <ul className="grid grid-cols-1 gap-4 sm:grid-cols-2 xl:grid-cols-3">
        {TEMPLATES.map((template) => (
          <Card key={template.id} template={template} onOpen={() => setOpen(template)} />
        ))}
        <li className="flex flex-col items-start justify-center gap-2 rounded-lg border border-line-strong border-dashed p-6">
          <h2 className="font-semibold">Or learn one node at a time</h2>
          <p className="text-muted">
            Fifteen small workflows, from chat and extraction to retrieval, speech and pictures. Each opens with a
            sample to run.
          </p>
          <p className="mb-2 text-faint text-xs">
            They use a local Ollama with {LOCAL_CHAT.model} and {LOCAL_EMBEDDER.model}. Speech and pictures need another
            server.
          </p>
          <Can right="edit" otherwise={<p className="text-muted">An editor can add them.</p>}>
            <AddDemos />
          </Can>
        </li>
      </ul>
      {open && <TemplateDialog template={open} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}
