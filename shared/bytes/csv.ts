/** Apostrophes before a formula get one more, so that the guard can be undone exactly. */
const FORMULA = /^'*[=+\-@\t\r]/;
const PLAIN_NUMBER = /^[+-]?\d+(\.\d+)?$/;

/** Text as a CSV cell, exactly. */
export function quoteCell(text: string, separator = ','): string {
  return /["\r\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Text that a spreadsheet will not run as a formula. */
export function guardFormula(text: string): string {
  return FORMULA.test(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text;
}

export const csvCell = (text: string): string => quoteCell(guardFormula(text));
