import { join } from 'node:path';
import { sumOf } from '../../shared/stats/sums.ts';
import { blanked, byAuthor, PLACES, postedHome, profileHome, readTweets } from './captures.ts';
import { drawOf } from './datasets.ts';
import type { Figure, Study } from './figures.ts';
import { type Bench, outcomesOf, runSplit } from './run.ts';
import {
  authorsByArea,
  coverage,
  heldShare,
  misplacement,
  namedHome,
  nearShare,
  nearShareOf,
  REGIONS,
  scoreTable,
  sumByArea,
  tooSure,
} from './scores.ts';

// Collections about one event each. An author's profile town is their weak truth, and most profiles are then hidden.

/** Each one's region, by GeoNames' codes. */
const EVENTS = {
  sydney: 'AU.02',
  ferguson: 'US.MO',
  dallas: 'US.TX',
  paris: 'FR.11',
  alberta: 'CA.01',
  durban: 'ZA.02',
};

const PROFILE = ['location', 'description', 'time_zone'];
/** The share of authors who keep their profile, and whether the others keep their bio. */
const DESIGNS = {
  half: { shown: 0.5, hasBios: false },
  'a tenth': { shown: 0.1, hasBios: false },
  bios: { shown: 0, hasBios: true },
  text: { shown: 0, hasBios: false },
};
/** Being too sure of a few users counts as if this share of the authors were named. */
const FEWEST_NAMED = 0.02;

const shareIn = (counts: ReadonlyMap<string, number>, region: string): number =>
  (counts.get(region) ?? 0) / sumOf([...counts.values()], (count) => count);

function withProfilesHidden(bench: Bench, collection: string, region: string): Figure[] {
  const tweets = readTweets(join(bench.dataFolder, `events/${collection}.jsonl.gz`));
  const accounts = Array.from(byAuthor(tweets).values(), ([{ user }]) => user);
  const truth = accounts.flatMap((account) => profileHome(account));
  const [ids, counts] = [new Set(truth.map(([id]) => id)), sumByArea(truth, REGIONS)];
  const kept = tweets.filter(({ user }) => ids.has(user.id_str));

  const scored = Object.entries(DESIGNS).map(([design, { shown, hasBios }]) => {
    const hidden = PROFILE.filter((field) => !hasBios || field !== 'description');
    const run = bench.infer({ posts: blanked(kept, PLACES, (id) => (drawOf(id) < shown ? [] : hidden)) });
    const labelled = hasBios
      ? accounts.flatMap(({ id_str, description }) => (ids.has(id_str) ? namedHome(id_str, [description ?? '']) : []))
      : truth.filter(([id]) => drawOf(id) < shown);
    const [rows, plainCounts] = [run.aggregate(REGIONS.flags), sumByArea(labelled, REGIONS)];
    const score = scoreTable(rows, REGIONS, counts, plainCounts, truth.length / labelled.length);
    const own = score.rows[rows.findIndex((row) => REGIONS.ofRow(row) === region)];
    const unshown = truth.filter(([id]) => drawOf(id) >= shown);
    const figures: Figure[] = [
      {
        ...{ name: `Events, ${design}: too sure, in points`, unit: 'points', aim: 0, collection },
        value: tooSure(outcomesOf(run, unshown), 'region', FEWEST_NAMED * truth.length),
      },
      {
        ...{ name: `Events, ${design}: the region's interval holds`, unit: 'share', aim: 'high', collection },
        value: Number(own ? own.low <= own.truth && own.truth <= own.high : labelled.length === 0),
      },
    ];
    if (labelled.length === 0) return { figures };
    const [value, plain] = [authorsByArea(rows, REGIONS), plainCounts].map((table) =>
      Math.abs(shareIn(table, region) - shareIn(counts, region)),
    );
    const name = `Events, ${design}: error of the region's share, in points`;
    figures.unshift(
      { name, unit: 'points', aim: 'low', collection, value, plain },
      misplacement(`Events, ${design}: misplaced by region`, collection, [score]),
    );
    return { figures, score };
  });
  const scores = scored.flatMap(({ score }) => score ?? []);
  return [...scored.flatMap(({ figures }) => figures), ...coverage('No seeds', collection, scores)];
}

/** Only the points and tags are hidden, and they are the truth. The plain answer is each author's profile. */
function asCollected(bench: Bench, collection: string): Figure[] {
  const tweets = readTweets(join(bench.dataFolder, `events/${collection}.jsonl.gz`));
  const authors = [...byAuthor(tweets).values()];
  const truth = authors.flatMap(postedHome);
  const outcomes = runSplit(bench, { inputs: { posts: blanked(tweets, PLACES) }, truth });
  const profiles = authors.flatMap(([{ user }]) => profileHome(user, true));
  const of = { unit: 'share', collection } as const;
  return [
    {
      ...{ ...of, name: 'Events as collected: within 161 km', aim: 'high' },
      ...{ value: nearShare(outcomes), plain: nearShareOf(profiles, truth) },
    },
    { ...of, name: 'Events as collected: inside the radius', aim: 0.68, value: heldShare(outcomes) },
  ];
}

export const EVENT_STUDIES: Readonly<Record<string, Study>> = {
  events: (bench) => Object.entries(EVENTS).flatMap(([name, region]) => withProfilesHidden(bench, name, region)),
  'events-as-collected': (bench) => Object.keys(EVENTS).flatMap((name) => asCollected(bench, name)),
};
