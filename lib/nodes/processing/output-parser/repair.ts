import { jsonrepair } from 'jsonrepair';
import { withoutText } from '@/lib/ai/json-spans';

const BARE_KEY = /(?<=[{,\n])\s{0,200}[\p{L}_$][\p{L}\p{N}_$-]{0,200} {0,9}:/gu;
const LITERAL = /\b(?:true|false|null|True|False|None)\b|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

const nulls = (syntax: string) => syntax.match(/\b(?:null|None)\b/g)?.length ?? 0;

/**
 * Mends quotes, commas, comments and Python's constants. Left to itself, jsonrepair would also quote prose,
 * drop an ellipsis and fill a gap with null, all of which make up a result. Undefined if it cannot be mended.
 */
export function repairJson(span: string): unknown {
  const syntax = withoutText(span).replace(BARE_KEY, '');
  if (/[^\s{}[\],:]/.test(syntax.replace(LITERAL, ''))) return undefined;
  try {
    const json = jsonrepair(span);
    return nulls(withoutText(json)) > nulls(syntax) ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}
