import { asMeant } from '../../erasure/erasures.ts';
import { UserError } from '../../errors.ts';
import { accountKey } from '../../input/account-key.ts';
import { BadRecord } from '../../input/bad-record.ts';
import type { Source } from '../../input/source.ts';
import { isRowNumber, nameColumns, simplify } from '../../input/table/names.ts';
import { checkId } from '../../input/values/ids.ts';
import { isMissing } from '../../input/values/numbers.ts';
import { type DateOrder, parseTime } from '../../input/values/time.ts';
import { chooseLayer } from '../../stored/accounts.ts';
import type { Calendar } from './calendar.ts';
import { isName, keyIn, type NumberTable, parseNumber, readNumberTable } from './number-table.ts';
import type { Observations } from './observations.ts';
import { ValueTaker } from './value-rows.ts';

const WEIGHT = /^(survey|sample|sampling|person|final)?(weights?|wg?t|wght)$/;

function parseValue(text: string, field: string, separator: string): number {
  if (text === '0' || text === '1') return Number(text);
  if (/^(true|yes|false|no)$/i.test(text)) return Number(/^[ty]/i.test(text));
  if (separator !== ';' && /^-?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new BadRecord(
      `the comma in ${field} may mark thousands or decimals; write numbers with a decimal point only`,
    );
  return parseNumber(text, field);
}

/** The order under which more of a column's first dates can be read. */
function dateOrderOf(texts: readonly string[]): DateOrder | undefined {
  const [day, month] = (['day', 'month'] as const).map(
    (order) => texts.filter((text) => !Number.isNaN(parseTime(text, order))).length,
  );
  return day === month ? undefined : day > month ? 'day' : 'month';
}

/** The value is the column of that name, or else the only one that is nothing else. */
function columnsOf(names: readonly string[], separator: string): Record<string, number | undefined> | undefined {
  const find = (pattern: RegExp): number | undefined =>
    [...names.keys()].find((at) => pattern.test(simplify(names[at])));
  const user = nameColumns(names, 'exclude').columns.user_id;
  const known = { user, layer: find(/^layer$/), time: nameColumns(names, 'posts').columns.created_at };
  const rest = [...names.keys()].filter(
    (at) => !Object.values(known).includes(at) && !isRowNumber(names[at]) && isName(names[at]),
  );
  const weight = rest.length > 1 ? find(WEIGHT) : undefined;
  const others = rest.filter((at) => at !== weight);
  const value = find(/^values?$/) ?? (others.length === 1 && separator !== ' ' ? others[0] : undefined);
  return user === undefined || value === undefined ? undefined : { ...known, weight, value };
}

/** Reads tables of `user_id` and `value`. `layers` are the run's; a row's own is in its source, or in a column. */
export async function readValues(
  sources: readonly Source[],
  layers: readonly string[],
  calendar: Calendar,
  encoding?: string,
): Promise<Observations> {
  const [taker, unread] = [new ValueTaker(calendar), new Set<string>()];
  for (const source of sources) {
    const chosen = new Map<string, string>();
    const readerFor: NumberTable['readerFor'] = (names, below, separator) => {
      const columns = columnsOf(names, separator);
      if (columns === undefined) return undefined;
      if (calendar.isUsed && columns.time === undefined)
        throw new UserError(`${source.name}: found no column created_at, which --per, --since and --until need.`);
      if (!calendar.isUsed) columns.time = undefined;
      const { user = 0, value = 0, layer, weight, time } = columns;
      for (const [at, name] of names.entries())
        if (!Object.values(columns).includes(at) && name !== '' && !isRowNumber(name)) unread.add(name.slice(0, 40));
      const order = dateOrderOf(time === undefined ? [] : below.map(({ cells }) => cells[time] ?? ''));
      return (cells) => {
        if (cells.count <= Math.max(user, value))
          throw new BadRecord(`found ${cells.count} cells, expected ${names.length}`);
        const [text, given] = [cells.text(value), cells.text(layer)];
        if (isMissing(text)) return;
        if (!chosen.has(given)) chosen.set(given, chooseLayer(layers, given || source.layer));
        const userId = checkId(asMeant(keyIn(cells, user)), 'user_id');
        taker.take(
          accountKey({ userId, layer: chosen.get(given) as string }),
          parseValue(text, 'value', separator),
          weight === undefined
            ? undefined
            : isMissing(cells.text(weight))
              ? null
              : parseValue(cells.text(weight), 'weight', separator),
          time === undefined || isMissing(cells.text(time)) ? undefined : calendar.localTimeIn(cells.text(time), order),
        );
      };
    };
    await readNumberTable(
      source,
      { wanted: 'a table of user_id and value', usualNames: ['user_id', 'value'], readerFor },
      encoding,
    );
  }
  return taker.finish([...unread]);
}
