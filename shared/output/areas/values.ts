import { MAX_VALUE, Observations } from '../../counts/observations.ts';
import type { Populations } from '../../counts/population.ts';
import { accountKey } from '../../input/account-key.ts';
import { BadRecord } from '../../input/bad-record.ts';
import type { Source } from '../../input/source.ts';
import { TextRow } from '../../input/table/cells.ts';
import { nameColumns, simplify } from '../../input/table/names.ts';
import { checkId } from '../../input/values/ids.ts';
import { numberIn } from '../../input/values/numbers.ts';
import { chooseLayer } from '../../lookup/accounts.ts';
import { asMeant } from '../../lookup/erasures.ts';
import { readNumberTable } from './number-table.ts';

const row = new TextRow();

function parseNumber(text: string, field: string): number {
  row.texts = [text];
  const number = numberIn(row, 0, field) as number;
  if (Math.abs(number) > MAX_VALUE) throw new BadRecord(`${field} is past the limit of ${MAX_VALUE.toExponential()}`);
  return number;
}

function parseValue(text: string, separator: string): number {
  if (/^(true|yes|false|no)$/i.test(text)) return Number(/^[ty]/i.test(text));
  if (separator !== ';' && /^-?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new BadRecord('the comma in value may mark thousands or decimals; write numbers with a decimal point only');
  return parseNumber(text, 'value');
}

/** Reads tables of `user_id` and `value`. `layers` are the run's; a row's own is in its source, or in a column. */
export async function readValues(
  sources: readonly Source[],
  layers: readonly string[],
  encoding?: string,
): Promise<Observations> {
  const observations = new Observations();
  let rows = 0;
  for (const source of sources) {
    const chosen = new Map<string, string>();
    const take = (id: string, number: string, given: string, separator: string): void => {
      if (!chosen.has(given)) chosen.set(given, chooseLayer(layers, given || source.layer));
      const account = { userId: checkId(asMeant(id), 'user_id'), layer: chosen.get(given) as string };
      observations.add(accountKey(account), parseValue(number, separator));
      rows++;
    };
    const keyColumn = (names: readonly string[]): number | undefined => nameColumns(names, 'exclude').columns.user_id;
    await readNumberTable(
      source,
      { wanted: 'a table of user_id and value', keyColumn, numberName: /^values?$/, take },
      encoding,
    );
  }
  if (rows > observations.accounts.size)
    observations.notes.push('An author with several values counts once, with their mean.');
  return observations;
}

/** The best first. */
const AREA_COLUMNS = [
  /^(countycode|countyfips|fips|fipscode|geoid)$/,
  /^(code|iso|isocode|areacode|id)$/,
  /^(area|name|place)$/,
  /^county$/,
  /^(regioncode|region|state)$/,
  /^(countrycode|country)$/,
];

/** Reads a table of areas' codes or names, and their `population`. */
export async function readPopulations(source: Source, encoding?: string): Promise<Populations> {
  const populations = new Map<string, number>();
  const take = (area: string, text: string): void => {
    const people = parseNumber(
      /^[1-9]\d{0,2}([,.'’\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text,
      'population',
    );
    if (people < 0) throw new BadRecord('population is negative');
    if ((populations.get(area) ?? people) !== people)
      throw new BadRecord('the area has another population on an earlier line');
    populations.set(area, people);
  };
  const keyColumn = (names: readonly string[]): number | undefined =>
    AREA_COLUMNS.map((pattern) => names.findIndex((name) => pattern.test(simplify(name)))).find(
      (column) => column >= 0,
    );
  const wanted = "a table of each area's code or name, and its population";
  await readNumberTable(source, { wanted, keyColumn, numberName: /^(total)?(pop|people|residents)/, take }, encoding);
  return populations;
}
