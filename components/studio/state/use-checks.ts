import { useEffect } from 'react';
import { compile } from '@/lib/graph/compile';
import { missingResources, type Problem, type Resource, wrongCredentials } from '@/lib/graph/problems';
import { catalogue } from '@/lib/nodes/catalogue';
import { scheduleProblems } from '@/lib/nodes/trigger/schedule/ticks';
import { lateFaults } from '@/lib/schema/late-faults';
import { useSession } from './context';
import { indexed } from './store';
import { useCredentials, useMembers, usePrograms, useStores, useVariables, useWorkflows } from './use-resources';

const QUIET_MS = 200;

/** Runs the server's own checks whenever editing pauses. */
export function useChecks(): void {
  const { store, workflowId } = useSession();
  const [credentials, variables, workflows] = [useCredentials(), useVariables(), useWorkflows()];
  const [members, programs, stores] = [useMembers(), usePrograms(), useStores()];
  useEffect(() => {
    const callable = workflows?.filter(({ id, publishedVersion }) => publishedVersion !== null || id === workflowId);
    const names: Partial<Record<Resource['kind'], string[]>> = {
      member: members?.map(({ email }) => email),
      store: stores?.map(({ name }) => name),
      watched: workflows?.map(({ id }) => id),
      credential: credentials?.map(({ name }) => name),
      program: programs?.map(({ name }) => name),
      variable: variables?.map(({ name }) => name),
      workflow: callable?.map(({ id }) => id),
    };
    // Nothing is called missing from a list that has not loaded. Files have no list, so the server finds those.
    const exists = ({ kind, name }: Resource) => names[kind]?.includes(name) ?? true;
    let mistimed: Problem[] = [];
    function check(): void {
      const { file } = store.getState();
      const compiled = compile(file, catalogue);
      const { problems, resources } = compiled;
      const unmet = [...missingResources(resources, exists), ...wrongCredentials(resources, credentials ?? [])];
      const show = () => store.setState({ compiled, ...indexed([...problems, ...unmet, ...mistimed]) });
      show();
      void scheduleProblems(file)
        .then((found) => {
          if (store.getState().compiled !== compiled || found.length + mistimed.length === 0) return;
          mistimed = found;
          show();
        })
        .finally(() => store.getState().compiled === compiled && store.setState({ checked: file }));
    }
    let timer = setTimeout(check);
    const unsubscribe = store.subscribe(({ file }, previous) => {
      if (file === previous.file) return;
      clearTimeout(timer);
      const isStructural = file.edges !== previous.file.edges || file.nodes.length !== previous.file.nodes.length;
      timer = setTimeout(check, isStructural ? 0 : QUIET_MS);
    });
    lateFaults.addEventListener('load', check);
    return () => {
      lateFaults.removeEventListener('load', check);
      clearTimeout(timer);
      unsubscribe();
    };
  }, [store, workflowId, credentials, variables, workflows, programs, members, stores]);
}
