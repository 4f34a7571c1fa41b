import { UserError } from '../../errors.ts';
import { DAY_MS, type DateOrder, parseTime } from '../../input/values/time.ts';
import type { Timing } from '../settings.ts';

/** No zone changes its offset within such a stretch. */
const QUARTER_HOUR_MS = 900_000;
/** 1 January 1970 was a Thursday. */
const DAYS_AFTER_MONDAY = 3;

const hasClock = (text: string): boolean => /:|^\d{9}|^\d{5}\.|e\+?\d+$/i.test(text);

function offsetReader(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new UserError(`Got the time zone ${JSON.stringify(timeZone)}, expected a name such as America/Chicago.`);
  }
}

/** Sorts times into periods. A local time is written here as if its clock were UTC's. */
export class Calendar {
  /** Whether anything depends on the time. */
  readonly isUsed: boolean;
  readonly hasPeriods: boolean;
  private readonly per: Timing['per'];
  private readonly zone: Intl.DateTimeFormat | undefined;
  /** Local, and both within. */
  private readonly firstMs: number;
  private readonly lastMs: number;
  private readonly offsets = new Map<number, number>();
  private readonly names = new Map<number, string>();

  constructor({ per, since, until, timeZone }: Timing) {
    [this.per, this.hasPeriods, this.isUsed] = [per, per !== undefined, (per ?? since ?? until) !== undefined];
    this.zone = timeZone === undefined ? undefined : offsetReader(timeZone);
    const boundOf = (flag: string, text: string): number => {
      // A bound is typed by the clock of the zone, unless it names one of its own.
      const localMs = /:.*(z|[+-]\d\d:?\d\d)$/i.test(text) ? this.localTimeIn(text) : parseTime(text);
      if (!/^\d{4}-/.test(text) || Number.isNaN(localMs))
        throw new UserError(`Got --${flag} ${JSON.stringify(text.slice(0, 40))}, expected a date such as 2024-01-15.`);
      return localMs + (flag === 'until' && !hasClock(text) ? DAY_MS - 1 : 0);
    };
    this.firstMs = since === undefined ? Number.NEGATIVE_INFINITY : boundOf('since', since);
    this.lastMs = until === undefined ? Number.POSITIVE_INFINITY : boundOf('until', until);
    if (this.firstMs > this.lastMs) throw new UserError(`--since ${since} is after --until ${until}.`);
  }

  localTime(timeMs: number): number {
    if (this.zone === undefined || Number.isNaN(timeMs)) return timeMs;
    const stretch = Math.floor(timeMs / QUARTER_HOUR_MS);
    if (!this.offsets.has(stretch)) {
      const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(this.zone.format(timeMs)) ?? [];
      this.offsets.set(stretch, (sign === '+' ? 60_000 : -60_000) * (60 * +hours + +minutes));
    }
    return timeMs + (this.offsets.get(stretch) as number);
  }

  /** A date without a clock is that day in any zone. NaN if the text is no time. */
  localTimeIn(text: string, order?: DateOrder): number {
    return hasClock(text) ? this.localTime(parseTime(text, order)) : parseTime(text, order);
  }

  /** The day, the Monday of the week, or the month; '' without periods; and nothing for a time outside the bounds. */
  periodOf(localMs: number): string | undefined {
    if (localMs < this.firstMs || localMs > this.lastMs) return undefined;
    const [day, per, names] = [Math.floor(localMs / DAY_MS), this.per, this.names];
    if (per !== undefined && !names.has(day)) {
      const first = per === 'week' ? 7 * Math.floor((day + DAYS_AFTER_MONDAY) / 7) - DAYS_AFTER_MONDAY : day;
      names.set(day, new Date(first * DAY_MS).toISOString().slice(0, per === 'month' ? 7 : 10));
    }
    return names.get(day) ?? '';
  }
}
