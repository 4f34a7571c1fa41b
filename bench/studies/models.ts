import { join } from 'node:path';
import { blanked, PLACES, readTweets } from './captures.ts';
import { brightkite, brightkiteGraph, drawOf, edgeTable, geotext, postLines, seedTable } from './datasets.ts';
import { type Figure, type Study, shareOf } from './figures.ts';
import { type Bench, type Files, type Home, outcomesOf } from './run.ts';
import { heldShare, medianKm, nearShare } from './scores.ts';

// A small input under the model of an earlier run, beside the same users inside one run with everybody else.

const [USERS, DRAWS] = [300, 4];

/** Disjoint groups of some users, by their draws. */
function groupsOf(homes: readonly Home[]): Home[][] {
  const ranked = homes.toSorted(([a], [b]) => drawOf(a) - drawOf(b));
  return Array.from({ length: DRAWS }, (_, draw) => ranked.slice(draw * USERS, (draw + 1) * USERS));
}

/** `inputsFor` gives the input that is about some users, or about all others, or about everybody. */
function underModel(
  bench: Bench,
  collection: string,
  groups: readonly Home[][],
  inputsFor: (isNew: (id: string) => boolean) => Record<'own' | 'others' | 'all', Files>,
): Figure[] {
  const outcomes = groups.map((truth) => {
    const ids = new Set(truth.map(([id]) => id));
    const { own, others, all } = inputsFor((id) => ids.has(id));
    const runs = [bench.infer(own, '--model', bench.infer(others).folder), bench.infer(all)];
    return runs.map((run) => outcomesOf(run, truth));
  });
  const [applied, inside] = [0, 1].map((at) => outcomes.flatMap((pair) => pair[at]));
  const beside = (of: typeof medianKm) => ({ collection, value: of(applied), plain: of(inside) });
  return [
    { name: 'Under a model: median error', unit: 'km', aim: 'low', ...beside(medianKm) },
    { name: 'Under a model: within 161 km', unit: 'share', aim: 'high', ...beside(nearShare) },
    { name: 'Under a model: inside the radius', unit: 'share', aim: 0.68, ...beside(heldShare) },
  ];
}

const ofGeotext: Study = (bench) => {
  const { homes, posts, otherSeeds } = geotext(bench.dataFolder);
  return underModel(bench, 'geotext', groupsOf(homes), (isNew) => {
    const seeds = seedTable([...otherSeeds, ...homes.filter(([id]) => !isNew(id))]);
    const [own, others] = [true, false].map((wanted) => postLines(posts.filter(([id]) => isNew(id) === wanted)));
    return { own: { posts: own }, others: { posts: others, seeds }, all: { posts: postLines(posts), seeds } };
  });
};

const ofBrightkite: Study = (bench) => {
  const [{ edges }, { inputs, truth }] = [brightkiteGraph(bench.dataFolder), brightkite(bench.dataFolder, () => 0.2)];
  return underModel(bench, 'brightkite-20', groupsOf(truth), (isNew) => {
    const [own, others] = [true, false].map((wanted) => edgeTable(edges.filter((ends) => ends.some(isNew) === wanted)));
    return { own: { edges: own }, others: { ...inputs, edges: others }, all: inputs };
  });
};

/** The Dallas collection, whole and as text alone, under the model of the stream from around Iowa. */
const elsewhere: Study = (bench) => {
  const [stream, dallas] = ['stream/iowa', 'events/dallas'].map((name) =>
    readTweets(join(bench.dataFolder, `${name}.jsonl.gz`)),
  );
  const model = bench.infer({ posts: blanked(stream, []) }).folder;
  return Object.entries({ dallas: [], 'dallas-text': [...PLACES, 'location', 'description', 'time_zone'] }).map(
    ([collection, hidden]) => {
      const inputs = { posts: blanked(dallas, hidden) };
      const [value, plain] = [bench.infer(inputs, '--model', model), bench.infer(inputs)].map(({ rows }) =>
        shareOf([...rows.values()], ({ region }) => region === 'Iowa' || region === 'Nebraska'),
      );
      return {
        name: "Under Iowa's model: named in Iowa or Nebraska",
        unit: 'share',
        aim: 'low',
        collection,
        value,
        plain,
      };
    },
  );
};

export const MODEL_STUDIES: Readonly<Record<string, Study>> = {
  'model-geotext': ofGeotext,
  'model-brightkite': ofBrightkite,
  'model-elsewhere': elsewhere,
};
