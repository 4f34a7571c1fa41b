import { UserError } from '../../errors.ts';
import { BadRecord } from '../../input/bad-record.ts';
import type { Source } from '../../input/source.ts';
import { isRowNumber, simplify } from '../../input/table/names.ts';
import { isMissing } from '../../input/values/numbers.ts';
import { keyIn, type NumberTable, parseNumber, readNumberTable } from './number-table.ts';
import { type Populations, withState } from './population.ts';

// Reads populations as statistical offices publish them: by year across or down, and broken down by sex and age.

const STATE = /^(state(fips|fp|code|name|abbr|abbreviation)?|stname|stusps|st)$/;
const REGION = /^region(code|name|iso)?$/;

/** The columns that may name the areas, the best first, each with those that may say which state it is in. */
const AREA_COLUMNS: readonly (readonly RegExp[])[] = [
  [
    /^(fips|fipscode|geoid|geo|geography|nuts(id|code)?|cbsa(code)?|(metro|area|iso)?code|iso[23]?|(place|geonames?)id)$/,
  ],
  [/^county(code|fips|fp|num|number)$/, STATE],
  [/^(place|city|town)$/, STATE, REGION],
  [/^(county|countyname|ctyname)$/, STATE, REGION],
  [/^(area|district|metro|name|areaname|geographicarea(name)?)$/, STATE],
];
/** These name the areas only in a table that has none of those. */
const WIDE_COLUMNS = [STATE, REGION, /^country(code|name)?$/, /^id$/];

/** The best first: plain names, the Census Bureau's variables, tidycensus's and Eurostat's names, and bare years. */
const POPULATION_COLUMNS = [
  /^(total)?pop(ulation)?(total)?$/,
  /^(total)?pop(ulation|est|estimate)?\d{4}$/,
  /^(b01003001e|b01001001e|dp050001e|s0101c01001e|p1001n|p001001|allages)$/,
  /^(estimate|value|obsvalue|observation)$/,
  /^(19|20)\d\d(yr\d{4})?$/,
  /^(total)?(pop|people|residents)(?!.*(dens|pct|percent|per|rate|share|chg|change|growth|moe|rank|km|sq))/,
];
const YEAR = /(19|20)\d\d/g;
/** A column that breaks a table down, and its value in the rows of everyone. */
const BREAKDOWN = /^(sex|age|agegrp|gender|(indicator|series)code)$/;
const EVERYONE = /^(_?t|total|all( ages| persons)?|both( sexes)?|0|sp\.pop\.totl)(:|$)/i;

/** Eurostat's TSV has several columns in its first cell. */
const unfolded = ([first, ...rest]: readonly string[], isFolded: boolean): string[] =>
  isFolded ? [...first.replace(/\\.*/, '').split(','), ...rest] : [first, ...rest];

/** The latest year first. */
function populationColumns(names: readonly string[], taken: readonly number[], file: string): number[] {
  const rest = [...names.keys()].filter((at) => !taken.includes(at) && !isRowNumber(names[at]));
  const best = POPULATION_COLUMNS.find((pattern) => rest.some((at) => pattern.test(simplify(names[at]))));
  const found = rest.filter((at) => best?.test(simplify(names[at])));
  const kinds = new Set(found.map((at) => simplify(names[at]).replace(YEAR, '#')));
  if (kinds.size > 1) {
    const rivals = found.slice(0, 4).map((at) => JSON.stringify(names[at].slice(0, 40)));
    throw new UserError(`${file}: ${rivals.join(' or ')} could be the number; keep one such column.`);
  }
  return found.sort((a, b) => (simplify(names[a]) < simplify(names[b]) ? 1 : -1));
}

/** Each gives a row's area in one way. Columns with other names come last, and are tried against the table's areas too. */
function keysOf(names: readonly string[]): { columns: number[]; keys: ((cells: readonly string[]) => string)[] } {
  const all = (pattern: RegExp): number[] => [...names.keys()].filter((at) => pattern.test(simplify(names[at])));
  const narrow = AREA_COLUMNS.flatMap(([own, ...around]) => all(own).map((at) => [at, around.flatMap(all)[0]]));
  const wide = WIDE_COLUMNS.flatMap(all);
  const others = all(/(cd|nm|code|name|id)$/).filter(
    (at) => !wide.includes(at) && !BREAKDOWN.test(simplify(names[at])),
  );
  const chosen = [
    ...(narrow.length > 0 ? narrow : wide.map((at) => [at])),
    ...others.filter((at) => !narrow.some(([own]) => own === at)).map((at) => [at]),
  ];
  const keys = chosen.map(([own, state]) => {
    const isCounty = /^(county|cty)/.test(simplify(names[own]));
    return (cells: readonly string[]): string =>
      state === undefined
        ? cells[own].replace(/^([A-Z]{2}\w{0,3}):.*/, '$1')
        : withState(cells[own], cells[state], isCounty);
  });
  return { columns: chosen.map(([own]) => own), keys };
}

/** Nothing for an empty cell, which Eurostat writes as a colon and the World Bank as two dots. Eurostat's flags follow the number. */
function parsePeople(cell: string): number | undefined {
  const text = cell.replace(/\s+[a-z]{1,3}$/, '').trim();
  if (isMissing(text) || /^(:|\.\.|\(X\))$/.test(text)) return undefined;
  const people = parseNumber(
    /^[1-9]\d{0,2}([,.'’\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text,
    'population',
  );
  if (people < 0) throw new BadRecord('population is negative');
  return people;
}

/** Reads a table of areas' codes or names, and their `population`. */
export async function readPopulations(source: Source, encoding?: string): Promise<Populations> {
  const rows: { keys: string[]; people: number; column: number; year: string; isEveryone: boolean }[] = [];
  let names: string[] = [];
  const readerFor: NumberTable['readerFor'] = (header, _, separator) => {
    if (header.some((name) => /!!Estimate$/.test(name)) && /^label/i.test(header[0]))
      throw new UserError(
        `${source.name} has a column for each area, expected a row: download the table as ZIP, and give its "Data" file.`,
      );
    const isFolded = separator === '\t' && /,.*\\time/i.test(header[0]);
    names = unfolded(header, isFolded);
    const { columns, keys } = keysOf(names);
    const numbers = keys.length > 0 ? populationColumns(names, columns, source.name) : [];
    if (numbers.length === 0) return undefined;
    const find = (pattern: RegExp): number[] => [...names.keys()].filter((at) => pattern.test(simplify(names[at])));
    const [[year], [unit], breakdowns] = [/^(year|time|timeperiod)$/, /^unit$/, BREAKDOWN].map(find);
    let isFirst = true;
    return (row) => {
      const cells = unfolded(
        Array.from(header, (_, at) => (at === columns[0] && keys.length === 1 ? keyIn(row, at) : row.text(at))),
        isFolded,
      );
      // data.census.gov spells out its variables in a second header.
      const isHeader = isFirst && cells[numbers[0]].includes('!!');
      isFirst = false;
      const column = isHeader ? undefined : numbers.find((at) => parsePeople(cells[at]) !== undefined);
      if (column === undefined) return;
      rows.push({
        keys: keys.map((keyOf) => keyOf(cells)),
        people: (parsePeople(cells[column]) as number) * (/^(THS|thousand)/i.test(cells[unit] ?? '') ? 1000 : 1),
        column,
        year: cells[year] ?? '',
        isEveryone: breakdowns.every((at) => EVERYONE.test(cells[at])),
      });
    };
  };
  const wanted = "a table of each area's code or name, and its population";
  await readNumberTable(source, { wanted, usualNames: ['name', 'population'], readerFor }, encoding);
  const totals = rows
    .filter(({ isEveryone }) => isEveryone)
    .sort((a, b) => b.year.localeCompare(a.year, 'en', { numeric: true }));
  if (totals.length === 0)
    throw new UserError(
      `${source.name}: found ${rows.length > 0 ? 'no row of the total population, only parts of it or other indicators' : 'no population in any row'}.`,
    );
  const candidates = totals[0].keys.map((_, at) => {
    const latest = new Map<string, { people: number; year: string }>();
    for (const { keys, people, year } of totals) {
      const first = latest.get(keys[at]) ?? { people, year };
      latest.set(keys[at], first.year === year && first.people !== people ? { people: Number.NaN, year } : first);
    }
    return new Map(Array.from(latest, ([key, { people }]) => [key, people]));
  });
  const columns = [...new Set(totals.map(({ column }) => names[column].trim().slice(0, 40)))].sort().reverse();
  const [{ year }, isMixed] = [totals[0], columns.length > 1 || totals.some((row) => row.year !== totals[0].year)];
  const origin = `the column ${JSON.stringify(columns[0])}${year && ` for ${year.slice(0, 20)}`}`;
  return { candidates, origin: `${origin}${isMixed ? ', or the latest earlier year that an area has' : ''}` };
}
