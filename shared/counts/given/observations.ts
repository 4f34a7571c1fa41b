import { withRoom } from '../../bytes/growing.ts';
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

/** A cell is its `Sums`, its period's number, and one more than the next cell of its account. */
const [PERIOD, NEXT, CELL] = [3, 4, 5];

/** Values by account and by period, which is '' where there are none. */
export class Observations {
  /** Each account's first cell. A cell holds its values in one period. */
  readonly accounts = new KeyNumbers();
  /** Whether a person's value is 1 if any of theirs is, in place of their mean. */
  readonly isAny: boolean;
  readonly hasPeriods: boolean;
  /** For the table's reader. */
  readonly notes: string[] = [];
  readonly periods: string[] = [];
  private readonly periodNumbers = new Map<string, number>();
  private cells: Float64Array = new Float64Array(64);
  private used = 0;

  constructor({ isAny = false, hasPeriods = false } = {}) {
    this.isAny = isAny;
    this.hasPeriods = hasPeriods;
  }

  add(key: string, value: number, period = '', weight = 1): void {
    const number = this.numberOf(period);
    this.cells = withRoom(this.cells, CELL * (this.used + 1));
    const { cells, used } = this;
    let cell = this.accounts.claim(key, used);
    if (this.accounts.size > MAX_ACCOUNTS)
      throw new UserError(
        `Got more than the limit of ${grouped(MAX_ACCOUNTS)} users for a rate: give a sample of them.`,
      );
    const first = CELL * cell;
    while (cell >= 0 && cell < used && cells[CELL * cell + PERIOD] !== number) cell = cells[CELL * cell + NEXT] - 1;
    if (cell < 0) {
      // Rows mostly come in order of time, so a new period goes near the front.
      cells[CELL * used + NEXT] = cells[first + NEXT];
      cells[first + NEXT] = used + 1;
      cell = used;
    }
    if (cell === used) this.used++;
    cells[CELL * cell]++;
    cells[CELL * cell + 1] += weight;
    cells[CELL * cell + 2] += weight * value;
    cells[CELL * cell + PERIOD] = number;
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
    const { cells } = this;
    const whole: Sums = [0, 0, 0];
    const byPeriod = this.hasPeriods ? new Map<number, Sums>() : undefined;
    let found = 0;
    for (let account = -1; account < otherKeys.length; account++) {
      const first = this.accounts.get(account < 0 ? key : otherKeys[account]);
      found += Number(first >= 0);
      for (let start = CELL * first; start >= 0; start = CELL * ((cells[start + NEXT] | 0) - 1)) {
        const own = byPeriod && (byPeriod.get(cells[start + PERIOD]) ?? ([0, 0, 0] as Sums));
        for (let at = 0; at < 3; at++) whole[at] += cells[start + at];
        for (let at = 0; at < 3 && own; at++) own[at] += cells[start + at];
        if (own) byPeriod?.set(cells[start + PERIOD], own);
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
