import { join } from 'node:path';
import {
  brightkiteGraph,
  drawOf,
  edgeTable,
  geotext,
  geotextWithoutSeeds,
  isCalifornian,
  postLines,
  seedTable,
  table,
  vardial,
} from './datasets.ts';
import type { Figure, Study } from './figures.ts';
import { mostNamed, streamWithoutCoordinates } from './locations.ts';
import type { Bench, Files, FinishedRun, Home, Split } from './run.ts';
import type { TableScore } from './scores.ts';
import {
  COUNTIES,
  coverage,
  districtsIn,
  type Geography,
  METROS,
  misplacement,
  REGIONS,
  scoreTable,
  sumByArea,
} from './scores.ts';

// Tables by area against the true homes, beside those that the labelled users alone would give.

const DRAWS = 5;

/** A collection whose homes are all known, and how its seeds are drawn. */
export interface Design {
  readonly inputs: Files;
  readonly homes: readonly Home[];
  shareOf(home: Home): number;
}

/** Disjoint sets of seeds, each with its run. */
export function drawSeeds(bench: Bench, { inputs, homes, shareOf }: Design): { seeds: Home[]; run: FinishedRun }[] {
  const step = homes.reduce((most, home) => Math.max(most, shareOf(home)), 0);
  return Array.from({ length: DRAWS }, (_, draw) => {
    const seeds = homes.filter(
      (home) => drawOf(home[0]) >= draw * step && drawOf(home[0]) < draw * step + shareOf(home),
    );
    return { seeds, run: bench.infer({ ...inputs, seeds: seedTable(seeds) }) };
  });
}

export function onBrightkite(folder: string, shareOf: Design['shareOf'] = () => 0.05): Design {
  const { edges, homes } = brightkiteGraph(folder);
  return { inputs: { edges: edgeTable(edges) }, homes, shareOf };
}

/** The users of Brightkite's largest US counties, and the ties among them. A share of those may be led to anyone at all. */
function concentrated(folder: string, counties: number, strayShare = 0): Design {
  const { edges, homes } = brightkiteGraph(folder);
  const largest = [...sumByArea(homes, COUNTIES)].sort((a, b) => b[1] - a[1]).slice(0, counties);
  const kept = homes.filter((home) => largest.some(([county]) => county === COUNTIES.ofHome(home)));
  const ids = new Set(kept.map(([id]) => id));
  const anyone = (salt: string): string => kept[Math.floor(drawOf(salt) * kept.length)][0];
  const ties = edges
    .filter((ends) => ends.every((id) => ids.has(id)))
    .map(([from, to]) => [from, drawOf(`${from} ${to}`) < strayShare ? anyone(`${to} ${from}`) : to]);
  return { inputs: { edges: edgeTable(ties) }, homes: kept, shareOf: () => 0.05 };
}

/** Some authors have no known home, so true counts are scaled up to all who are located. */
export function scoreCounts(
  run: FinishedRun,
  homes: readonly Home[],
  seeds: readonly Home[],
  geography: Geography,
): TableScore {
  const authors = [...run.rows.values()].filter(({ lat, author, feed }) => lat && author === '1' && feed === '0');
  const ids = new Set(authors.map(({ user_id }) => user_id));
  const [located, known] = [homes.filter(([id]) => ids.has(id)), sumByArea(seeds, geography)];
  const scale = (authors.length - seeds.length) / (located.length - seeds.length);
  const truth = Array.from(sumByArea(located, geography), ([area, users]): [string, number] => {
    const own = known.get(area) ?? 0;
    return [area, own + (users - own) * scale];
  });
  return scoreTable(run.aggregate(geography.flags), geography, new Map(truth), known, authors.length / seeds.length);
}

function describe(
  design: string,
  collection: string,
  geographies: Geography[],
  score: (geography: Geography) => TableScore[],
): Figure[] {
  const scores = geographies.map(score);
  return [
    ...geographies.map(({ name }, at) => misplacement(`${design}: misplaced by ${name}`, collection, scores[at])),
    ...coverage(design, collection, scores.flat()),
  ];
}

const withSeeds =
  (collection: string, designOf: (folder: string) => Design, geographies = [REGIONS, COUNTIES]): Study =>
  (bench) => {
    const design = designOf(bench.dataFolder);
    const draws = drawSeeds(bench, design);
    return describe('With seeds', collection, geographies, (geography) =>
      draws.map(({ run, seeds }) => scoreCounts(run, design.homes, seeds, geography)),
    );
  };

const byDistrict =
  (collection: string, file: string): Study =>
  async (bench) =>
    withSeeds(collection, onBrightkite, [await districtsIn(join(bench.dataFolder, 'areas', file))])(bench);

/** With a value for them alone, the table is of the users whose homes are known. `guesses` are the plain answer's. */
function withoutSeeds(bench: Bench, collection: string, { inputs, truth }: Split, guesses: readonly Home[]): Figure[] {
  const run = bench.infer(inputs);
  const known = truth.filter(([id]) => run.rows.get(id)?.lat && run.rows.get(id)?.feed === '0');
  const ids = new Set(known.map(([id]) => id));
  const labelled = guesses.filter(([id]) => ids.has(id));
  const values = table(
    'user_id\tvalue',
    Array.from(ids, (id) => [id, '0']),
  );
  return describe('No seeds', collection, [REGIONS, COUNTIES], (geography) => {
    const [counts, plain] = [known, labelled].map((homes) => sumByArea(homes, geography));
    return [
      scoreTable(run.aggregate(geography.flags, { values }), geography, counts, plain, known.length / labelled.length),
    ];
  });
}

const onCorpus = ({ homes, posts }: ReturnType<typeof geotext>, share: number): Design => ({
  inputs: { posts: postLines(posts) },
  homes,
  shareOf: () => share,
});

export const COUNT_STUDIES: Readonly<Record<string, Study>> = {
  counts: withSeeds('brightkite', onBrightkite),
  'counts-lopsided': withSeeds('lopsided', (folder) =>
    onBrightkite(folder, (home) => (isCalifornian(home) ? 0.12 : 0.03)),
  ),
  'counts-concentrated': withSeeds('concentrated', (folder) => concentrated(folder, 40)),
  'counts-weak-ties': withSeeds('weak-ties', (folder) => concentrated(folder, 10, 0.6)),
  'counts-geotext': withSeeds('geotext', (folder) => onCorpus(geotext(folder), 0.2)),
  'counts-vardial': withSeeds('vardial', (folder) => onCorpus(vardial(folder), 0.05), [REGIONS]),
  'counts-metros': withSeeds('metros', onBrightkite, [METROS]),
  'counts-britain': byDistrict('britain', 'gb-lad.topo.json'),
  'counts-japan': byDistrict('japan', 'jp-municipalities.topo.json'),
  'counts-no-seeds': (bench) => {
    const stream = streamWithoutCoordinates(bench.dataFolder);
    return [
      ...withoutSeeds(bench, 'geotext', geotextWithoutSeeds(bench.dataFolder), mostNamed(geotext(bench.dataFolder))),
      ...withoutSeeds(bench, 'stream', stream, stream.profiles),
    ];
  },
};
