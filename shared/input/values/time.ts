import type { Skips } from '../bad-record.ts';

export const DAY_MS = 86_400_000;
export const UNREAD_TIME = 'unreadable times';

/** Which comes first in `03/04/2020`. It depends on the country, and only the whole column can show it. */
export type DateOrder = 'day' | 'month';

const CLOCK = String.raw`(?:[T ,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?)?$`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)${CLOCK}`, 'i');
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)${CLOCK}`, 'i');
/** Twitter v1.1's "Wed Oct 10 20:19:24 +0000 2018", and other forms that spell the month. */
const SPELT_MONTH = /^(?=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*\b(19|20)\d\d\b)/i;
/** That of Twitter is by far the most common, and takes a tenth of the time when it is read by position. */
const TWITTER_TIME =
  /^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} (?!00)(?:[0-2]\d|3[01]) (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d \+0000 20\d\d$/;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const MONTH_STARTS = Float64Array.from({ length: 1200 }, (_, month) => Date.UTC(2000, month));
const HAS_ZONE = /:\d\d ?[+-]\d\d:?\d\d\b|\b(UTC|GMT|[ECMP][SD]T)\b/;
/** A spreadsheet counts days from the end of 1899. These are the years 1982 to 2064. */
const SPREADSHEET_DAYS = /^[3-5]\d{4}(\.\d+)?$/;
const COUNT = /^(?:\d{9,19}(?:\.\d+)?|\d(?:\.\d+)?e\+?(?:0?9|1\d))$/i;
const DAYS_BEFORE_1970 = 25_569;

/** Quicker than `Number`. 0 for no digits. */
function wholeOf(digits = ''): number {
  let value = 0;
  for (let at = 0; at < digits.length; at++) value = 10 * value + digits.charCodeAt(at) - 48;
  return value;
}

/** From its fourth group on, `match` has those of `CLOCK`. */
function fromParts(year: number, month: number, day: number, match: RegExpExecArray): number {
  const { 7: fraction, 8: half, 9: sign, 10: zoneHours, 11: zoneMinutes } = match;
  const hour = wholeOf(match[4]);
  const minute = wholeOf(match[5]);
  const second = wholeOf(match[6]);
  const midnight = Date.UTC(year, month - 1, day);
  const isInMonth = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight < Date.UTC(year, month, 1));
  if (!isInMonth || hour > 24 || minute > 59 || second > 60) return Number.NaN;
  const hours = half ? (hour % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : hour;
  const offsetMinutes = (sign === '-' ? -1 : 1) * (60 * wholeOf(zoneHours) + wholeOf(zoneMinutes));
  const milliseconds = fraction ? wholeOf(fraction.slice(0, 3).padEnd(3, '0')) : 0;
  return midnight + 1000 * (60 * (60 * hours + minute - offsetMinutes) + second) + milliseconds;
}

function fromYearLast(match: RegExpExecArray, order: DateOrder | undefined): number {
  const [first, second, year] = [wholeOf(match[1]), wholeOf(match[2]), wholeOf(match[3])];
  // With dots the day always comes first. Where the year is short, `20/03/15` may as well begin with the year.
  const isDayFirst = order === 'day' || first === second || match[0][match[1].length] === '.';
  if (isDayFirst && year >= 100) return fromParts(year, second, first, match);
  return order === 'month' ? fromParts(year < 100 ? 2000 + year : year, first, second, match) : Number.NaN;
}

/** A count since 1970 tells its unit, from seconds to nanoseconds, by its size. */
function fromCount(given: number): number {
  let count = 1000 * given;
  while (count >= 1e14) count /= 1000;
  return Math.round(count);
}

const pairAt = (text: string, at: number): number => 10 * (text.charCodeAt(at) - 48) + text.charCodeAt(at + 1) - 48;

/** NaN for a text that is no time. */
export function parseTime(text: string, order?: DateOrder): number {
  const month = text.length === 30 && TWITTER_TIME.test(text) ? MONTHS.indexOf(text.slice(4, 7)) / 3 : -1;
  if (month >= 0) {
    const seconds = 60 * (60 * pairAt(text, 11) + pairAt(text, 14)) + pairAt(text, 17);
    return MONTH_STARTS[12 * pairAt(text, 28) + month] + 1000 * (86_400 * (pairAt(text, 8) - 1) + seconds);
  }
  if (text.length > 64) return Number.NaN;
  if (COUNT.test(text)) return fromCount(+text);
  const iso = YEAR_FIRST.exec(text);
  if (iso) return fromParts(wholeOf(iso[1]), wholeOf(iso[2]), wholeOf(iso[3]), iso);
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) return fromYearLast(yearLast, order);
  if (SPELT_MONTH.test(text)) return Date.parse(HAS_ZONE.test(text) ? text : `${text.replace(/[AP]M$/i, ' $&')} UTC`);
  if (SPREADSHEET_DAYS.test(text)) return Math.round((+text - DAYS_BEFORE_1970) * 86_400) * 1000;
  return Number.NaN;
}

/** Whether a cell is written like a time. A bare number may be anything. */
export const isTime = (text: string): boolean =>
  YEAR_FIRST.test(text) || YEAR_LAST.test(text) || (/\d:\d\d/.test(text) && SPELT_MONTH.test(text) && text.length < 40);

/** Milliseconds since 1970. A time without a zone is UTC; one that cannot be read is counted, and its post kept. */
export function readTime(text: string | undefined, skips: Skips, order?: DateOrder): number | undefined {
  if (text === undefined) return undefined;
  const timeMs = parseTime(text, order);
  if (!Number.isNaN(timeMs)) return timeMs;
  skips.skip(UNREAD_TIME);
  return undefined;
}
