import { z } from 'zod';
import { halt } from '@/lib/runtime/trials/halt';
import { captureCase } from '@/lib/runtime/trials/requests';
import { hiddenFrom } from '@/lib/services/runs/typed-secrets';
import {
  capturedCase,
  replayRequest,
  requirement,
  resultView,
  sheetImport,
  testCase,
  testCaseView,
  testSetView,
  trialRequest,
  trialView,
} from '@/lib/services/test-sets/schema';
import { pageOf, paging } from '../paging';
import { listOf, route } from '../route';

const set = { path: '/workflows/{id}/test-set', response: testSetView } as const;
const cases = '/workflows/{id}/test-cases';
const trials = '/workflows/{id}/trials';
const starting = { method: 'post', needs: 'edit', audit: false, response: trialView } as const;

const resultQuery = z.object({
  ...paging(100),
  failed: z.stringbool().default(false).describe('Only the cases that failed, here or in a trial of `beside`.'),
  beside: z
    .string()
    .regex(/^\w+(,\w+){0,2}$/, 'Give up to three ids, with commas between them')
    .optional()
    .describe('Other trials, whose results are set beside these.'),
});

export const testSetRoutes = [
  route(
    { ...set, method: 'get', summary: 'Say how the draft stands with its test cases', needs: 'read' },
    ({ workspace, params }) => workspace.testSets.standing(params.id),
  ),
  route(
    {
      ...set,
      method: 'put',
      summary: 'Set the pass rate that publishing needs',
      needs: 'publish',
      audit: { fields: ['requiredPassRate'] },
      body: requirement,
    },
    ({ workspace, params, body }) => workspace.testSets.require(params.id, body.requiredPassRate),
  ),
  route(
    {
      method: 'get',
      path: cases,
      summary: 'List the test cases',
      needs: 'read',
      query: z.object(paging(100)),
      response: pageOf(testCaseView),
    },
    ({ workspace, params, query }) => workspace.testSets.list(params.id, query),
  ),
  route(
    { method: 'post', path: cases, summary: 'Add a test case', needs: 'edit', body: testCase, response: testCaseView },
    async ({ workspace, params, body }) => {
      const [id = ''] = await workspace.testSets.add(params.id, [body]);
      return { id, ...body };
    },
  ),
  route(
    {
      method: 'post',
      path: `${cases}/sheets`,
      summary: 'Add a test case for each row of a sheet',
      needs: 'edit',
      body: z.strictObject({ file: z.string().describe('The id of an uploaded CSV or xlsx file.') }),
      response: sheetImport,
    },
    async ({ workspace, params, body }) =>
      (await import('@/lib/services/test-sets/sheet')).addSheet(workspace, params.id, body.file),
  ),
  route({ method: 'delete', path: cases, summary: 'Delete all test cases', needs: 'edit' }, ({ workspace, params }) =>
    workspace.testSets.clear(params.id),
  ),
  route(
    { method: 'put', path: '/test-cases/{id}', summary: 'Change a test case', needs: 'edit', body: testCase },
    ({ workspace, params, body }) => workspace.testSets.replace(params.id, body),
  ),
  route(
    { method: 'delete', path: '/test-cases/{id}', summary: 'Delete a test case', needs: 'edit' },
    ({ workspace, params }) => workspace.testSets.remove(params.id),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/test-case',
      summary: 'Write a run out as a test case, with its decisions and the answers to its writes',
      needs: 'read',
      response: capturedCase,
    },
    async (call) => (await hiddenFrom(call, call.params.id)).mask(await captureCase(call.workspace, call.params.id)),
  ),
  route(
    { ...starting, path: trials, summary: 'Run the test cases', body: trialRequest },
    async ({ workspace, runtime, params, body, keyId }) => {
      const trial = await workspace.trials.ofCases(params.id, body, keyId);
      void runtime.trials.look();
      return trial;
    },
  ),
  route(
    { ...starting, path: '/workflows/{id}/replays', summary: 'Replay real runs on the draft', body: replayRequest },
    async ({ workspace, runtime, params, body, keyId }) => {
      const trial = await workspace.trials.ofRuns(params.id, body.runs, keyId);
      void runtime.trials.look();
      return trial;
    },
  ),
  route(
    { method: 'get', path: trials, summary: 'List trials and replays', needs: 'read', response: listOf(trialView) },
    async ({ workspace, params }) => ({ items: await workspace.trials.list(params.id) }),
  ),
  route(
    { method: 'get', path: '/trials/{id}', summary: 'Get a trial or a replay', needs: 'read', response: trialView },
    ({ workspace, params }) => workspace.trials.get(params.id),
  ),
  route(
    {
      method: 'get',
      path: '/trials/{id}/results',
      summary: "List a trial's results, case by case",
      needs: 'read',
      query: resultQuery,
      response: pageOf(resultView),
    },
    ({ workspace, params, query: { beside, failed, ...page } }) =>
      workspace.trials.results(params.id, beside?.split(',') ?? [], failed, page),
  ),
  route(
    { ...starting, path: '/trials/{id}/cancel', summary: 'Cancel a trial or a replay' },
    async ({ workspace, runtime, params }) => {
      await halt(runtime, workspace, params.id);
      return workspace.trials.get(params.id);
    },
  ),
];
