import { fieldOf } from '@/lib/json';
import { member } from '../../translation';
import { braced, sourceOf } from '../shape';
import type { Step, Translator } from '../step';
import type { Stream } from '../streams';
import { fixed, isDynamic, lacks, objectAt, optionsOf, piecesOf, rowsAt } from '../values';

function placeOf(step: Step) {
  const { documentId, sheetName } = step.parameters;
  const credential = step.credential('the Google account');
  const spreadsheet = step.read.text(documentId);
  if (fieldOf(sheetName, 'mode') === 'name')
    return { credential, spreadsheet, sheet: step.read.text(sheetName), headerRow: 1 };
  const gid = /(?:^|gid=)(\d+)$/.exec(fixed(sheetName, ''))?.[1];
  if (gid === undefined) throw lacks('this way to name a sheet');
  const link =
    fieldOf(documentId, 'mode') === 'url'
      ? spreadsheet.replace(/[#?]gid=.*/, '')
      : `https://docs.google.com/spreadsheets/d/${spreadsheet}`;
  return { credential, spreadsheet: `${link}#gid=${gid}`, headerRow: 1 };
}

const readRows: Translator = (step) => {
  const { filtersUI, combineFilters, options } = step.parameters;
  optionsOf(options, 'returnAllMatches');
  if (step.job.mentions('row_number')) throw lacks('the row_number that this workflow reads');
  const filters = rowsAt(filtersUI, 'values');
  if (step.version > 4.1) step.each();
  else step.all();
  const tests = filters.map(
    ({ lookupColumn, lookupValue = '' }) =>
      `String(row${member(fixed(lookupColumn, ''))}) === String(${step.read.source(lookupValue)})`,
  );
  const isAny = fixed(combineFilters, step.version < 4.3 ? 'OR' : 'AND') === 'OR';
  const isFirst = step.version < 4.5 && objectAt(options).returnAllMatches !== 'returnAllMatches';
  if (isFirst && isAny && tests.length > 1) throw lacks('the first match of several filters');
  const rows = `${step.add('google-sheets', placeOf(step))}.rows`;
  if (tests.length === 0) return step.many(rows);
  const matches = `${rows}.filter(row => ${tests.join(isAny ? ' || ' : ' && ')})${isFirst ? '.slice(0, 1)' : ''}`;
  return step.many(step.add('set', { values: braced(matches) }, 'matches'));
};

const googleSheets: Translator = (step) => {
  const { resource, operation: written, columns, options } = step.parameters;
  const operation = fixed(written, 'read');
  if (step.version < 4 || fixed(resource, 'sheet') !== 'sheet')
    throw lacks('this version or resource of Google Sheets');
  if (operation === 'read') return readRows(step);
  if (!['append', 'update', 'appendOrUpdate'].includes(operation)) throw lacks(`the operation "${operation}"`);
  const { cellFormat } = optionsOf(options, 'cellFormat', 'useAppend');
  const { mappingMode, value, matchingColumns } = objectAt(columns);
  const [key, second] = operation === 'append' ? [] : [matchingColumns ?? []].flat().map(String);
  if (operation !== 'append' && (!key || second || key === 'row_number'))
    throw lacks('matching rows by their number, or by several columns');
  if (fixed(cellFormat, step.version < 4.1 ? 'RAW' : '') !== 'RAW')
    step.remark('A text stays text in its cell. n8n let Google read it as a number, a date or a formula.');
  const item = step.each();
  const place = placeOf(step);
  const isAutomatic = mappingMode === 'autoMapInputData';
  if (isAutomatic) step.remark('A field with no column fails the step. n8n added the column.');
  const values = isAutomatic ? braced(sourceOf(item)) : step.read.fields(Object.entries(objectAt(value)));
  const rows = step.one(step.add('set', { values }, 'row'));
  [step.at] = rows as [Stream];
  // One request for all rows, since each write reads the whole sheet first.
  const isOnce =
    step.at.scope?.perRun !== false || step.at.isParted || /\{\{/.test(place.spreadsheet + (place.sheet ?? ''));
  const change = key && { key, ifMissing: operation === 'update' ? 'skip' : 'append' };
  const list = isOnce ? sourceOf(step.item) : step.all();
  step.add('google-sheets', { ...place, operation: key ? 'update' : 'append', rows: braced(list), ...change });
  return [step.at];
};

const emailSend: Translator = (step) => {
  const { operation, toEmail, subject, emailFormat, text, html, options } = step.parameters;
  if (step.version < 2 || fixed(operation, 'send') !== 'send') throw lacks('this version or operation of Send Email');
  const { ccEmail, bccEmail, replyTo } = optionsOf(options, 'ccEmail', 'bccEmail', 'replyTo', 'appendAttribution');
  const format = fixed(emailFormat, step.version < 2.1 ? 'text' : 'html');
  if (format !== 'text' && isDynamic(html)) {
    if (!piecesOf(html).some((piece, index) => index % 2 === 0 && piece.includes('<')))
      throw lacks('HTML that an expression gives');
    step.remark('What an expression puts into the HTML stays text.');
  }
  step.each();
  const texts = {
    to: toEmail,
    subject,
    cc: ccEmail,
    bcc: bccEmail,
    replyTo,
    text: format !== 'html' && text,
    html: format !== 'text' && html,
  };
  const config = Object.fromEntries(
    Object.entries(texts).flatMap(([name, raw]) => (raw ? [[name, step.read.text(raw)]] : [])),
  );
  const id = step.add('send-email', { credential: step.credential('the mail account, with its sender,'), ...config });
  return step.one({
    accepted: `${id}.accepted`,
    rejected: `${id}.rejected`,
    messageId: `${id}.messageId`,
    envelope: null,
    response: null,
  });
};

const slack: Translator = (step) => {
  const { resource, operation, select, channelId, messageType, text, otherOptions } = step.parameters;
  const what = [
    fixed(resource, 'message'),
    fixed(operation, 'post'),
    fixed(select, ''),
    fixed(messageType, 'text'),
  ].join(' ');
  if (step.version < 2 || what !== 'message post channel text')
    throw lacks('anything in Slack but posting text to a channel');
  const thread = objectAt(
    optionsOf(otherOptions, 'includeLinkToWorkflow', 'mrkdwn', 'thread_ts'),
    'thread_ts',
    'replyValues',
  ).thread_ts;
  if (objectAt(otherOptions).mrkdwn === false) step.remark('Its text is read as markup, which was off in n8n.');
  step.each();
  if (isDynamic(text)) step.remark('What an expression puts into the message stays text, and mentions nobody.');
  const id = step.add('slack', {
    credential: step.credential("the bot's token"),
    channel: step.read.text(channelId),
    text: step.read.text(text),
    thread: thread ? step.read.text(thread) : undefined,
  });
  return step.one({
    ok: 'true',
    channel: `${id}.channel`,
    message_timestamp: `${id}.ts`,
    message: { ts: `${id}.ts`, text: null },
  });
};

export const CONNECTORS: Record<string, Translator> = { googleSheets, emailSend, slack };
