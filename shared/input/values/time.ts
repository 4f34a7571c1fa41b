import type { Skips } from '../bad-record.ts';

export const UNREAD_TIME = 'unreadable times';

const CLOCK = String.raw`(?:[T ,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?)?$`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)${CLOCK}`, 'i');
/** With dots the day always comes first. With slashes it depends on the country, so those are not read. */
const DAY_FIRST = new RegExp(String.raw`^(\d\d?)\.(\d\d?)\.(\d{4})${CLOCK}`, 'i');
/** Twitter v1.1's "Wed Oct 10 20:19:24 +0000 2018", and other forms that spell the month. */
const SPELT_MONTH = /^(?=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*\b(19|20)\d\d\b)/i;
const HAS_ZONE = /:\d\d ?[+-]\d\d:?\d\d\b|\b(UTC|GMT|[ECMP][SD]T)\b/;
/** A spreadsheet counts days from the end of 1899. These are the years 1982 to 2064. */
const SPREADSHEET_DAYS = /^[3-5]\d{4}(\.\d+)?$/;
const DAYS_BEFORE_1970 = 25_569;

function fromParts(year: string, month: string, day: string, clock: readonly (string | undefined)[]): number {
  const [hour = 0, minute = 0, second = 0, fraction = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const midnight = Date.UTC(+year, +month - 1, +day);
  if (new Date(midnight).getUTCMonth() !== +month - 1 || +hour > 24 || +minute > 59 || +second > 60) return Number.NaN;
  const hours = half ? (+hour % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : +hour;
  const offsetMinutes = (sign === '-' ? -1 : 1) * (60 * +zoneHours + +zoneMinutes);
  return midnight + 1000 * (60 * (60 * hours + +minute - offsetMinutes) + +second) + +`${fraction}00`.slice(0, 3);
}

function parseTime(text: string): number {
  if (text.length > 64) return Number.NaN;
  const iso = YEAR_FIRST.exec(text);
  if (iso) return fromParts(iso[1], iso[2], iso[3], iso.slice(4));
  const dotted = DAY_FIRST.exec(text);
  if (dotted) return fromParts(dotted[3], dotted[2], dotted[1], dotted.slice(4));
  if (SPELT_MONTH.test(text)) return Date.parse(HAS_ZONE.test(text) ? text : `${text} UTC`);
  if (SPREADSHEET_DAYS.test(text)) return Math.round((+text - DAYS_BEFORE_1970) * 86_400) * 1000;
  if (!/^(\d{9,19}(\.\d+)?|\d(\.\d+)?e\+?(0?9|1\d))$/i.test(text)) return Number.NaN;
  // A count since 1970 tells its unit, from seconds to nanoseconds, by its size.
  let count = 1000 * +text;
  while (count >= 1e14) count /= 1000;
  return Math.round(count);
}

/** Milliseconds since 1970. A time without a zone is UTC; one that cannot be read is counted, and its post kept. */
export function readTime(text: string | undefined, skips: Skips): number | undefined {
  if (text === undefined) return undefined;
  const timeMs = parseTime(text);
  if (!Number.isNaN(timeMs)) return timeMs;
  skips.skip(UNREAD_TIME);
  return undefined;
}
