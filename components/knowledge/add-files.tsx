import { useState } from 'react';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { ApiError, api } from '../api/client';
import { type FileReference, uploadFile } from '../api/files';
import { useAction, useRefresh } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { Dialog, DialogActions, Done } from '../ui/dialog';
import { FileButton } from '../ui/file-button';
import { Notice } from '../ui/states';

type Choice = 'replace' | 'keep-both';

interface ClashesProps {
  files: FileReference[];
  onChoose: (choice?: Choice) => void;
}

function Clashes({ files, onChoose }: ClashesProps) {
  const [first] = files;
  return (
    <Dialog
      open
      guarded
      onOpenChange={() => onChoose()}
      title={
        files.length === 1 ? `“${first?.name}” is already here` : `${files.length} of these files are already here`
      }
      description="Replacing pays only for the text that has changed. Keeping both numbers the new file’s name."
    >
      {files.length > 1 && (
        <ul className="text-muted">
          {files.map(({ id, name }) => (
            <li key={id} className="truncate">
              {name}
            </li>
          ))}
        </ul>
      )}
      <DialogActions>
        <Button variant="ghost" onClick={() => onChoose()}>
          Skip
        </Button>
        <Button onClick={() => onChoose('keep-both')}>Keep both</Button>
        <Button variant="primary" onClick={() => onChoose('replace')}>
          Replace
        </Button>
      </DialogActions>
    </Dialog>
  );
}

async function upload(file: File): Promise<FileReference> {
  if (file.size > LIMITS.fileBytes) throw new Error(`A file has at most ${formatBytes(LIMITS.fileBytes)}.`);
  return uploadFile(file);
}

export function AddFiles({ store, onAdding }: { store: StoreView; onAdding: () => void }) {
  const path = `/stores/${store.id}`;
  const refresh = useRefresh();
  const [left, setLeft] = useState(0);
  const [clashes, setClashes] = useState<FileReference[]>([]);
  const [refusals, setRefusals] = useState<string[]>([]);

  /** One at a time, and whatever becomes of the others. */
  async function addAll({ files, ifNameTaken }: { files: (File | FileReference)[]; ifNameTaken?: Choice }) {
    onAdding();
    setLeft((count) => count + files.length);
    for (const given of files) {
      let file: FileReference | undefined;
      try {
        file = given instanceof File ? await upload(given) : given;
        await api.post(`${path}/ingestions`, { kind: 'file', fileId: file.id, ifNameTaken });
        void refresh(path);
      } catch (error) {
        const clash = error instanceof ApiError && error.code === 'NAME_TAKEN' && file;
        if (clash) setClashes((earlier) => [...earlier, clash]);
        else setRefusals((earlier) => [...earlier, `${given.name}: ${(error as Error).message}`]);
      }
      setLeft((count) => count - 1);
    }
  }
  const { mutate } = useAction(addAll);
  function choose(ifNameTaken?: Choice): void {
    setClashes([]);
    if (ifNameTaken) mutate({ files: clashes, ifNameTaken });
  }

  return (
    <>
      <FileButton
        variant="primary"
        hint={`Drop to add to ${store.name}`}
        busy={left > 0}
        onFiles={(files) => mutate({ files })}
      >
        {left > 0 ? `Uploading ${formatCount(left, 'file')}` : 'Add files'}
      </FileButton>
      {left === 0 && clashes.length > 0 && <Clashes files={clashes} onChoose={choose} />}
      {left + clashes.length === 0 && refusals.length > 0 && (
        <Dialog open onOpenChange={() => setRefusals([])} title={`${formatCount(refusals.length, 'file')} not added`}>
          <Notice>
            <p className="whitespace-pre-line">{refusals.join('\n')}</p>
          </Notice>
          <Done onClick={() => setRefusals([])} />
        </Dialog>
      )}
    </>
  );
}
