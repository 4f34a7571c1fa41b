import { asMeant } from '../../erasure/erasures.ts';
import { accountKey } from '../../input/account-key.ts';
import { BadRecord } from '../../input/bad-record.ts';
import type { Source } from '../../input/source.ts';
import { TextRow } from '../../input/table/cells.ts';
import { nameColumns, simplify } from '../../input/table/names.ts';
import { checkId } from '../../input/values/ids.ts';
import { numberIn } from '../../input/values/numbers.ts';
import { chooseLayer } from '../../stored/accounts.ts';
import { type Key, readNumberTable } from './number-table.ts';
import { MAX_VALUE, Observations } from './observations.ts';
import { type Populations, withState } from './population.ts';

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
    const keyColumns = (names: readonly string[]): Key | undefined => {
      const column = nameColumns(names, 'exclude').columns.user_id;
      return column === undefined ? undefined : { column };
    };
    await readNumberTable(
      source,
      { wanted: 'a table of user_id and value', keyColumns, numberNames: [/^values?$/], take },
      encoding,
    );
  }
  if (rows > observations.accounts.size)
    observations.notes.push('An author with several values counts once, with their mean.');
  return observations;
}

const STATE = /^(state(fips|fp|code|name|abbr|abbreviation)?|stname|stusps|st)$/;
const REGION = /^region(code|name)?$/;

/** The best first, each with the columns that may say which state it is in. */
const AREA_COLUMNS: readonly (readonly RegExp[])[] = [
  [/^(fips|fipscode|geoid)$/],
  [/^county(code|fips|fp)$/, STATE],
  [/^(code|iso|isocode|areacode)$/],
  [/^(place|city|town)$/, STATE, REGION],
  [/^(county|countyname|ctyname)$/, STATE, REGION],
  [/^(area|name|areaname|geographicarea)$/, STATE],
  [STATE],
  [REGION],
  [/^(countrycode|country)$/],
  [/^id$/],
];

/** The last are tidycensus's, and the Census Bureau's variables for the total population. */
const POPULATION_COLUMNS = [
  /^(total)?pop(ulation)?$/,
  /^(total)?pop(ulation|est|estimate)?\d{4}$/,
  /^(total)?(pop|people|residents)/,
  /^(estimate|value|b01003001e|p1001n)$/,
];

function areaColumns(names: readonly string[]): Key | undefined {
  const find = (pattern: RegExp): number => names.findIndex((name) => pattern.test(simplify(name)));
  const [column, ...states] = AREA_COLUMNS.map((patterns) => patterns.map(find)).find(([own]) => own >= 0) ?? [];
  if (column === undefined) return undefined;
  const [state, isCounty] = [states.find((at) => at >= 0), /^(county|cty)/.test(simplify(names[column]))];
  if (state === undefined) return { column };
  return { column, around: { column: state, join: (own, around) => withState(own, around, isCounty) } };
}

/** Reads a table of areas' codes or names, and their `population`. */
export async function readPopulations(
  source: Source,
  onWarning: (warning: string) => void,
  encoding?: string,
): Promise<Populations> {
  const populations = new Map<string, number>();
  const take = (area: string, text: string): void => {
    const people = parseNumber(
      /^[1-9]\d{0,2}([,.'’\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text,
      'population',
    );
    if (people < 0) throw new BadRecord('population is negative');
    if ((populations.get(area) ?? people) !== people)
      throw new BadRecord(
        'the area has another population on an earlier line; keep one year and one variable, and tell namesakes apart by their codes',
      );
    populations.set(area, people);
  };
  const wanted = "a table of each area's code or name, and its population";
  const table = { wanted, keyColumns: areaColumns, numberNames: POPULATION_COLUMNS, take };
  const latest = await readNumberTable(source, table, encoding);
  if (latest)
    onWarning(`The populations are those of the latest year in the file, ${JSON.stringify(latest.slice(0, 40))}.`);
  return populations;
}
