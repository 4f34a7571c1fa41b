import type { z } from 'zod';
import { RequestError } from '../stored/request-error.ts';
import { MAX_BODY_BYTES } from './schemas.ts';

/** Strict, unlike `URLSearchParams`: an id with a stray percent sign is refused, not taken for another. */
function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new RequestError(400, 'The URL has a bad escape, expected UTF-8 with "%" itself written as %25.');
  }
}

/** The query's parameters, and the path's last segment under the name `pathParameter`. */
export function readParameters(url: string, pathParameter: string | undefined): Record<string, string> {
  const mark = url.includes('?') ? url.indexOf('?') : url.length;
  const parameters = new Map<string, string>();
  if (pathParameter) parameters.set(pathParameter, decode(url.slice(url.lastIndexOf('/', mark) + 1, mark)));
  for (const pair of url.slice(mark + 1).split('&')) {
    if (pair === '') continue;
    const [name, ...value] = pair.replaceAll('+', ' ').split('=').map(decode);
    if (parameters.has(name)) throw new RequestError(400, `Got ${name.slice(0, 40)} twice, expected it once.`);
    parameters.set(name, value.join('='));
  }
  return Object.fromEntries(parameters);
}

export async function readJsonBody(request: Request): Promise<unknown> {
  const bytes = await request.arrayBuffer();
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new RequestError(400, 'The body is not JSON in UTF-8.');
  }
}

export function refuseLargeBody(): never {
  throw new RequestError(413, `The body is too large, expected at most ${MAX_BODY_BYTES} bytes.`);
}

/** Plain words for the faults that a schema has no sentence of its own for. */
function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const isTooBig = issue.code === 'too_big';
  if (!isTooBig && issue.code !== 'too_small') return undefined;
  const limit = Number(isTooBig ? issue.maximum : issue.minimum);
  const bound = issue.inclusive ? (isTooBig ? 'at most' : 'at least') : isTooBig ? 'less than' : 'more than';
  const unit = { string: ' character', array: ' item' }[issue.origin as string];
  return `expected ${bound} ${limit}${unit === undefined ? '' : `${unit}${limit === 1 ? '' : 's'}`}`;
}

/** The message names the field and never quotes its value, which may be someone's posts. */
export function checkInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new RequestError(400, `${path.join('.') || 'The request'}: ${message.slice(0, 300)}.`);
}
