import { UserError } from '../../errors.ts';
import { BadRecord } from '../../input/bad-record.ts';
import { chooseLayer, keyOf } from '../../stored/accounts.ts';
import type { Calendar } from './calendar.ts';
import { MAX_VALUE, Observations } from './observations.ts';

export interface ValueRow {
  readonly user_id: string | number | bigint;
  /** A row with null is passed over. */
  readonly value: number | boolean | null;
  /** A survey weight. */
  readonly weight?: number | null;
  readonly created_at?: string | Date | null;
  readonly layer?: string;
}

const FIELDS = ['user_id', 'value', 'weight', 'created_at', 'layer'];

/** Takes values from a file or from a program, and says what became of them. */
export class ValueTaker {
  private readonly observations: Observations;
  private readonly calendar: Calendar;
  private readonly rows = { taken: 0, weighted: 0, weightless: 0, undated: 0, untimely: 0 };

  constructor(calendar: Calendar) {
    this.calendar = calendar;
    this.observations = new Observations({ hasPeriods: calendar.hasPeriods });
  }

  /** A `weight` is null where it is wanted and missing. A time that could not be read is NaN. */
  take(key: string, value: number, weight: number | null | undefined, localMs: number | undefined): void {
    const { calendar, rows } = this;
    if (!((weight ?? 0) >= 0 && (weight ?? 0) <= MAX_VALUE)) throw new BadRecord('expected a weight of 0 or more');
    if (Number.isNaN(localMs)) throw new BadRecord('expected a time such as 2024-01-15 or 2024-01-15T09:30:00Z');
    const period = calendar.periodOf(localMs ?? 0);
    if (weight === null || weight === 0) rows.weightless++;
    else if (calendar.isUsed && localMs === undefined) rows.undated++;
    else if (period === undefined) rows.untimely++;
    else {
      this.observations.add(key, value, period, weight);
      rows.taken++;
      rows.weighted += Number(weight !== undefined);
    }
  }

  finish(unreadColumns: readonly string[]): Observations {
    const { observations, rows } = this;
    if (rows.taken === 0 && rows.untimely > 0) throw new UserError('No value lies between --since and --until.');
    if (rows.taken === 0 && rows.undated > 0)
      throw new UserError('No value has a created_at, which --per, --since and --until need.');
    if (rows.weighted > 0 && rows.weighted < rows.taken)
      throw new UserError('Only some of the values have a weight, expected all or none.');
    const notes = [
      rows.weighted > 0 && 'Means are weighted by the column of weights.',
      rows.weightless > 0 && 'Values whose weight is empty or 0 are left out.',
      rows.undated > 0 && 'Values without a time are left out.',
      rows.taken > observations.accounts.size &&
        `An author with several values${observations.hasPeriods ? ' in a period' : ''} counts once, with their mean.`,
      unreadColumns.length > 0 &&
        `These columns of the values were not read: ${unreadColumns.map((name) => JSON.stringify(name)).join(', ')}.`,
    ];
    observations.notes.push(...notes.filter((note) => note !== false));
    return observations;
  }
}

export function observeRows(
  rows: readonly ValueRow[],
  layers: readonly string[],
  calendar: Calendar,
  usualLayer?: string,
): Observations {
  const taker = new ValueTaker(calendar);
  for (const [at, row] of rows.entries()) {
    const { user_id: id, value, weight, created_at: time, layer = usualLayer } = row ?? {};
    if (value === null) continue;
    try {
      if (!['number', 'boolean'].includes(typeof value) || !(Math.abs(Number(value)) <= MAX_VALUE))
        throw new BadRecord('expected a value that is a number or a boolean');
      if (typeof (weight ?? 0) !== 'number') throw new BadRecord('expected a weight that is a number');
      const text = typeof id === 'bigint' || Number.isSafeInteger(id) ? String(id) : (id as string);
      const when = time instanceof Date ? time.toJSON() : time;
      const localMs = calendar.isUsed && when ? calendar.localTimeIn(String(when)) : undefined;
      taker.take(keyOf(text, chooseLayer(layers, layer)), Number(value), weight, localMs);
    } catch (error) {
      throw error instanceof BadRecord ? new UserError(`Row ${at + 1} of the values: ${error.message}.`) : error;
    }
  }
  const isRead = (field: string): boolean => FIELDS.includes(field) && (field !== 'created_at' || calendar.isUsed);
  return taker.finish(Object.keys(rows[0] ?? {}).filter((field) => !isRead(field)));
}
