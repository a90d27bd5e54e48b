import { z } from 'zod';
import { asText, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { Untranslatable } from '../../translation';
import { amount, flag, group, listOf, selector, text } from '../document';
import { faultIn, type Step, type Translator } from '../step';
import { braced, textOf, typed, type Value, withoutFiles } from '../values';

const entry = z.object({ key: text, type: text, value: text, file: selector });
const shape = {
  method: z.string().toUpperCase(),
  url: text,
  params: text,
  headers: text,
  authorization: group({ type: text, config: group({ type: text, api_key: text, header: text }) }),
  body: group({ type: text, data: z.union([z.string(), listOf(entry)]).default([]) }),
  timeout: group({ read: amount }),
  ssl_verify: flag,
  error_strategy: text,
  retry_config: group({ retry_enabled: flag }),
};
type Settings = z.output<z.ZodObject<typeof shape>>;
type Pair = { key: string; value: string };

const SOLE_REFERENCE = /^\s*\{\{#([\w.]+)#\}\}\s*$/;
const hasVariable = (text: string) => text.includes('{{#');

const base64Of = (text: string) =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));

function named<Row extends Pair>(rows: Row[]): Row[] {
  if (rows.some(({ key }) => hasVariable(key)))
    throw new Untranslatable('The name of a header, a parameter or a field holds a variable.');
  return rows.filter(({ key }) => key !== '');
}

/** Lines of `name:value`. */
function pairsIn(lines: string): Pair[] {
  const split = lines.split('\n').map((line) => line.split(':'));
  return named(split.map(([key = '', ...rest]) => ({ key: key.trim(), value: rest.join(':').trim() })));
}

function urlOf(step: Step, { url, params }: Settings): string {
  const isPlain = (name: string) =>
    step.scope.workflow.environment_variables.some(
      (one) => one.name === name && /^[\w.-]+$/.test(asText(one.value ?? '')),
    );
  const pasted = [...url.trim().matchAll(/(?<=.)\{\{#(?:env\.(\w+))?/g)];
  if (pasted.some(([, name]) => !name || !isPlain(name)))
    step.remarks.push('Each value in its URL is escaped for its place, where Dify pastes it in as it is.');
  const encoded = (text: string) =>
    text.replace(
      /(\{\{#[\w.]+#\}\})|[^\w{]+|\{/g,
      (run, reference) => reference ?? new URLSearchParams({ _: run }).toString().slice(2),
    );
  const query = step.request(
    pairsIn(params)
      .map(({ key, value }) => `${encoded(key)}=${encoded(step.scope.unpasted(value))}`)
      .join('&'),
  );
  if (!query) return step.request(url.trim());
  if (!SOLE_REFERENCE.test(url)) return step.request(url.trim()) + (url.includes('?') ? '&' : '?') + query;
  const base = step.expression(url.trim());
  return braced(`${base} + (${base}.includes("?") ? "&" : "?")`) + query;
}

function authorizationOf(step: Step, { type, config }: Settings['authorization']): JsonObject {
  if (type !== 'api-key') return {};
  const { api_key: key, header } = config;
  const scheme = config.type === 'bearer' ? 'Bearer ' : config.type === 'basic' ? 'Basic ' : '';
  if (key.trim() === '') throw new Untranslatable('Its API key is empty.');
  if (config.type === 'basic' && hasVariable(key))
    throw new Untranslatable(
      'Its Basic authorization holds a variable. Use an HTTP Request with a credential of that type.',
    );
  const secret = config.type === 'basic' && key.includes(':') ? base64Of(key) : key;
  return {
    [header || 'Authorization']:
      scheme + (hasVariable(key) ? step.request(key) : step.scope.made.secret(step.id, secret)),
  };
}

/** Dify pastes values into the text, and then mends it. So outside quotes a text is JSON if it can be, and else a string. */
function jsonOf(step: Step, written: string): string {
  const write = (value: Value, before: string) => {
    const { source, type } = withoutFiles(value);
    if (before.replace(/\\.|[^"]/gs, '').length % 2) return textOf(value);
    const isJson = `typeof ${source} === "string" && (["{", "[", "\\""].includes(${source}.trim()[0]) || ["true", "false", "null", String(Number(${source}))].includes(${source}.trim()))`;
    return ['string', 'any'].includes(type)
      ? `${isJson} ? JSON.parse(${source}) : ${source} ?? null`
      : `${source} ?? null`;
  };
  const template = step.request(written, write);
  // The slot makes a text with no values a template too, so that it is checked.
  if (!SOLE_REFERENCE.test(written) && !faultIn(`[${template}, {{ 0 }}]`, 'json')) return template;
  return braced(`${step.first(`${step.id} body`, 'output-parser', { text: step.template(written) })}.value`);
}

function bodyOf(step: Step, { type, data }: Settings['body']): JsonObject {
  if (type === 'binary') throw new Untranslatable('Its body is a file, and a file here is sent as part of a form.');
  if (type === 'json' || type === 'raw-text') {
    const written = typeof data === 'string' ? data : (data[0]?.value ?? '');
    if (written.trim() === '') return {};
    return type === 'json'
      ? { bodyType: 'json', body: jsonOf(step, written) }
      : { bodyType: 'text', body: step.request(written) };
  }
  if (type !== 'form-data' && type !== 'x-www-form-urlencoded') return {};
  const rows = typeof data === 'string' ? pairsIn(data).map((pair) => entry.parse(pair)) : named(data);
  const fields = rows.filter((row) => row.type !== 'file').map(({ key, value }) => [key, step.request(value)]);
  const files = rows.flatMap(({ key, type, file }) => {
    if (type !== 'file') return [];
    const value = step.read(file);
    if (value.type !== 'file' || value.mayLack)
      throw new Untranslatable('It sends a list of files, or one that may be missing.');
    return { name: step.template(key), file: braced(value.source) };
  });
  return {
    bodyType: type === 'form-data' ? 'multipart' : 'form',
    body: Object.fromEntries(fields),
    ...(files.length > 0 && { files }),
  };
}

export const http: Translator = (step) => {
  const { id, vertex, scope, remarks } = step;
  const settings = step.settings(shape);
  const { method, timeout } = settings;
  if (!settings.error_strategy && !settings.retry_config.retry_enabled) {
    if (scope.readings.has(`${vertex.id}.status_code`))
      throw new Untranslatable(
        'A later node reads its status, and here one outside 2xx fails the step. Use an HTTP Request that routes its errors.',
      );
    remarks.push('A status outside 2xx fails the step, where Dify goes on.');
  }
  if (settings.ssl_verify === false) remarks.push("The server's certificate is checked, which was off in Dify.");
  const url = urlOf(step, settings);
  const body = bodyOf(step, settings.body);
  if (Object.keys(Object(body.body)).length > 0 && ['GET', 'HEAD', 'OPTIONS'].includes(method))
    throw new Untranslatable(`It sends a body with ${method}, which is not done here.`);
  const own = pairsIn(settings.headers).map(({ key, value }) => [key, step.request(value)]);
  const headers = { ...Object.fromEntries(own), ...authorizationOf(step, settings.authorization) };
  return {
    type: 'http',
    config: {
      method,
      url,
      ...(Object.keys(headers).length > 0 && { headers }),
      ...body,
      ...(timeout.read && { timeoutSeconds: Math.min(timeout.read, LIMITS.outboundSeconds) }),
    },
    outputs: {
      body: typed('string', `(typeof ${id}.body === "string" ? ${id}.body : JSON.stringify(${id}.body))`),
      status_code: typed('number', `${id}.status`),
      headers: typed('object', `${id}.headers`),
    },
    standIn: ({ body, status_code, headers }) => ({
      body: asText(body ?? ''),
      status: status_code ?? null,
      headers: headers ?? {},
    }),
  };
};
