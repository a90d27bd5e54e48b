import { hash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { form } from '@/lib/nodes/trigger/form/definition';
import { failureRunOf } from '@/lib/runtime/triggers/failure-run';
import type { OpenChannel } from '@/lib/services/channels';
import { readHeld } from '../body';
import { callerAddress } from '../caller-address';
import { statusOf } from '../errors';
import { channelRoute, type Dependencies } from '../route';
import { answersOf } from './form-answers';
import { type Part, partsOf } from './form-data';
import { formBody, notice, SUBMISSION, sendPage } from './form-page';
import { awaitResponse, respondersOf } from './response';

type Form = OpenChannel<ConfigOf<typeof form>>;

interface Call extends Dependencies {
  params: { publicId: string };
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

const CLOSED = 'This form is not taking answers. Ask whoever sent you here.';
const FAILED = 'Your answers arrived, but something went wrong with them on our side.';
const WITH_FILES = { key: 'files', count: LIMITS.formsWithFilesPerDay, seconds: 86_400 };

const titleOf = ({ config, version }: Form) => config.title ?? version.graph.file.name;

/** Visitors get a page whatever happens. */
const withForm = (serve: (call: Call, channel: Form) => unknown) => async (call: Call) => {
  const channel = await call.runtime.admission.open(call.params.publicId, form).catch((error: MillraceError) => error);
  if (channel instanceof MillraceError)
    sendPage(call.outgoing, statusOf(channel.code), 'No form here', notice(CLOSED, 'status'));
  else if (!channel.enabled) sendPage(call.outgoing, 403, titleOf(channel), notice(CLOSED, 'status'));
  else await serve(call, channel);
};

async function submit({ runtime, platform, incoming, outgoing }: Call, channel: Form): Promise<void> {
  const { config, workspace } = channel;
  const title = titleOf(channel);
  const awaited = respondersOf(channel).size > 0;
  let values = new Map<string, Part[1]>();

  async function read() {
    const takesFiles = config.fields.some(({ type }) => type === 'file');
    const maxBytes = takesFiles ? LIMITS.deliveryWithFilesBytes : LIMITS.deliveryBytes;
    const bytes = await readHeld({ incoming, outgoing }, maxBytes, channel.workspace.id);
    values = new Map(await partsOf(incoming.headers, bytes));
    if ([...values.values()].some((value) => typeof value !== 'string')) {
      await runtime.admission.count(channel, [WITH_FILES]);
      await runtime.admission.countFiles(channel, bytes.length);
    }
    const input = await answersOf(workspace, config.fields, values);
    const submission = values.get(SUBMISSION);
    // With the answers, so that going back and sending others is no repeat.
    const answers = [...values].map(([name, value]) => [
      name,
      typeof value === 'string' ? value : [value.name, hash('sha256', value.content)],
    ]);
    const key = submission ? JSON.stringify(answers) : undefined;
    return { input, awaited, summary: 'The form was sent', key, failureRun: failureRunOf(incoming.headers) };
  }

  const visitor = { key: callerAddress(incoming, platform.settings), count: LIMITS.formsPerVisitor, seconds: 60 };
  const run = await runtime.admission.admit(channel, read, [visitor]).catch((error: MillraceError) => error);
  if (run instanceof MillraceError) {
    const { code, message, details } = run;
    const body =
      values.size > 0
        ? formBody(config, { values, message, field: details?.field })
        : notice(`${message} Go back to find your answers as you left them.`, 'alert');
    return sendPage(outgoing, statusOf(code), title, body);
  }

  const response = awaited ? await awaitResponse(runtime, channel, run).catch(() => undefined) : undefined;
  if (response === 'failed') sendPage(outgoing, 500, title, notice(FAILED, 'alert'));
  else if (typeof response !== 'object') sendPage(outgoing, 200, title, notice(config.thanks, 'status'));
  else if (response.status < 400) sendPage(outgoing, 200, title, notice(asText(response.body), 'status'));
  else
    sendPage(
      outgoing,
      response.status,
      title,
      formBody(config, { values, message: asText(response.body), field: null }),
    );
}

const page = { path: '/forms/{publicId}', root: true, produces: 'text/html' } as const;

export const formRoutes = [
  channelRoute(
    { ...page, method: 'get', summary: 'Show a hosted form' },
    withForm(({ outgoing }, channel) => sendPage(outgoing, 200, titleOf(channel), formBody(channel.config))),
  ),
  channelRoute({ ...page, method: 'post', summary: 'Send a hosted form' }, withForm(submit)),
];
