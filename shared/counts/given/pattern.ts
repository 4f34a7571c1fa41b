import { createContext, Script } from 'node:vm';
import { UserError } from '../../errors.ts';

const MAX_PATTERN_LENGTH = 20_000;
/** A pattern may take this long, and this much more for each character: a hundred times what a usual one needs. */
const [GRACE_MS, MS_A_CHARACTER] = [2000, 0.001];

const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const BOUNDARY = `(?:(?<=${LETTER})(?!${LETTER})|(?<!${LETTER})(?=${LETTER}))`;
const SYNTAX = /[\w$()*+./?[\\\]^{|}]/;

/** JavaScript's `\b` and `\w` know only ASCII, and it refuses the needless escapes, such as `\#`, that Python allows. */
function forEveryScript(pattern: string): string {
  let isInClass = false;
  return pattern.replace(/\\.|[[\]]/gsu, (token) => {
    if (token.length === 1) isInClass = token === '[';
    if (token === '\\w') return isInClass ? LETTER.slice(1, -1) : LETTER;
    if (token === '\\b' && !isInClass) return BOUNDARY;
    const escaped = token.slice(1);
    return escaped === '' || SYNTAX.test(escaped) ? token : `\\u{${escaped.codePointAt(0)?.toString(16)}}`;
  });
}

function compile(pattern: string): RegExp {
  if (pattern === '' || pattern.length > MAX_PATTERN_LENGTH)
    throw new UserError(`Got a pattern of ${pattern.length} characters, expected 1 to ${MAX_PATTERN_LENGTH}.`);
  try {
    return new RegExp(forEveryScript(pattern.replace(/^\(\?i\)/, '').normalize()), 'iu');
  } catch (error) {
    throw new UserError(
      `The pattern is no regular expression: ${(error as Error).message.split(': ').at(-1)?.toLowerCase()}.`,
    );
  }
}

/** Tells which texts match a regular expression, in any letter case. One that backtracks without end is stopped. */
export function createMatcher(pattern: string): (texts: readonly string[]) => boolean[] {
  const expression = compile(pattern);
  const [context, script] = [createContext({}), new Script('test()')];
  let leftMs = GRACE_MS;
  return (texts) => {
    const normal = texts.map((text) => text.normalize());
    const budgetMs = Math.min(GRACE_MS, leftMs) + MS_A_CHARACTER * normal.reduce((sum, { length }) => sum + length, 0);
    const started = performance.now();
    context.test = () => normal.map((text) => expression.test(text));
    try {
      return script.runInContext(context, { timeout: Math.ceil(Math.max(budgetMs, GRACE_MS / 4)) });
    } catch (cause) {
      const advice = 'a repeat within a repeat, as in (a+)+, is the usual cause';
      throw new UserError(`The pattern takes too long on these posts: ${advice}.`, { cause });
    } finally {
      leftMs = budgetMs - (performance.now() - started);
    }
  };
}
