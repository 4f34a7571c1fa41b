import { misplacedShare } from '../../shared/evaluate/metrics/misplaced.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { readAreas } from '../../shared/places/areas.ts';
import { metroOf } from '../../shared/places/official-codes.ts';
import { ownerAt } from '../../shared/places/polygons.ts';
import { readProse } from '../../shared/places/toponyms.ts';
import { mean, median } from '../../shared/stats/descriptive.ts';
import { addTo, sumOf } from '../../shared/stats/sums.ts';
import { localityOf } from './datasets.ts';
import { type Figure, shareOf } from './figures.ts';
import type { Home, Outcome, TableRow } from './run.ts';

export const MILES_100 = 161;
const Z = 1.96;

export const heldShare = (outcomes: readonly Outcome[]): number =>
  shareOf(
    outcomes.filter(({ radiusKm }) => radiusKm > 0),
    ({ errorKm, radiusKm }) => errorKm <= radiusKm,
  );

export const nearShare = (outcomes: readonly Pick<Outcome, 'errorKm'>[]): number =>
  shareOf(outcomes, ({ errorKm }) => errorKm <= MILES_100);

/** Over the users who are located. */
export const medianKm = (outcomes: readonly Outcome[]): number =>
  median(outcomes.map(({ errorKm }) => errorKm).filter(Number.isFinite));

/** The share of some users whom plain guesses put within 100 miles. */
export function nearShareOf(guesses: readonly Home[], truth: readonly Home[]): number {
  const byId = new Map(guesses.map((guess) => [guess[0], guess]));
  return shareOf(truth, ([id, lat, lon]) => {
    const guess = byId.get(id);
    return guess !== undefined && geodesicKm(+guess[1], +guess[2], +lat, +lon) <= MILES_100;
  });
}

/** The town or region that some texts name most, taking the largest of its namesakes. */
export function namedHome(id: string, texts: readonly string[]): Home[] {
  const named = new Map<string, number>();
  for (const { readings, wordiness } of texts.flatMap((text) => readProse(text)))
    if (wordiness < 0.5 && readings[0].level !== 'country') addTo(named, `${readings[0].lat} ${readings[0].lon}`, 1);
  const [most] = [...named].sort((a, b) => b[1] - a[1]);
  return most ? [[id, ...most[0].split(' ')]] : [];
}

/** Among those with such an area named, their summed probabilities less how many are right, over `fewest` or more users. */
export function tooSure(outcomes: readonly Outcome[], level: 'region' | 'county', fewest = 1): number {
  const named = outcomes.flatMap(({ row, home }) => (row?.[level] ? [{ row, truth: localityOf(home) }] : []));
  const gap = sumOf(
    named,
    ({ row, truth }) => +row[`p_${level}`] - Number(row[level] === truth[level] && row.region === truth.region),
  );
  return gap / Math.max(fewest, named.length);
}

/** How the rows of a table, and homes, name the areas of one kind. '' is none. */
export interface Geography {
  readonly name: string;
  readonly flags: readonly string[];
  ofRow(row: TableRow): string;
  ofHome(home: Home): string;
}

export const REGIONS: Geography = {
  name: 'region',
  flags: ['--by', 'region'],
  ofRow: (row) => `${row.country_code}.${row.region_code}`,
  ofHome(home) {
    const { countryCode, regionCode } = localityOf(home);
    return regionCode && `${countryCode}.${regionCode}`;
  },
};

export const COUNTIES: Geography = {
  name: 'county',
  flags: ['--by', 'county'],
  ofRow: (row) => row.county_code,
  ofHome: (home) => localityOf(home).countyCode,
};

export const METROS: Geography = {
  name: 'metro',
  flags: ['--by', 'metro'],
  ofRow: (row) => row.metro_code,
  ofHome: (home) => metroOf(localityOf(home).countyCode, { lat: +home[1], lon: +home[2] })?.code ?? '',
};

export async function districtsIn(path: string): Promise<Geography> {
  const areas = await readAreas(path, path);
  return {
    name: 'district',
    flags: ['--by', 'area', '--areas', path],
    ofRow: (row) => row.area,
    ofHome: ([, lat, lon]) => areas.names[ownerAt(areas, +lat, +lon)] ?? '',
  };
}

export function sumByArea(
  homes: readonly Home[],
  { ofHome }: Geography,
  valueFor = (_: Home): number => 1,
): Map<string, number> {
  const sums = new Map<string, number>();
  for (const home of homes) addTo(sums, ofHome(home), valueFor(home));
  sums.delete('');
  return sums;
}

export const authorsByArea = (rows: readonly TableRow[], { ofRow }: Geography): Map<string, number> =>
  new Map(rows.map((row) => [ofRow(row), +row.authors]));

/** An estimate with its interval, beside the truth. */
export type Bounded = Readonly<Record<'estimate' | 'low' | 'high' | 'truth', number>>;
export const holds = ({ low, high, truth }: Bounded): boolean => low <= truth && truth <= high;

/** One table against the true counts, beside the labelled users' own table, scaled up, with Poisson score intervals. */
export interface TableScore {
  readonly misplaced: number;
  readonly plainMisplaced: number;
  readonly rows: readonly Bounded[];
  readonly plainRows: readonly Bounded[];
}

/** `scale` is the number of authors for each one who is labelled. */
export function scoreTable(
  rows: readonly TableRow[],
  geography: Geography,
  truth: ReadonlyMap<string, number>,
  labelled: ReadonlyMap<string, number>,
  scale: number,
): TableScore {
  return {
    misplaced: misplacedShare(authorsByArea(rows, geography), truth),
    plainMisplaced: misplacedShare(labelled, truth),
    rows: rows.map((row) => ({
      ...{ estimate: +row.authors, low: +row.authors_low, high: +row.authors_high },
      truth: Math.round(truth.get(geography.ofRow(row)) ?? 0),
    })),
    plainRows: Array.from(labelled, ([area, users]) => {
      const [low, high] = [-Z, Z].map((z) => scale * (users + Z ** 2 / 2 + z * Math.sqrt(users + Z ** 2 / 4)));
      return { estimate: scale * users, low, high, truth: truth.get(area) ?? 0 };
    }),
  };
}

export function misplacement(name: string, collection: string, scores: readonly TableScore[]): Figure {
  const [value, plain] = (['misplaced', 'plainMisplaced'] as const).map((of) => mean(scores.map((score) => score[of])));
  return { name, unit: 'share', aim: 'low', collection, value, plain };
}

const BANDS = { '5 to 50': [5, 50], '50 and more': [50, Number.POSITIVE_INFINITY] };

/** For each band of estimates, how often the intervals hold, and for the large rows how wide they are. */
export function coverage(design: string, collection: string, scores: readonly TableScore[]): Figure[] {
  return Object.entries(BANDS).flatMap(([band, [least, most]]): Figure[] => {
    const [rows, plainRows] = (['rows', 'plainRows'] as const).map((of) =>
      scores.flatMap((score) => score[of]).filter(({ estimate }) => estimate >= least && estimate < most),
    );
    const figure = (name: string, aim: Figure['aim'], of: (some: readonly Bounded[]) => number): Figure => ({
      ...{ name: `${design}: rows of ${band}, ${name}`, unit: 'share', aim, collection },
      ...{ value: of(rows), plain: plainRows.length > 0 ? of(plainRows) : undefined },
    });
    const widthOf = ({ low, high, estimate }: Bounded): number => (high - low) / estimate;
    const held = figure('that hold', 0.95, (some) => shareOf(some, holds));
    return least < 50 ? [held] : [held, figure('median width', 'low', (some) => median(some.map(widthOf)))];
  });
}
