import { isObject, type JsonObject } from '@/lib/json';
import { Untranslatable, verbatim } from '../../translation';
import type { SourceNode } from '../document';
import { translateExpression, withoutEncoding } from '../expression';
import type { Step, Translator } from '../step';
import { fixed, lacks, objectAt, optionsOf, piecesOf, rowsAt, type Values } from '../values';

export const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** Each value is encoded for its place here, so an author's own encoding would make that twice. */
export function urlOf(step: Step, read: Values, raw: unknown, query: [string, unknown][]): string {
  const value = (source: string) => `String(${translateExpression(withoutEncoding(source), read.meanings)} ?? '')`;
  const [head = '', , tail, more] = piecesOf(raw);
  const isWhole = head.trim() === '' && tail?.trim() === '' && more === undefined;
  if (tail !== undefined && !isWhole)
    step.remark('A value in the URL is encoded for its place, with any / or & that it holds.');
  const address = read.text(raw, verbatim, value).trim();
  if (query.length === 0) return address;
  if (isWhole) throw lacks('adding parameters to a URL that an expression gives');
  const pairs = query.map(([name, one]) => `${encodeURIComponent(name)}=${read.text(one, encodeURIComponent)}`);
  return `${address}${piecesOf(raw).some((piece, index) => index % 2 === 0 && piece.includes('?')) ? '&' : '?'}${pairs.join('&')}`;
}

export function credentialOf(step: Step, node: SourceNode): string | undefined {
  const { authentication, genericAuthType, nodeCredentialType } = node.parameters;
  if (fixed(authentication, 'none') === 'none') return undefined;
  return step.credential(`what was its "${fixed(genericAuthType ?? nodeCredentialType, 'credential')}"`, node);
}

function pairsOf(sends: unknown, how: unknown, rows: unknown, json: unknown): [string, unknown][] {
  if (!fixed(sends, false)) return [];
  if (fixed(how, 'keypair') === 'keypair') {
    const pairs = rowsAt(rows, 'parameters').map(({ name, value, parameterType }): [string, unknown] => {
      if (parameterType === 'formBinaryData') throw lacks("n8n's binary data");
      return [fixed(name, ''), value ?? ''];
    });
    return pairs.filter(([name]) => name !== '');
  }
  const written = parsed(fixed(json, '{}'));
  if (
    !isObject(written) ||
    Object.values(written).some((value) => typeof value === 'object' || String(value).startsWith('='))
  )
    throw lacks('these parameters in JSON');
  return Object.entries(written);
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Untranslatable('One of its parameters is not valid JSON.');
  }
}

function contentOf({ parameters }: SourceNode, read: Values, headers: JsonObject): JsonObject {
  const { contentType, specifyBody, bodyParameters, jsonBody, body, rawContentType } = parameters;
  const [type, how] = [fixed(contentType, 'json'), fixed(specifyBody, 'keypair')];
  const pairs = () => read.fields(pairsOf(true, 'keypair', bodyParameters, undefined));
  if (type === 'json') {
    const value = how === 'json' ? read.json(jsonBody) : pairs();
    // As a value, and not as JSON text with a hole in it.
    return { body: typeof value === 'string' && !value.startsWith('{{') ? JSON.stringify(value) : value };
  }
  if (type === 'form-urlencoded' && how === 'keypair') return { bodyType: 'form', body: pairs() };
  if (type === 'multipart-form-data') return { bodyType: 'multipart', body: pairs() };
  if (type !== 'raw') throw lacks(`a body of the type "${type}" that is given this way`);
  if (rawContentType) headers['Content-Type'] = read.text(rawContentType);
  return { bodyType: 'text', body: read.text(body) };
}

/** The config of an HTTP Request, for the node and for the tool. */
export function requestOf(step: Step, node: SourceNode, read: Values): JsonObject {
  const given = node.parameters;
  if (node.typeVersion < 3) throw lacks(`version ${node.typeVersion} of this node`);
  if (given.provideSslCertificates) throw lacks('client certificates');
  const { timeout, response, redirect } = optionsOf(given.options, 'timeout', 'response', 'lowercaseHeaders');
  optionsOf(objectAt(response, 'response'), 'fullResponse', 'responseFormat', 'outputPropertyName');
  if (objectAt(redirect, 'redirect').followRedirects === false) throw lacks('a request that follows no redirect');
  if (node.typeVersion < 4) step.remark('It follows redirects, which this version did not in n8n.');
  const method = fixed(given.method, 'GET');
  const query = pairsOf(given.sendQuery, given.specifyQuery, given.queryParameters, given.jsonQuery);
  const pairs = pairsOf(given.sendHeaders, given.specifyHeaders, given.headerParameters, given.jsonHeaders);
  const headers = Object.fromEntries(pairs.map(([name, value]) => [name, read.text(value)]));
  const sendsBody = fixed(given.sendBody, false);
  if (sendsBody && !METHODS_WITH_BODY.includes(method)) throw lacks(`a body with ${method}`);
  const content = sendsBody ? contentOf(node, read, headers) : {};
  const credential = credentialOf(step, node);
  return {
    method,
    url: urlOf(step, read, given.url, query),
    ...(credential && { credential }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...content,
    timeoutSeconds: Math.min(3600, fixed(timeout, 300_000) / 1000),
  };
}

export const httpRequest: Translator = (step) => {
  const { fullResponse, responseFormat, outputPropertyName } = objectAt(
    step.parameters.options,
    'response',
    'response',
  );
  const [format, name] = [fixed(responseFormat, 'autodetect'), fixed(outputPropertyName, 'data')];
  if (format === 'file') throw lacks("n8n's binary data");
  step.each();
  const id = step.add('http', requestOf(step, step.node, step.read));
  const [body, isText] = [`${id}.body`, `typeof ${id}.body === 'string'`];
  const about = { headers: `${id}.headers`, statusCode: `${id}.status`, statusMessage: null };
  const json = `(${isText} ? JSON.parse(${body} || '{}') : ${body})`;
  if (format === 'text')
    return step.one({ [name]: `(${isText} ? ${body} : JSON.stringify(${body}))`, ...(fullResponse === true && about) });
  if (fullResponse && format === 'json') return step.one({ body: json, ...about });
  if (fullResponse)
    return step.one({ body: `(${isText} ? undefined : ${body})`, data: `(${isText} ? ${body} : undefined)`, ...about });
  // n8n makes an item of each member of a list, and only the answer tells whether it is one.
  return step.many(`[${format === 'json' ? json : `${isText} ? { data: ${body} } : ${body}`}].flat()`);
};
