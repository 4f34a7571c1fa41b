import { addTo, sumOf } from '../stats/sums.ts';
import { LEVEL } from './area-levels.ts';
import { loadAreaTree, WORLD, widenTo } from './area-tree.ts';
import { readProse } from './toponyms/prose.ts';
import { placeName } from './towns.ts';
import { zoneOf } from './zones.ts';

// A collection is about one place when its posts name that place far more than any other. Posts on all subjects do
// not: the most named region has under a fifth of the place names in GeoText, and in a stream from around one state.

/** The place that a collection is about. */
export interface Topic {
  /** A region or a country, as a node of the area tree. */
  readonly area: number;
  /** The place in it that is named most, in words, and the share of posts that name the area or any place in it. */
  readonly place: string;
  readonly postShare: number;
}

/** Of some posts, how many name each area and each place. Plain JSON, in whole percents so that sums are exact. */
export interface NamedAreas {
  readonly posts: number;
  readonly named: readonly (readonly [area: number, place: number, percents: number])[];
}

/** This many posts are enough to tell. */
export const TOPIC_POSTS = 4000;
/** An area is the topic with this share of all the naming; or with less, if that share times its share of the posts is this much. */
const [LEAST_SHARE, LEAST_PRODUCT] = [0.3, 0.01];
const FEWEST_POSTS = 10;
/** A place that is named in under this share of the posts cannot mislead a run with this many seeds, and is no keyword of whole timelines. */
const [RARE_SHARE, ENOUGH_SEEDS, TIMELINE_POSTS] = [0.02, 20, 10];

function nodeOf(entity: number): number {
  const { townNodes, zoneNodes } = loadAreaTree();
  return entity < townNodes.length ? townNodes[entity] : zoneNodes[entity - townNodes.length];
}

/** A name stands for its largest namesake. */
export function countNamedAreas(posts: readonly string[]): NamedAreas {
  const named = posts.flatMap((post) => {
    const byArea = new Map<number, NamedAreas['named'][number]>();
    for (const { readings, wordiness } of readProse(post).filter(({ readings }) => readings[0].entity >= 0)) {
      const place = nodeOf(readings[0].entity);
      const area = widenTo(loadAreaTree(), place, LEVEL.region);
      if (!byArea.has(area)) byArea.set(area, [area, place, Math.round(100 * (1 - wordiness))]);
    }
    return [...byArea.values()];
  });
  return { posts: posts.length, named };
}

function mostNamed(named: NamedAreas['named'], column: 0 | 1): [node: number, posts: number] {
  const sums = new Map([[WORLD, 0]]);
  for (const entry of named) addTo(sums, entry[column], entry[2]);
  const [[node, percents]] = [...sums].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  return [node, percents / 100];
}

export function findTopic(parts: readonly NamedAreas[], seeds: number, postsAUser: number): Topic | undefined {
  const named = parts.flatMap((part) => part.named);
  const [area, posts] = mostNamed(named, 0);
  const share = (100 * posts) / sumOf(named, ([, , percents]) => percents);
  const postShare = posts / sumOf(parts, (part) => part.posts);
  if (posts < FEWEST_POSTS || (share < LEAST_SHARE && share * postShare < LEAST_PRODUCT)) return undefined;
  if (postShare < RARE_SHARE && (seeds >= ENOUGH_SEEDS || postsAUser >= TIMELINE_POSTS)) return undefined;
  const [place] = mostNamed(
    named.filter(([own]) => own === area),
    1,
  );
  const { places, zones } = loadAreaTree();
  const { region, country } = zoneOf(zones[place]);
  const names = [places[place] < 0 ? '' : placeName(places[place]), region, country];
  return { area, place: [...new Set(names)].filter(Boolean).join(', '), postShare: +postShare.toFixed(2) };
}
