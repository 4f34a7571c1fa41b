import { join } from 'node:path';
import { accuracyOf } from '../../shared/evaluate/metrics/accuracy.ts';
import { cellAround, taggedTweets } from '../../shared/generate/tags.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { resolveProfile } from '../../shared/places/resolve-profile.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { percent } from '../../shared/stored/wording.ts';
import { brightkite, drawOf, geotext, readRows } from './datasets.ts';
import type { Split } from './run.ts';
import { type Home, type Outcome, outcomesOf, runSplit, withRun } from './run.ts';

// What goes wrong in real studies, where seeds are few, coarse or bunched. docs/accuracy.md describes each check.

/** Gives figures by what they measure. */
export type Study = (folder: string) => Record<string, string>;

export const shareOf = <T>(items: readonly T[], holds: (item: T) => boolean): string =>
  percent(items.filter(holds).length / items.length, 1);
export const held = (outcomes: readonly Outcome[]): string =>
  shareOf(outcomes, ({ errorKm, radiusKm }) => errorKm <= radiusKm);
const surestFirst = (outcomes: readonly Outcome[]): Outcome[] =>
  outcomes.filter(({ radiusKm }) => radiusKm > 0).sort((a, b) => a.radiusKm - b.radiusKm);
export const localityOf = ([, lat, lon]: Home): ReturnType<typeof localityAt> => localityAt(+lat, +lon);
export const isCalifornian = (home: Home): boolean => localityOf(home).region === 'California';

/** For the surer and the less sure half of those with such an area named: how many are right, and their mean probability. */
function namedAreas(outcomes: readonly Outcome[], level: 'country' | 'region' | 'county' | 'place'): string {
  const named = outcomes
    .flatMap(({ row, home }) =>
      row?.[level]
        ? [
            {
              said: +row[`p_${level}`],
              isRight:
                row[level] === localityOf(home)[level] &&
                (level === 'country' || row.region === localityOf(home).region),
            },
          ]
        : [],
    )
    .sort((a, b) => b.said - a.said);
  const halves = [named.slice(0, named.length >> 1), named.slice(named.length >> 1)];
  return `${halves.map((half) => `${shareOf(half, ({ isRight }) => isRight)} at ${percent(mean(half.map(({ said }) => said)), 1)}`).join('; ')} (${named.length} users)`;
}

export interface Tweet {
  readonly user: { readonly id_str: string; readonly location: string | null };
  readonly coordinates: unknown;
  readonly place: {
    readonly full_name: string;
    readonly place_type: string;
    readonly bounding_box: { coordinates: number[][][] };
  } | null;
}

/** The capture's tweets by author, and its text with some fields blanked wherever they stand. */
export function stream(folder: string, blanked: readonly string[]): { posts: string; authors: Map<string, Tweet[]> } {
  const tweets: Tweet[] = readRows(join(folder, 'stream/iowa.jsonl.gz')).map((cells) => JSON.parse(cells.join('\t')));
  const authors = new Map<string, Tweet[]>();
  for (const tweet of tweets) if (!authors.get(tweet.user.id_str)?.push(tweet)) authors.set(tweet.user.id_str, [tweet]);
  const blank = (key: string, value: unknown): unknown =>
    blanked.includes(key) && !Array.isArray(value) ? null : value;
  return { posts: tweets.map((tweet) => `${JSON.stringify(tweet, blank)}\n`).join(''), authors };
}

const stateTagged: Study = (folder) => {
  const { posts, authors } = stream(folder, ['location', 'description']);
  return withRun({ posts }, 'fusion', (run) => {
    const tagged = [...authors].flatMap(([id, tweets]) => {
      const state = /^(.*), USA$/.exec(tweets[0].place?.full_name ?? '')?.[1];
      const isAlways = tweets.every(({ coordinates, place }) => !coordinates && place?.full_name === `${state}, USA`);
      return isAlways && run.rows.get(id)?.feed === '0'
        ? [{ id, state, town: resolveProfile(tweets[0].user.location ?? '') }]
        : [];
    });
    const truth = tagged.flatMap(({ id, state, town }) =>
      town?.level === 'town' && localityAt(town.lat, town.lon).region === state
        ? [[id, `${town.lat}`, `${town.lon}`]]
        : [],
    );
    const outcomes = outcomesOf(run, truth);
    return {
      [`${tagged.length} authors, named in their state`]: shareOf(
        tagged,
        ({ id, state }) => run.rows.get(id)?.region === state,
      ),
      [`${truth.length} with a town in their profile, inside the radius`]: held(outcomes),
      'The same, given a wrong county': shareOf(
        outcomes,
        ({ row, home }) => !!row?.county && row.county !== localityOf(home).county,
      ),
    };
  });
};

const oneState: Study = (folder) => {
  const { inputs, truth } = brightkite(folder, (home) => (isCalifornian(home) ? 0.2 : 0));
  const outcomes = runSplit({ inputs, truth: truth.filter(([id]) => drawOf(id) >= 0.2) });
  const tight = outcomes.filter(({ radiusKm }) => radiusKm <= 100);
  return {
    [`${tight.length} radii up to 100 km that hold`]: held(tight),
    'All radii that hold': held(surestFirst(outcomes)),
    'Regions right': namedAreas(outcomes, 'region'),
  };
};

const boxSeeds: Study = (folder) => {
  const { inputs, seeds, truth } = brightkite(folder, () => 0.2);
  const tweets = seeds.flatMap(([id, lat, lon]) => taggedTweets(id, cellAround({ lat: +lat, lon: +lon })));
  const split = { inputs: { edges: inputs.edges, posts: tweets.join('') }, truth };
  const [fusion, median] = ['fusion', 'median'].map((method) => surestFirst(runSplit(split, method)));
  return {
    'The surest quarter inside the radius': held(fusion.slice(0, fusion.length >> 2)),
    'The same for `median`': held(median.slice(0, median.length >> 2)),
    'All radii that hold': held(fusion),
    'Counties right': namedAreas(fusion, 'county'),
  };
};

const probabilities: Study = (folder) => {
  const outcomes = runSplit(brightkite(folder, () => 0.05));
  return Object.fromEntries(
    (['country', 'region', 'county', 'place'] as const).map((level) => [`Right ${level}`, namedAreas(outcomes, level)]),
  );
};

const fewSeeds: Study = (folder) =>
  Object.fromEntries(
    [0.0002, 0.001, 0.004].flatMap((share) => {
      const split = brightkite(folder, () => share);
      const outcomes = runSplit(split);
      const ranked = surestFirst(outcomes);
      const radii =
        ranked.length > 0
          ? [
              [
                `${split.seeds.length} seeds: radii that hold, in each half`,
                `${held(ranked.slice(0, ranked.length >> 1))}; ${held(ranked.slice(ranked.length >> 1))}`,
              ],
            ]
          : [];
      return [[`${split.seeds.length} seeds: regions right`, namedAreas(outcomes, 'region')], ...radii];
    }),
  );

const COPIES = 9;

/** The graph repeated under new ids, with the same seeds in each copy, is a large run of real structure. The first copy is scored. */
const copies: Study = (folder) => {
  const { inputs, truth } = brightkite(folder, () => 0.05);
  const repeat = (text: string, ids: RegExp): string => {
    const rows = text.slice(text.indexOf('\n') + 1);
    return text + Array.from({ length: COPIES - 1 }, (_, copy) => rows.replace(ids, `${copy}-$&`)).join('');
  };
  const many = { edges: repeat(inputs.edges, /\d+/g), seeds: repeat(inputs.seeds, /^\d+/gm) };
  const describe = (outcomes: readonly Outcome[]): string => {
    const { median_km, within_km } = accuracyOf(Float64Array.from(outcomes, ({ errorKm }) => errorKm));
    return `median ${median_km?.toFixed(1)} km; ${percent(within_km[161], 1)} within 161 km; ${held(surestFirst(outcomes))} inside the radius`;
  };
  return {
    'One copy': describe(runSplit({ inputs, truth })),
    [`${COPIES} copies`]: describe(runSplit({ inputs: many, truth })),
  };
};

function withoutSeeds(outcomes: readonly Outcome[]): Record<string, string> {
  return {
    [`${outcomes.length} users, within 161 km`]: shareOf(outcomes, ({ errorKm }) => errorKm <= 161),
    'Inside the radius': held(outcomes),
    'Regions right': namedAreas(outcomes, 'region'),
  };
}

/** Every place and point blanked. The authors who had a city tag are scored against their first one's centre. */
export function streamWithoutCoordinates(folder: string): Split {
  const { posts, authors } = stream(folder, ['place', 'coordinates']);
  const truth = [...authors].flatMap(([id, tweets]) => {
    const corners = tweets.find(({ place }) => place?.place_type === 'city')?.place?.bounding_box.coordinates[0];
    return corners ? [[id, ...[1, 0].map((axis) => `${mean(corners.map((corner) => corner[axis]))}`)]] : [];
  });
  return { inputs: { posts }, truth };
}

export function geotextWithoutSeeds(folder: string): Split {
  const folds = geotext(folder);
  return { inputs: { posts: folds[0].inputs.posts }, truth: folds.flatMap(({ truth }) => truth) };
}

export const STUDIES: Readonly<Record<string, Study>> = {
  'state-tags': stateTagged,
  'one-state': oneState,
  'box-seeds': boxSeeds,
  probabilities,
  'few-seeds': fewSeeds,
  copies,
  'no-seeds-geotext': (folder) => withoutSeeds(runSplit(geotextWithoutSeeds(folder))),
  'no-seeds-stream': (folder) => withoutSeeds(runSplit(streamWithoutCoordinates(folder))),
};
