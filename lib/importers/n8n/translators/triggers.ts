import type { JsonObject } from '@/lib/json';
import { member, Untranslatable } from '../../translation';
import type { Shape } from '../shape';
import type { Step, Translator } from '../step';
import { fixed, lacks, namesIn, objectAt, optionsOf, rowsAt } from '../values';

/** Adds the trigger, which follows nothing. */
function begin(step: Step, type: string, config: JsonObject): string {
  step.job.made.add({ id: step.id, label: step.node.name, type, config });
  return step.id;
}

/** For a trigger, which is still of use without the options that it loses. */
function remarkOn(step: Step, left: JsonObject): void {
  const names = Object.keys(left).filter((name) => left[name] !== undefined && left[name] !== '');
  if (names.length > 0) step.remark(`These options are not carried over: ${names.join(', ')}.`);
}

const hasStart = ({ job }: Step) => job.made.nodes.some(({ type }) => type === 'start');

const manual: Translator = (step) => {
  const isCalled = step.job.source.nodes.some(({ kind, disabled }) => kind === 'executeWorkflowTrigger' && !disabled);
  if (isCalled || hasStart(step)) begin(step, 'inject', { value: {} });
  else begin(step, 'start', {});
  return step.one({});
};

const called: Translator = (step) => {
  if (hasStart(step)) throw new Untranslatable('A workflow has one Start.');
  const names = rowsAt(step.parameters.workflowInputs, 'values')
    .map(({ name }) => fixed(name, ''))
    .filter(Boolean);
  for (const name of names) step.job.made.reserve(name);
  step.remark('Each call brings one item.');
  return step.one(begin(step, 'start', { variables: names.map((name) => ({ name, default: null })) }));
};

function refuseSignIn({ parameters }: Step): void {
  if (fixed(parameters.authentication, 'none') !== 'none') throw lacks("n8n's sign-in for visitors");
}

const chat: Translator = (step) => {
  refuseSignIn(step);
  const { initialMessages, options } = step.parameters;
  const { title, allowedOrigins, allowFileUploads, ...left } = objectAt(options);
  remarkOn(step, left);
  const id = begin(step, 'web-chat', {
    ...(title !== undefined && { title: fixed(title, '') }),
    ...(initialMessages !== undefined && { greeting: fixed(initialMessages, '') }),
    ...(allowedOrigins !== undefined && { allowedOrigins: namesIn(allowedOrigins) }),
  });
  if (allowFileUploads) step.remark('Attachments are off, since no imported node reads them.');
  if (!step.parameters.public)
    step.remark('The chat was not public. Once this is published, anyone with its address can use it.');
  step.absorbed.push(...step.attached('ai_memory'));
  return step.one({
    sessionId: `${id}.sessionId`,
    action: '"sendMessage"',
    chatInput: `${id}.message`,
    files: null,
    metadata: null,
  });
};

const webhook: Translator = (step) => {
  const { httpMethod, multipleMethods, path, authentication, responseMode, responseData, options } = step.parameters;
  const method = fixed(httpMethod, 'GET');
  if (multipleMethods || !['GET', 'POST', 'PUT', 'DELETE'].includes(method))
    throw lacks('a webhook with these methods');
  if (fixed(path, '').includes(':')) throw lacks('parameters in the path of a webhook');
  if (
    fixed(responseMode, '') === 'streaming' ||
    !/^(firstEntryJson|allEntries)$/.test(fixed(responseData, 'allEntries'))
  )
    throw lacks('this way to respond');
  const { allowedOrigins } = optionsOf(options, 'binaryPropertyName', 'allowedOrigins');
  remarkOn(step, { allowedOrigins, responseCode: step.parameters.responseCode });
  if (['headers', 'query'].some(step.job.mentions))
    step.remark(
      'Headers and parameters that are named like credentials read as [secret]. List any that it needs under "Leave unmasked".',
    );
  const isOpen = fixed(authentication, 'none') === 'none';
  const id = begin(step, 'webhook', { method, proof: isOpen ? 'none' : 'secret' });
  step.remark(
    `Give its senders the new address${isOpen ? '. As in n8n, it asks them for no proof' : ' and its secret'}.`,
  );
  return step.one({
    headers: `${id}.headers`,
    params: {},
    query: `${id}.query`,
    body: `(${id}.body ?? {})`,
    webhookUrl: null,
    executionMode: null,
  });
};

function timetable(rule: JsonObject): JsonObject {
  const field = fixed(rule.field, 'days');
  if (field === 'cronExpression') {
    const parts = fixed(rule.expression, '').trim().split(/\s+/);
    if (parts.length === 6 && /^\d+$/.test(parts[0] ?? '')) parts.shift();
    if (parts.length !== 5) throw lacks('this cron expression');
    return { cron: parts.join(' ') };
  }
  const every = fixed(rule[`${field}Interval`], field === 'seconds' ? 30 : field === 'minutes' ? 5 : 1);
  const [minute, hour] = [fixed(rule.triggerAtMinute, 0), fixed(rule.triggerAtHour, 0)];
  const days = [rule.triggerAtDay ?? 0].flat().join() || '*';
  if (field === 'minutes' && 60 % every === 0) return { cron: `*/${every} * * * *` };
  if (field === 'hours' && 24 % every === 0) return { cron: `${minute} */${every} * * *` };
  if (field === 'days' && every === 1) return { cron: `${minute} ${hour} * * *` };
  if (field === 'weeks' && every === 1) return { cron: `${minute} ${hour} * * ${days}` };
  if (field === 'months' && 12 % every === 0)
    return { cron: `${minute} ${hour} ${fixed(rule.triggerAtDayOfMonth, 1)} */${every} *` };
  if (/^(seconds|minutes|hours)$/.test(field)) return { by: 'interval', every, unit: field };
  throw lacks(`a time of day every ${every} ${field}`);
}

const CLOCK = [
  'Readable date',
  'Readable time',
  'Day of week',
  'Year',
  'Month',
  'Day of month',
  'Hour',
  'Minute',
  'Second',
  'Timezone',
];

const schedule: Translator = (step) => {
  const [rule = {}, second] = rowsAt(step.parameters.rule, 'interval');
  if (second) throw lacks('several rules in one schedule');
  const times = timetable(rule);
  const timeZone = step.job.source.settings?.timezone?.replace('DEFAULT', '');
  if (times.cron && !timeZone) step.remark("The file names no time zone, so it is UTC. n8n used its server's.");
  const id = begin(step, 'schedule', {
    ...times,
    ...(times.cron !== undefined && timeZone && { timeZone }),
    overlap: 'allow',
    missed: 'skip',
  });
  return step.one({ timestamp: `${id}.scheduledAt`, ...Object.fromEntries(CLOCK.map((name) => [name, null])) });
};

const FIELD_TYPES = new Map(
  Object.entries({
    text: 'text',
    textarea: 'longText',
    email: 'email',
    number: 'number',
    date: 'date',
    dropdown: 'choice',
    radio: 'choice',
  }),
);

const form: Translator = (step) => {
  refuseSignIn(step);
  const { formTitle, formDescription, formFields, options } = step.parameters;
  const item: Record<string, Shape> = {};
  const fields = rowsAt(formFields, 'values').map((row) => {
    const [label, kind] = [fixed(row.fieldLabel, ''), fixed(row.fieldType, 'text')];
    const type = FIELD_TYPES.get(kind);
    if (!type || row.multiselect || row.defaultValue || row.formatDate)
      throw lacks(`this form field of the type "${kind}"`);
    const name = step.job.made.id(label, 'answer');
    item[step.version >= 2.4 ? fixed(row.fieldName, label) : label] = step.id + member(name);
    const choices = rowsAt(row.fieldOptions, 'values').map(({ option }) => fixed(option, ''));
    return { name, label, type, ...(type === 'choice' && { choices }), ...(!row.requiredField && { optional: true }) };
  });
  const { formSubmittedText, respondWithOptions, appendAttribution, path, ...left } = objectAt(options);
  const response = objectAt(respondWithOptions, 'values');
  remarkOn(step, { ...left, redirectUrl: response.redirectUrl });
  const thanks = formSubmittedText ?? response.formSubmittedText;
  const texts = {
    title: fixed(formTitle, ''),
    description: fixed(formDescription, ''),
    thanks: fixed(thanks, 'Your response has been recorded'),
  };
  begin(step, 'form', { ...texts, fields });
  const submittedAt = step.job.mentions('submittedAt')
    ? step.add('code', { code: 'return new Date().toISOString();' }, 'time')
    : null;
  return step.one({ ...item, submittedAt, formMode: '"production"' });
};

export const TRIGGERS: Record<string, Translator> = {
  manualTrigger: manual,
  start: manual,
  executeWorkflowTrigger: called,
  'lc.chatTrigger': chat,
  'lc.manualChatTrigger': chat,
  webhook,
  scheduleTrigger: schedule,
  formTrigger: form,
};
