import { createStore } from 'zustand';
import { ApiError, api } from '@/components/api/client';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import type { SavedDraft, WorkflowView } from '@/lib/services/workflows/schema';
import { placed } from './placing';
import type { StudioStore } from './store';
import { keepUnsaved, takeUnsaved } from './unsaved';

export type SaveStatus =
  { kind: 'saved' | 'saving' | 'conflict' } | { kind: 'failed'; message: string; retrying: boolean };

const QUIET_MS = 600;
const LONGEST_RETRY_MS = 15_000;

const canonical = (file: WorkflowFile) => JSON.stringify(workflowFile.safeParse(file).data);

/** Keeps the server's draft in step with the store's file, one request at a time, and never over another's change. */
export class Autosave {
  readonly status = createStore<SaveStatus>(() => ({ kind: 'saved' }));
  /** The draft as the server last described it. */
  readonly remote;
  private revision: number;
  private saved: WorkflowFile;
  /** Sent with no answer, so the server may hold one of them. */
  private unanswered: WorkflowFile[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private watching = false;

  constructor(
    private readonly store: StudioStore,
    workflow: WorkflowView,
  ) {
    this.remote = createStore(() => workflow);
    this.revision = workflow.revision;
    this.saved = store.getState().file;
  }

  /** Saves each change until the returned function is called. */
  watch(): () => void {
    const { id, file } = this.remote.getState();
    this.watching = true;
    const unsubscribe = this.store.subscribe((state, previous) => state.file !== previous.file && this.changed());
    const left = takeUnsaved(id);
    if (left && canonical(left.file) !== canonical(file)) {
      this.revision = left.revision;
      this.unanswered = left.unanswered;
      this.store.getState().edit(() => left.file);
    }
    const leave = (event?: BeforeUnloadEvent) => {
      if (!this.isDirty) return;
      const { file } = this.store.getState();
      keepUnsaved(id, { file, revision: this.revision, unanswered: [...this.unanswered, file] });
      void this.flush();
      event?.preventDefault();
    };
    window.addEventListener('beforeunload', leave);
    return () => {
      this.watching = false;
      window.removeEventListener('beforeunload', leave);
      unsubscribe();
      leave();
    };
  }

  flush(): Promise<void> {
    return this.inTurn(() => this.save());
  }

  /** Throws unless the server's draft is the one on screen, as it must be before it is tested or published. */
  settle(): Promise<void> {
    return this.inTurn(async () => {
      if (this.isDirty) await this.save();
      else if ((await this.fetchRemote()).revision !== this.revision) this.status.setState({ kind: 'conflict' }, true);
      const status = this.status.getState();
      if (status.kind === 'failed') throw new Error(`Your changes could not be saved first. ${status.message}`);
      if (status.kind === 'conflict')
        throw new Error('Someone else has changed this workflow. Choose a version first.');
    });
  }

  /** Ends a conflict. Taking their draft is an edit like any other, so undo brings this one back. */
  resolve(keep: 'mine' | 'theirs'): Promise<void> {
    return this.inTurn(async () => {
      const remote = await this.fetchRemote();
      this.saved = await placed(remote.file);
      this.revision = remote.revision;
      if (keep === 'theirs') this.store.getState().edit(() => this.saved);
      this.status.setState({ kind: 'saving' }, true);
      return this.save();
    });
  }

  /** Takes in a change that was made on the server for this person. With unsaved changes here, it is a conflict. */
  takeRemote(): Promise<WorkflowFile> {
    return this.inTurn(async () => {
      const { file, revision } = await this.fetchRemote();
      const theirs = await placed(file);
      if (this.isDirty || revision === this.revision) return theirs;
      this.saved = theirs;
      this.revision = revision;
      this.store.getState().edit(() => theirs);
      await this.save();
      return theirs;
    });
  }

  async fetchRemote(): Promise<WorkflowView> {
    const remote = await api.get<WorkflowView>(this.path);
    this.remote.setState(remote);
    return remote;
  }

  private get path(): string {
    return `/workflows/${this.remote.getState().id}`;
  }

  private get isDirty(): boolean {
    return this.store.getState().file !== this.saved || this.unanswered.length > 0;
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.queue.then(task, task);
    this.queue = result;
    return result;
  }

  private changed(): void {
    if (this.status.getState().kind === 'saved') this.status.setState({ kind: 'saving' }, true);
    this.saveIn(QUIET_MS);
  }

  private saveIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.watching) this.timer = setTimeout(() => this.flush(), ms);
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    if (this.status.getState().kind === 'conflict') return;
    try {
      if (this.isDirty && !(await this.send(this.store.getState().file))) {
        this.status.setState({ kind: 'conflict' }, true);
        return;
      }
    } catch (error) {
      const retrying = !(error instanceof ApiError) || ![400, 403, 404, 413, 422].includes(error.status);
      this.status.setState({ kind: 'failed', message: (error as Error).message, retrying }, true);
      if (retrying) this.saveIn(Math.min(1000 * 2 ** this.failures++, LONGEST_RETRY_MS));
      return;
    }
    this.failures = 0;
    if (this.isDirty) return this.save();
    takeUnsaved(this.remote.getState().id);
    this.status.setState({ kind: 'saved' }, true);
  }

  /** False if someone else has changed the draft. */
  private async send(file: WorkflowFile): Promise<boolean> {
    if (!this.unanswered.includes(file)) this.unanswered.push(file);
    try {
      const { revision, hasChanges } = await api.put<SavedDraft>(this.path, file, {
        headers: { 'if-match': `${this.revision}` },
      });
      this.remote.setState({ hasChanges });
      this.revision = revision;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 409) throw error;
      const remote = await this.fetchRemote();
      const isOurs = this.unanswered.map(canonical).includes(canonical(remote.file));
      this.unanswered = [];
      if (!isOurs) return false;
      this.revision = remote.revision;
      return this.send(file);
    }
    this.saved = file;
    this.unanswered = [];
    return true;
  }
}
