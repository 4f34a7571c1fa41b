import { IntList, withRoom } from '../../bytes/growing.ts';
import { UserError } from '../../errors.ts';
import { grouped } from '../../run/wording.ts';

/** Each takes about 100 bytes. */
export const MAX_ACCOUNTS = 10_000_000;
const MAX_PERIODS = 2000;
/** Past this, sums of squares would overflow or lose every other value. */
export const MAX_VALUE = 1e15;

/** Values by account and by period, which is '' where there are none. */
export class Observations {
  /** Each account's last cell. A cell holds its values in one period, and leads to the cell before. */
  readonly accounts = new Map<string, number>();
  /** Whether a person's value is 1 if any of theirs is, in place of their mean. */
  readonly isAny: boolean;
  readonly hasPeriods: boolean;
  /** For the table's reader. */
  readonly notes: string[] = [];
  private readonly periods: string[] = [];
  private readonly periodNumbers = new Map<string, number>();
  private readonly cells = { before: new IntList(), periods: new IntList(), counts: new IntList() };
  private sums: Float64Array = new Float64Array(64);

  constructor({ isAny = false, hasPeriods = false } = {}) {
    this.isAny = isAny;
    this.hasPeriods = hasPeriods;
  }

  /** Gives the cell. */
  add(key: string, value: number, period = ''): number {
    const { before, periods, counts } = this.cells;
    const [last, number] = [this.accounts.get(key) ?? -1, this.numberOf(period)];
    let cell = last;
    while (cell >= 0 && periods.values[cell] !== number) cell = before.values[cell];
    if (cell < 0) {
      cell = before.length;
      // An id may be a slice of a far longer text, which a copy lets go.
      this.accounts.set(last < 0 && key.length > 12 ? Buffer.from(key).toString() : key, cell);
      if (this.accounts.size > MAX_ACCOUNTS)
        throw new UserError(
          `Got more than the limit of ${grouped(MAX_ACCOUNTS)} users for a rate: give a sample of them.`,
        );
      before.push(last);
      periods.push(number);
      counts.push(0);
      this.sums = withRoom(this.sums, cell + 1);
    }
    counts.values[cell]++;
    this.sums[cell] += value;
    return cell;
  }

  /** Takes back a value that was added to a cell. */
  remove(cell: number, value: number): void {
    this.cells.counts.values[cell]--;
    this.sums[cell] -= value;
  }

  /** Calls `visit` with the sum of an account's values in each period, and how many there are. False if it was given none. */
  visit(key: string, visit: (period: string, sum: number, count: number) => void): boolean {
    const { before, periods, counts } = this.cells;
    const last = this.accounts.get(key) ?? -1;
    for (let cell = last; cell >= 0; cell = before.values[cell])
      if (counts.values[cell] > 0) visit(this.periods[periods.values[cell]], this.sums[cell], counts.values[cell]);
    return last >= 0;
  }

  private numberOf(period: string): number {
    let number = this.periodNumbers.get(period);
    if (number === undefined) {
      number = this.periods.push(period) - 1;
      this.periodNumbers.set(period, number);
      if (number === MAX_PERIODS)
        throw new UserError(`The posts span more than the limit of ${MAX_PERIODS} periods: use a longer --per.`);
    }
    return number;
  }
}
