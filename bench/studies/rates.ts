import { mean } from '../../shared/stats/descriptive.ts';
import { drawSeeds, onBrightkite } from './counts.ts';
import { drawOf, seedTable, table } from './datasets.ts';
import { type Figure, type Study, shareOf } from './figures.ts';
import type { Files, FinishedRun, Home, TableRow } from './run.ts';
import { type Bounded, COUNTIES, holds, REGIONS, sumByArea } from './scores.ts';

// Rates that are planted on Brightkite's real homes, with 5% of them as seeds.

/** Independent plantings of a rate for each draw of the seeds. */
const PLANTINGS = 3;
const [RATED_USERS, IMAGINED_USERS] = [100, 20];

const FALSE_ALARMS = 'Rates: areas shown as differing, when none does';
const differs = (row: TableRow): boolean => +row.excess_low > 0 || +row.excess_high < 0;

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
  const value = shareOf(even, differs);
  return [
    ...describe('planted', scores),
    {
      name: FALSE_ALARMS,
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

const [OUTBREAKS, OUTBREAK_COUNTIES, OUTBREAK_AUTHORS] = [20, 25, 60];

/** Synthetic: every home is known, each author has a 1 with a chance of 5%, and in the second week 18 of one county's 60 do. */
const outbreak: Study = (bench) => {
  const { homes: real } = onBrightkite(bench.dataFolder);
  const inState = real.filter((home) => REGIONS.ofHome(home) === 'US.CA');
  const spots = [...new Map(inState.map((home) => [COUNTIES.ofHome(home), home]))].slice(0, OUTBREAK_COUNTIES);
  const homes = spots.flatMap(([code, [, lat, lon]]) =>
    Array.from({ length: OUTBREAK_AUTHORS }, (_, at) => [`${code}-${at}`, lat, lon]),
  );
  const run = bench.infer({ seeds: seedTable(homes) });
  const draws = Array.from({ length: OUTBREAKS }, (_, draw) => {
    const [[code], [first, second]] = [spots[draw], ['2024-01-08', '2024-01-15']];
    const valueOn = (id: string, week: string): boolean =>
      week === second && id.startsWith(code) ? +id.slice(6) < 18 : drawOf(`${draw} ${week} ${id}`) < 0.05;
    const rows = homes.flatMap(([id]) => [first, second].map((week) => [id, `${Number(valueOn(id, week))}`, week]));
    const found = run.aggregate([...COUNTIES.flags, '--per', 'week'], {
      values: table('user_id\tvalue\tcreated_at', rows),
    });
    const own = found.find((row) => row.county_code === code && row.period === second) as TableRow;
    return { own, calm: found.filter((row) => row.period === first) };
  });
  const of = { unit: 'share', collection: 'outbreak' } as const;
  return [
    { ...of, name: 'Rates: a county that rises to 30%', aim: 0.3, value: mean(draws.map(({ own }) => +own.mean)) },
    { ...of, name: 'Rates: its rise is sure', aim: 'high', value: shareOf(draws, ({ own }) => +own.change_low > 0) },
    {
      ...of,
      name: FALSE_ALARMS,
      aim: 'low',
      value: shareOf(
        draws.flatMap(({ calm }) => calm),
        differs,
      ),
    },
  ];
};

export const RATE_STUDIES: Readonly<Record<string, Study>> = {
  'planted-rate': plantedRate,
  'topic-word': topicWord,
  outbreak,
};
