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

/** Quicker than `Number`. 0 for no digits. */
function wholeOf(digits = ''): number {
  let value = 0;
  for (let at = 0; at < digits.length; at++) value = 10 * value + digits.charCodeAt(at) - 48;
  return value;
}

/** From its fourth group on, `match` has those of `CLOCK`. */
function fromParts(year: number, month: number, day: number, match: RegExpExecArray): number {
  const {
    4: hourText,
    5: minuteText,
    6: secondText,
    7: fraction,
    8: half,
    9: sign,
    10: zoneHours,
    11: zoneMinutes,
  } = match;
  const hour = wholeOf(hourText);
  const minute = wholeOf(minuteText);
  const second = wholeOf(secondText);
  const midnight = Date.UTC(year, month - 1, day);
  const isInMonth = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight < Date.UTC(year, month, 1));
  if (!isInMonth || hour > 24 || minute > 59 || second > 60) return Number.NaN;
  const hours = half ? (hour % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : hour;
  const offsetMinutes = (sign === '-' ? -1 : 1) * (60 * wholeOf(zoneHours) + wholeOf(zoneMinutes));
  const milliseconds = fraction ? wholeOf(fraction.slice(0, 3).padEnd(3, '0')) : 0;
  return midnight + 1000 * (60 * (60 * hours + minute - offsetMinutes) + second) + milliseconds;
}

function parseTime(text: string): number {
  if (text.length > 64) return Number.NaN;
  const iso = YEAR_FIRST.exec(text);
  if (iso) return fromParts(wholeOf(iso[1]), wholeOf(iso[2]), wholeOf(iso[3]), iso);
  const dotted = DAY_FIRST.exec(text);
  if (dotted) return fromParts(wholeOf(dotted[3]), wholeOf(dotted[2]), wholeOf(dotted[1]), dotted);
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
