import { misplacedShare } from '../../shared/evaluate/metrics/misplaced.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { addTo } from '../../shared/stats/sums.ts';
import { percent } from '../../shared/stored/wording.ts';
import { brightkite, drawOf, seedTable, table } from './datasets.ts';
import { type FinishedRun, type Home, type Split, withRun } from './run.ts';
import { geotextWithoutSeeds, isCalifornian, localityOf, type Study, streamWithoutCoordinates } from './studies.ts';

// Tables by area against the true homes, beside those that the seeds alone would give. docs/accuracy.md describes each check.

const LEVELS = ['region', 'county'] as const;
type Level = (typeof LEVELS)[number];
type TableRow = Record<string, string>;

/** Disjoint sets of seeds, and independent plantings of a rate for each. */
const [DRAWS, PLANTINGS] = [5, 3];
const [COUNTED_USERS, RATED_USERS, IMAGINED_USERS] = [50, 100, 20];

const areaOfRow = (row: TableRow, level: Level): string =>
  level === 'county' ? row.county_code : `${row.country_code}.${row.region_code}`;

function areaOfHome(home: Home, level: Level): string {
  const { countyCode, countryCode, regionCode } = localityOf(home);
  return level === 'county' ? countyCode : regionCode && `${countryCode}.${regionCode}`;
}

function sumByArea(homes: readonly Home[], level: Level, valueFor = (_: Home): number => 1): Map<string, number> {
  const sums = new Map<string, number>();
  for (const home of homes) addTo(sums, areaOfHome(home, level), valueFor(home));
  sums.delete('');
  return sums;
}

function tableOf(
  run: FinishedRun,
  level: Level,
  flags: readonly string[] = [],
  files?: Split['inputs'],
): Map<string, TableRow> {
  const rows = run.table(['aggregate', 'run', '--by', level, '--min-size', '1', ...flags], files);
  return new Map(rows.map((row) => [areaOfRow(row, level), row]));
}

interface Score {
  readonly error: number;
  readonly seedsAlone: number;
  /** For each large area, whether its interval held, and that interval's width. */
  readonly held: readonly number[];
  readonly widths: readonly number[];
}

/** Some authors have no known home, so true counts are scaled up to all who are located. */
function scoreCounts(run: FinishedRun, homes: readonly Home[], seeds: readonly Home[], level: Level): Score {
  const authors = [...run.rows.values()].filter(({ lat, author, feed }) => lat && author === '1' && feed === '0');
  const ids = new Set(authors.map(({ user_id }) => user_id));
  const located = homes.filter(([id]) => ids.has(id));
  const [rows, truth, known] = [tableOf(run, level), sumByArea(located, level), sumByArea(seeds, level)];
  const scale = (authors.length - seeds.length) / (located.length - seeds.length);
  const large = [...truth].filter(([, users]) => users >= COUNTED_USERS);
  const intervals = large.map(([area, users]) => {
    const [{ authors_low: low = 0, authors_high: high = 0 } = {}, own] = [rows.get(area), known.get(area) ?? 0];
    return { low: +low, high: +high, users: own + (users - own) * scale };
  });
  return {
    error: misplacedShare(new Map(Array.from(rows, ([area, row]) => [area, +row.authors])), truth),
    seedsAlone: misplacedShare(known, truth),
    held: intervals.map(({ low, high, users }) => Number(low <= users && users <= high)),
    widths: intervals.map(({ low, high, users }) => (high - low) / users),
  };
}

interface Planting {
  rateOf(region: string): number;
  valueFor(home: Home): number;
}

function plant(salt: number, rateAt = (draw: number): number => 0.05 + 0.3 * draw): Planting {
  const rateOf = (region: string): number => rateAt(drawOf(`${salt} ${region}`));
  return { rateOf, valueFor: (home) => Number(drawOf(`${salt} ${home[0]}`) < rateOf(areaOfHome(home, 'region'))) };
}

/** A region without a row is taken to have the overall mean, and no interval. */
function scoreRates(
  rows: Map<string, TableRow>,
  homes: readonly Home[],
  seeds: readonly Home[],
  { rateOf, valueFor }: Planting,
): Score {
  const overall = mean(homes.map(valueFor));
  const [known, ones] = [sumByArea(seeds, 'region'), sumByArea(seeds, 'region', valueFor)];
  const large = [...sumByArea(homes, 'region')].flatMap(([region, users]) => (users >= RATED_USERS ? [region] : []));
  const errorOf = (estimateOf: (region: string) => number): number =>
    Math.sqrt(mean(large.map((region) => (estimateOf(region) - rateOf(region)) ** 2)));
  const intervals = large.map((region) => [+(rows.get(region)?.mean_low ?? 0), +(rows.get(region)?.mean_high ?? 0)]);
  return {
    error: errorOf((region) => +(rows.get(region)?.mean ?? overall)),
    seedsAlone: errorOf(
      (region) => ((ones.get(region) ?? 0) + IMAGINED_USERS * overall) / ((known.get(region) ?? 0) + IMAGINED_USERS),
    ),
    held: intervals.map(([low, high], at) => Number(low <= rateOf(large[at]) && rateOf(large[at]) <= high)),
    widths: intervals.map(([low, high]) => high - low),
  };
}

/** Means over the scores, with the range of their ratios to the seeds alone. */
function describe(name: string, scores: readonly Score[]): [string, string][] {
  const ratios = scores.map(({ error, seedsAlone }) => error / seedsAlone);
  const [error, seedsAlone] = [mean(scores.map((score) => score.error)), mean(scores.map((score) => score.seedsAlone))];
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const beside =
    seedsAlone > 0
      ? `; the seeds alone ${percent(seedsAlone, 1)}; ratio ${(error / seedsAlone).toFixed(2)} (${range})`
      : '';
  const [held, widths] = [
    scores.flatMap((score) => score.held),
    scores.flatMap((score) => score.widths).sort((a, b) => a - b),
  ];
  return [
    [`${name}: error`, percent(error, 1) + beside],
    [
      `${name}: intervals that hold`,
      `${percent(mean(held), 1)} of ${held.length}; median width ${percent(widths[widths.length >> 1])}`,
    ],
  ];
}

/** Draw `k` has the seeds whose own draws lie within their share of `k * step`. */
function seedDraws(
  folder: string,
  shareOf: (home: Home) => number,
  step: number,
): { edges: string; homes: Home[]; draws: Home[][] } {
  const { inputs, seeds: homes } = brightkite(folder, () => 1);
  const isSeed = (home: Home, from: number): boolean =>
    drawOf(home[0]) >= from && drawOf(home[0]) < from + shareOf(home);
  const draws = Array.from({ length: DRAWS }, (_, draw) => homes.filter((home) => isSeed(home, draw * step)));
  return { edges: inputs.edges, homes, draws };
}

const withSeeds =
  (shareOf: (home: Home) => number, step: number): Study =>
  (folder) => {
    const { edges, homes, draws } = seedDraws(folder, shareOf, step);
    const scored = draws.map((seeds, draw) =>
      withRun({ edges, seeds: seedTable(seeds) }, 'fusion', (run) => ({
        counts: LEVELS.map((level) => scoreCounts(run, homes, seeds, level)),
        rates: Array.from({ length: PLANTINGS }, (_, salt) => {
          const planting = plant(draw * PLANTINGS + salt);
          const values = table(
            'user_id\tvalue',
            homes.map((home) => [home[0], `${planting.valueFor(home)}`]),
          );
          return scoreRates(tableOf(run, 'region', ['--values', 'values'], { values }), homes, seeds, planting);
        }),
      })),
    );
    return Object.fromEntries([
      ...LEVELS.flatMap((level, at) =>
        describe(
          `People misplaced by ${level}`,
          scored.map(({ counts }) => counts[at]),
        ),
      ),
      ...describe(
        'A planted rate',
        scored.flatMap(({ rates }) => rates),
      ),
    ]);
  };

/** Everyone writes one post. In a fifth of the regions 60% of them hold the topic's word, and elsewhere 2%. */
const topicWord: Study = (folder) => {
  const { edges, homes, draws } = seedDraws(folder, () => 0.05, 0.05);
  return Object.fromEntries(
    [false, true].flatMap((isInput) => {
      const scores = draws.map((seeds, draw) => {
        const planting = plant(draw, (chance) => (chance < 0.2 ? 0.6 : 0.02));
        const posts = table(
          'user_id\ttext',
          homes.map((home) => [home[0], `feeling ${planting.valueFor(home) ? 'feverish' : 'fine'} today`]),
        );
        return withRun({ edges, seeds: seedTable(seeds), ...(isInput && { posts }) }, 'fusion', (run) =>
          scoreRates(
            tableOf(run, 'region', ['--posts', 'posts', '--match', 'feverish'], { posts }),
            homes,
            seeds,
            planting,
          ),
        );
      });
      return describe(`A regional word, ${isInput ? 'also' : 'not'} in the run's input`, scores);
    }),
  );
};

const withoutSeeds =
  (splitOf: (folder: string) => Split): Study =>
  (folder) => {
    const { inputs, truth } = splitOf(folder);
    const known = table(
      'user_id\tvalue',
      truth.map(([id]) => [id, '0']),
    );
    return withRun(inputs, 'fusion', (run) => {
      // With a value for them alone, the table is of the users whose homes are known.
      const ofKnown: FinishedRun = {
        rows: new Map(truth.flatMap(([id]) => (run.rows.has(id) ? [[id, run.rows.get(id)]] : [])) as [string, never][]),
        table: (args) => run.table([...args, '--values', 'known'], { known }),
      };
      return Object.fromEntries(
        LEVELS.flatMap((level) => describe(`People misplaced by ${level}`, [scoreCounts(ofKnown, truth, [], level)])),
      );
    });
  };

export const COUNT_STUDIES: Readonly<Record<string, Study>> = {
  counts: withSeeds(() => 0.05, 0.05),
  'counts-lopsided': withSeeds((home) => (isCalifornian(home) ? 0.12 : 0.03), 0.12),
  'topic-word': topicWord,
  'counts-no-seeds-geotext': withoutSeeds(geotextWithoutSeeds),
  'counts-no-seeds-stream': withoutSeeds(streamWithoutCoordinates),
};
