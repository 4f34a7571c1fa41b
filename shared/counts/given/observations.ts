import { IntList, withRoom } from '../../bytes/growing.ts';
import { UserError } from '../../errors.ts';
import { grouped } from '../../run/wording.ts';
import { KeyNumbers } from './key-numbers.ts';

/** Each takes about 100 bytes. */
export const MAX_ACCOUNTS = 10_000_000;
const MAX_PERIODS = 2000;
/** Past this, sums of squares would overflow or lose every other value. */
export const MAX_VALUE = 1e15;

/** For some values with weights w: their number, Σ w, and Σ w · value. */
type Sums = [count: number, weight: number, sum: number];

/** Values by account and by period, which is '' where there are none. */
export class Observations {
  /** Each account's last cell. A cell holds its values in one period, and leads to the cell before. */
  readonly accounts = new KeyNumbers();
  /** Whether a person's value is 1 if any of theirs is, in place of their mean. */
  readonly isAny: boolean;
  readonly hasPeriods: boolean;
  /** For the table's reader. */
  readonly notes: string[] = [];
  readonly periods: string[] = [];
  private readonly periodNumbers = new Map<string, number>();
  private readonly cells = { before: new IntList(), periods: new IntList() };
  /** `Sums` for each cell. */
  private sums: Float64Array = new Float64Array(64);

  constructor({ isAny = false, hasPeriods = false } = {}) {
    this.isAny = isAny;
    this.hasPeriods = hasPeriods;
  }

  add(key: string, value: number, period = '', weight = 1): void {
    const { before, periods } = this.cells;
    const [last, number] = [this.accounts.get(key), this.numberOf(period)];
    let cell = last;
    while (cell >= 0 && periods.values[cell] !== number) cell = before.values[cell];
    if (cell < 0) {
      cell = before.length;
      this.accounts.set(key, cell);
      if (this.accounts.size > MAX_ACCOUNTS)
        throw new UserError(
          `Got more than the limit of ${grouped(MAX_ACCOUNTS)} users for a rate: give a sample of them.`,
        );
      before.push(last);
      periods.push(number);
      this.sums = withRoom(this.sums, 3 * cell + 3);
    }
    this.sums[3 * cell]++;
    this.sums[3 * cell + 1] += weight;
    this.sums[3 * cell + 2] += weight * value;
  }

  /**
   * Gives `visit` a person's value and their mean weight: in each period, and with no period for all together. Returns
   * how many of their accounts have a value.
   */
  visit(
    key: string,
    otherKeys: readonly string[],
    visit: (period: string | undefined, value: number, weight: number) => void,
  ): number {
    const [{ before, periods }, { sums }] = [this.cells, this];
    const whole: Sums = [0, 0, 0];
    const byPeriod = this.hasPeriods ? new Map<number, Sums>() : undefined;
    let found = 0;
    for (let account = -1; account < otherKeys.length; account++) {
      const last = this.accounts.get(account < 0 ? key : otherKeys[account]);
      found += Number(last >= 0);
      for (let cell = last; cell >= 0; cell = before.values[cell]) {
        const own = byPeriod && (byPeriod.get(periods.values[cell]) ?? ([0, 0, 0] as Sums));
        for (let at = 0; at < 3; at++) whole[at] += sums[3 * cell + at];
        for (let at = 0; at < 3 && own; at++) own[at] += sums[3 * cell + at];
        if (own) byPeriod?.set(periods.values[cell], own);
      }
    }
    if (found > 0) visit(undefined, this.valueFrom(whole), whole[1] / whole[0]);
    if (byPeriod)
      for (const [period, own] of byPeriod) visit(this.periods[period], this.valueFrom(own), own[1] / own[0]);
    return found;
  }

  private valueFrom(sums: Sums): number {
    return this.isAny ? Number(sums[2] > 0) : sums[2] / sums[1];
  }

  private numberOf(period: string): number {
    let number = this.periodNumbers.get(period);
    if (number === undefined) {
      number = this.periods.push(period) - 1;
      this.periodNumbers.set(period, number);
      if (number === MAX_PERIODS)
        throw new UserError(
          `The times span more than the limit of ${MAX_PERIODS} periods: use a longer --per, or --since and --until.`,
        );
    }
    return number;
  }
}
