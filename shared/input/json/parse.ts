import { BadRecord, RefusedRecord } from '../bad-record.ts';
import { MAX_JSON_CONTAINERS, MAX_JSON_DEPTH } from '../limits.ts';
import { QUOTE } from '../stream/lines.ts';

export const BACKSLASH = 92;
/** Brackets and braces differ by one bit. */
export const opensContainer = (code: number): boolean => (code | 32) === 123;
export const closesContainer = (code: number): boolean => (code | 32) === 125;

/** The position of the quote that ends the string opened at `start`. */
function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** A line with few brackets in all cannot be deep, and counting them is far quicker than following them. */
function hasFewBrackets(text: string): boolean {
  let count = 0;
  for (const bracket of '{[') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) {
      if (++count > MAX_JSON_DEPTH) return false;
    }
  }
  return true;
}

function checkNesting(text: string): void {
  let depth = 0;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = stringEnd(text, at);
    else if (closesContainer(code)) depth--;
    else if (!opensContainer(code)) continue;
    else if (++depth > MAX_JSON_DEPTH) {
      throw new RefusedRecord(`the JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels`);
    } else if (++containers > MAX_JSON_CONTAINERS) {
      throw new RefusedRecord(`the line holds more than the limit of ${MAX_JSON_CONTAINERS} objects and arrays`);
    }
  }
}

/** Rewrites the numbers in JSON text, `NaN` among them, and leaves its strings alone. */
function replaceNumbers(text: string, replace: (literal: string) => string): string {
  const token = /"|NaN|-?\d[\d.eE+-]*/g;
  let result = '';
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [literal] = match;
    const replacement = literal === '"' ? literal : replace(literal);
    if (literal === '"') token.lastIndex = stringEnd(text, match.index) + 1;
    else if (replacement !== literal) {
      result += text.slice(copied, match.index) + replacement;
      copied = token.lastIndex;
    }
  }
  return result + text.slice(copied);
}

/** Puts quotes around the numbers that a double cannot hold exactly. */
export function quoteLongNumbers(text: string): string {
  return replaceNumbers(text, (literal) => {
    if (!(Math.abs(+literal) > Number.MAX_SAFE_INTEGER)) return literal;
    // One written with a fraction or an exponent was rounded before it came here, and is shown as such.
    return `"${/^-?\d+$/.test(literal) ? literal : (+literal).toExponential(2)}"`;
  });
}

/** Parses one line within the stated limits. The parser's own message is dropped, since it quotes the text. */
export function parseJson(text: string): unknown {
  if (text.length > MAX_JSON_DEPTH && !hasFewBrackets(text)) checkNesting(text);
  try {
    return JSON.parse(text);
  } catch {
    // Python writes a missing number as NaN, which JSON does not have.
    const mended = text.includes('NaN')
      ? replaceNumbers(text, (literal) => (literal === 'NaN' ? 'null' : literal))
      : text;
    if (mended !== text) return parseJson(mended);
    throw new BadRecord('the line is cut off or is not JSON');
  }
}
