import { join } from 'node:path';
import { cellAround, taggedTweets } from '../../shared/generate/tags.ts';
import { blanked, byAuthor, PLACES, profileHome, readTweets, taggedHome } from './captures.ts';
import {
  brightkite,
  type Corpus,
  drawOf,
  folds,
  geotext,
  geotextWithoutSeeds,
  isCalifornian,
  localityOf,
  vardial,
} from './datasets.ts';
import { type Figure, type Study, shareOf } from './figures.ts';
import { type Bench, type Home, type Outcome, outcomesOf, runSplit, type Split } from './run.ts';
import { heldShare, medianKm, namedHome, nearShare, nearShareOf, tooSure } from './scores.ts';

// How well single users are placed. docs/accuracy.md describes each check.

const surestFirst = (outcomes: readonly Outcome[]): Outcome[] =>
  outcomes.filter(({ radiusKm }) => radiusKm > 0).sort((a, b) => a.radiusKm - b.radiusKm);

function honesty(design: string, collection: string, outcomes: readonly Outcome[]): Figure[] {
  const ranked = surestFirst(outcomes);
  const radius = { unit: 'share', aim: 0.68, collection } as const;
  return [
    { ...radius, name: `${design}: inside the radius`, value: heldShare(ranked) },
    { ...radius, name: `${design}: the same, surer half`, value: heldShare(ranked.slice(0, ranked.length >> 1)) },
    ...(['region', 'county'] as const).map(
      (level): Figure => ({
        ...{ name: `${design}: too sure of the ${level}, in points`, unit: 'points', aim: 0, collection },
        value: tooSure(outcomes, level, 0),
      }),
    ),
  ];
}

/** The plain answer is the papers' method for such data. */
const withSeeds =
  (collection: string, rival: string, splitsOf: (folder: string) => Split[]): Study =>
  (bench) => {
    const splits = splitsOf(bench.dataFolder);
    const [ours, theirs] = [[], ['--method', rival]].map((flags) =>
      splits.flatMap((split) => runSplit(bench, split, ...flags)),
    );
    const beside = (of: (outcomes: Outcome[]) => number) => ({ collection, value: of(ours), plain: of(theirs) });
    return [
      { name: 'With seeds: median error', unit: 'km', aim: 'low', ...beside(medianKm) },
      { name: 'With seeds: within 161 km', unit: 'share', aim: 'high', ...beside(nearShare) },
      ...honesty('With seeds', collection, ours),
    ];
  };

const MENTION = /@\w+/g;
const rewritten = (corpus: Corpus, rewrite: (text: string) => string): Split[] =>
  folds({ ...corpus, posts: corpus.posts.map(([id, text]) => [id, rewrite(text)]) });

function withoutSeeds(bench: Bench, collection: string, split: Split, guesses: readonly Home[]): Figure[] {
  const outcomes = runSplit(bench, split);
  const [value, plain] = [nearShare(outcomes), nearShareOf(guesses, split.truth)];
  return [
    { name: 'No seeds: within 161 km', unit: 'share', aim: 'high', collection, value, plain },
    ...honesty('No seeds', collection, outcomes),
  ];
}

/** The place that each user names most. */
export function mostNamed({ homes, posts }: Corpus): Home[] {
  const texts = new Map(homes.map(([id]): [string, string[]] => [id, []]));
  for (const [id, text] of posts) texts.get(id)?.push(text);
  return [...texts].flatMap(([id, own]) => namedHome(id, own));
}

/** Every place and point is blanked. The authors who had a city tag are scored against their first one's centre. */
export function streamWithoutCoordinates(folder: string): Split & { profiles: Home[] } {
  const tweets = readTweets(join(folder, 'stream/iowa.jsonl.gz'));
  const authors = [...byAuthor(tweets).values()];
  const profiles = authors.flatMap(([{ user }]) => profileHome(user, true));
  return { inputs: { posts: blanked(tweets, PLACES) }, truth: authors.flatMap(taggedHome), profiles };
}

const stateTagged: Study = (bench) => {
  const tweets = readTweets(join(bench.dataFolder, 'stream/iowa.jsonl.gz'));
  const run = bench.infer({ posts: blanked(tweets, ['location', 'description']) });
  const tagged = [...byAuthor(tweets)].flatMap(([id, own]) => {
    const state = /^(.*), USA$/.exec(own[0].place?.full_name ?? '')?.[1];
    const isAlways = own.every(({ coordinates, place }) => !coordinates && place?.full_name === `${state}, USA`);
    return isAlways && run.rows.get(id)?.feed === '0' ? [{ id, state, user: own[0].user }] : [];
  });
  const truth = tagged.flatMap(({ state, user }) =>
    profileHome(user).filter((home) => localityOf(home).region === state),
  );
  const outcomes = outcomesOf(run, truth);
  const of = { unit: 'share', collection: 'stream' } as const;
  const named = shareOf(tagged, ({ id, state }) => run.rows.get(id)?.region === state);
  const wrong = shareOf(outcomes, ({ row, home }) => !!row?.county && row.county !== localityOf(home).county);
  return [
    { ...of, name: 'State-tagged: named in their state', aim: 'high', value: named },
    { ...of, name: 'State-tagged: given a wrong county', aim: 'low', value: wrong },
    { ...of, name: 'State-tagged: inside the radius', aim: 0.68, value: heldShare(outcomes) },
  ];
};

const AWKWARD = 'Awkward seeds';

const awkwardSeeds: Study = (bench) => {
  const californian = brightkite(bench.dataFolder, (home) => (isCalifornian(home) ? 0.2 : 0));
  const others = californian.truth.filter(([id]) => drawOf(id) >= 0.2);
  const { inputs, seeds, truth } = brightkite(bench.dataFolder, () => 0.2);
  const tweets = seeds.flatMap(([id, lat, lon]) => taggedTweets(id, cellAround({ lat: +lat, lon: +lon })));
  const splits = {
    'one-state': { inputs: californian.inputs, truth: others },
    boxes: { inputs: { edges: inputs.edges, posts: tweets.join('') }, truth },
    '184-seeds': brightkite(bench.dataFolder, () => 0.004),
    '11-seeds': brightkite(bench.dataFolder, () => 0.0002),
  };
  return Object.entries(splits).flatMap(([name, split]) => honesty(AWKWARD, name, runSplit(bench, split)));
};

const COPIES = 9;

/** The graph repeated under new ids, with the same seeds in each copy, is a large run of real structure. The first copy is scored, beside a run of it alone. */
const copies: Study = (bench) => {
  const { inputs, truth } = brightkite(bench.dataFolder, () => 0.05);
  const repeat = (text: string, ids: RegExp): string => {
    const rows = text.slice(text.indexOf('\n') + 1);
    return text + Array.from({ length: COPIES - 1 }, (_, copy) => rows.replace(ids, `${copy}-$&`)).join('');
  };
  const many = { edges: repeat(inputs.edges, /\d+/g), seeds: repeat(inputs.seeds, /^\d+/gm) };
  const [value, plain] = [many, inputs].map((own) => nearShare(runSplit(bench, { inputs: own, truth })));
  return [{ name: 'Nine copies: within 161 km', unit: 'share', aim: 'high', collection: 'brightkite-5', value, plain }];
};

export const LOCATION_STUDIES: Readonly<Record<string, Study>> = {
  'brightkite-80': withSeeds('brightkite-80', 'median', (folder) => [brightkite(folder, () => 0.8)]),
  'brightkite-5': withSeeds('brightkite-5', 'median', (folder) => [brightkite(folder, () => 0.05)]),
  geotext: withSeeds('geotext', 'words', (folder) => folds(geotext(folder))),
  'geotext-mentions': withSeeds('geotext-mentions', 'median', (folder) =>
    rewritten(geotext(folder), (text) => (text.match(MENTION) ?? []).join(' ')),
  ),
  'geotext-words': withSeeds('geotext-words', 'words', (folder) =>
    rewritten(geotext(folder), (text) => text.replace(MENTION, '')),
  ),
  vardial: withSeeds('vardial', 'words', (folder) => folds(vardial(folder))),
  'no-seeds-geotext': (bench) =>
    withoutSeeds(bench, 'geotext', geotextWithoutSeeds(bench.dataFolder), mostNamed(geotext(bench.dataFolder))),
  'no-seeds-stream': (bench) => {
    const split = streamWithoutCoordinates(bench.dataFolder);
    return withoutSeeds(bench, 'stream', split, split.profiles);
  },
  'state-tags': stateTagged,
  'awkward-seeds': awkwardSeeds,
  copies,
};
