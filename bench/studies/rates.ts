import { mean } from '../../shared/stats/descriptive.ts';
import { drawSeeds, onBrightkite } from './counts.ts';
import { drawOf, table } from './datasets.ts';
import { type Figure, type Study, shareOf } from './figures.ts';
import type { Files, FinishedRun, Home, TableRow } from './run.ts';
import { type Bounded, holds, REGIONS, sumByArea } from './scores.ts';

// Rates that are planted on Brightkite's real homes, with 5% of them as seeds.

/** Independent plantings of a rate for each draw of the seeds. */
const PLANTINGS = 3;
const [RATED_USERS, IMAGINED_USERS] = [100, 20];

interface Planting {
  rateOf(region: string): number;
  valueFor(home: Home): number;
}

function plant(salt: number, rateAt: (draw: number) => number): Planting {
  const rateOf = (region: string): number => rateAt(drawOf(`${salt} ${region}`));
  return { rateOf, valueFor: (home) => Number(drawOf(`${salt} ${home[0]}`) < rateOf(REGIONS.ofHome(home))) };
}

const valuesOf = (homes: readonly Home[], { valueFor }: Planting): Files => ({
  values: table(
    'user_id\tvalue',
    homes.map((home) => [home[0], `${valueFor(home)}`]),
  ),
});

type Score = Readonly<Record<'error' | 'plainError', number>> & { readonly rows: readonly Bounded[] };

/** A region without a row is taken to have the overall mean, and no interval. */
function scoreRates(
  table: readonly TableRow[],
  homes: readonly Home[],
  seeds: readonly Home[],
  { rateOf, valueFor }: Planting,
): Score {
  const [overall, byRegion] = [mean(homes.map(valueFor)), new Map(table.map((row) => [REGIONS.ofRow(row), row]))];
  const [known, ones] = [sumByArea(seeds, REGIONS), sumByArea(seeds, REGIONS, valueFor)];
  const large = [...sumByArea(homes, REGIONS)].flatMap(([region, users]) => (users >= RATED_USERS ? [region] : []));
  const errorOf = (estimateOf: (region: string) => number): number =>
    Math.sqrt(mean(large.map((region) => (estimateOf(region) - rateOf(region)) ** 2)));
  return {
    error: errorOf((region) => +(byRegion.get(region)?.mean ?? overall)),
    plainError: errorOf(
      (region) => ((ones.get(region) ?? 0) + IMAGINED_USERS * overall) / ((known.get(region) ?? 0) + IMAGINED_USERS),
    ),
    rows: large.map((region) => {
      const { mean: estimate = 0, mean_low: low = 0, mean_high: high = 0 } = byRegion.get(region) ?? {};
      return { estimate: +estimate, low: +low, high: +high, truth: rateOf(region) };
    }),
  };
}

function describe(collection: string, scores: readonly Score[]): Figure[] {
  const [value, plain] = (['error', 'plainError'] as const).map((of) => mean(scores.map((score) => score[of])));
  const held = shareOf(
    scores.flatMap(({ rows }) => rows),
    holds,
  );
  return [
    { name: 'Rates: error by region, in points', unit: 'points', aim: 'low', collection, value, plain },
    { name: 'Rates: intervals that hold', unit: 'share', aim: 0.95, collection, value: held },
  ];
}

const plantedRate: Study = (bench) => {
  const design = onBrightkite(bench.dataFolder);
  const draws = drawSeeds(bench, design);
  const tableOf = (run: FinishedRun, planting: Planting): TableRow[] =>
    run.aggregate(REGIONS.flags, valuesOf(design.homes, planting));
  const scores = draws.flatMap(({ run, seeds }, draw) =>
    Array.from({ length: PLANTINGS }, (_, salt) => {
      const planting = plant(draw * PLANTINGS + salt, (chance) => 0.05 + 0.3 * chance);
      return scoreRates(tableOf(run, planting), design.homes, seeds, planting);
    }),
  );
  const even = draws
    .flatMap(({ run }, draw) =>
      tableOf(
        run,
        plant(draw, () => 0.2),
      ),
    )
    .filter((row) => +row.authors >= 5);
  const value = shareOf(even, (row) => +row.excess_low > 0 || +row.excess_high < 0);
  return [
    ...describe('planted', scores),
    {
      name: 'Rates: areas shown as differing, when none does',
      unit: 'share',
      aim: 'low',
      collection: 'planted',
      value,
    },
  ];
};

/** Everyone writes one post. In a fifth of the regions 60% of them hold the topic's word, and elsewhere 2%. */
const topicWord: Study = (bench) => {
  const design = onBrightkite(bench.dataFolder);
  const planting = plant(0, (chance) => (chance < 0.2 ? 0.6 : 0.02));
  const posts = table(
    'user_id\ttext',
    design.homes.map((home) => [home[0], `feeling ${planting.valueFor(home) ? 'feverish' : 'fine'} today`]),
  );
  const inputs = { 'word-apart': design.inputs, 'word-in-the-run': { ...design.inputs, posts } };
  return Object.entries(inputs).flatMap(([collection, own]) =>
    describe(
      collection,
      drawSeeds(bench, { ...design, inputs: own }).map(({ run, seeds }) =>
        scoreRates(run.aggregate([...REGIONS.flags, '--match', 'feverish'], { posts }), design.homes, seeds, planting),
      ),
    ),
  );
};

export const RATE_STUDIES: Readonly<Record<string, Study>> = { 'planted-rate': plantedRate, 'topic-word': topicWord };
