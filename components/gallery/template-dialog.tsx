import { useMemo, useState } from 'react';
import { LOCAL_CHAT } from '@/lib/gallery/models';
import type { Template } from '@/lib/gallery/templates/template';
import { Can } from '../accounts/can';
import { useDefaultModel } from '../models/default-model';
import { FlowViewer } from '../studio/viewer';
import { Dialog } from '../ui/dialog';
import { Skeleton } from '../ui/states';
import { Segmented } from '../ui/tabs';
import { previewOf } from './preview';
import { TemplateForm } from './template-form';

const ONLY_EDITORS = <p className="text-muted">An editor of this workspace can use this template.</p>;

export function TemplateDialog({ template, onClose }: { template: Template; onClose(): void }) {
  const usual = useDefaultModel();
  const model = usual ?? LOCAL_CHAT;
  const files = useMemo(() => previewOf(template, model), [template, model]);
  const [name, setName] = useState<string>();
  const file = files.find((other) => other.name === name) ?? files[0];
  return (
    <Dialog open full guarded onOpenChange={onClose} title={template.title} description={template.summary}>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div className="relative min-h-56 flex-1 border-b bg-canvas">
          <div className="absolute inset-0">
            <FlowViewer key={file.name} file={file} />
          </div>
          {files.length > 1 && (
            <div className="absolute top-3 left-3">
              <Segmented
                label="Workflow"
                value={file.name}
                onChange={setName}
                options={files.map((other) => ({ value: other.name, label: other.name }))}
              />
            </div>
          )}
        </div>
        <div className="grid shrink-0 grid-cols-1 gap-x-10 gap-y-6 p-4 lg:grid-cols-[3fr_2fr]">
          <Can right="edit" otherwise={ONLY_EDITORS}>
            {usual === undefined ? (
              <Skeleton />
            ) : (
              <TemplateForm template={template} model={model} isDefault={usual !== null} />
            )}
          </Can>
          <section>
            <h3 className="mb-1.5 font-medium">Afterwards</h3>
            <ol className="grid list-decimal gap-1 pl-5 text-muted">
              {template.next.map((step) => (
                <li key={step}>{step}</li>
              ))}
            </ol>
          </section>
        </div>
      </div>
    </Dialog>
  );
}
