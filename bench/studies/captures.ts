import { resolveProfile } from '../../shared/places/resolve-profile.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { readRows } from './datasets.ts';
import type { Home } from './run.ts';

// Real captures of Twitter's v1.1 tweets, with some fields blanked.

export interface Account {
  readonly id_str: string;
  readonly location: string | null;
  readonly description: string | null;
}

export interface Tweet {
  readonly user: Account;
  readonly coordinates: { readonly coordinates: number[] } | null;
  readonly place: {
    readonly full_name: string;
    readonly place_type: string;
    readonly bounding_box: { readonly coordinates: number[][][] } | null;
  } | null;
}

export const readTweets = (path: string): Tweet[] => readRows(path).map((cells) => JSON.parse(cells.join('\t')));

export function byAuthor(tweets: readonly Tweet[]): Map<string, Tweet[]> {
  const authors = new Map<string, Tweet[]>();
  for (const tweet of tweets) if (!authors.get(tweet.user.id_str)?.push(tweet)) authors.set(tweet.user.id_str, [tweet]);
  return authors;
}

export const PLACES = ['place', 'coordinates'];

/** The tweets' lines, with some fields blanked wherever they stand, and some more in each account. */
export function blanked(
  tweets: readonly Tweet[],
  fields: readonly string[],
  fieldsOf: (id: string) => readonly string[] = () => [],
): string {
  const blank = (key: string, value: Account | null): unknown => {
    if (fields.includes(key) && !Array.isArray(value)) return null;
    if (key !== 'user' || !value) return value;
    return { ...value, ...Object.fromEntries(fieldsOf(value.id_str).map((field) => [field, null])) };
  };
  return tweets.map((tweet) => `${JSON.stringify(tweet, blank)}\n`).join('');
}

/** The centre of an author's first city tag, if they have one. */
export function taggedHome(tweets: readonly Tweet[]): Home[] {
  const corners = tweets.find(({ place }) => place?.place_type === 'city')?.place?.bounding_box?.coordinates[0];
  const centreOf = (axis: number): string => `${mean((corners ?? []).map((corner) => corner[axis]))}`;
  return corners ? [[tweets[0].user.id_str, centreOf(1), centreOf(0)]] : [];
}

export function postedHome(tweets: readonly Tweet[]): Home[] {
  const [lon, lat] = tweets.find(({ coordinates }) => coordinates)?.coordinates?.coordinates ?? [];
  return lat === undefined ? taggedHome(tweets) : [[tweets[0].user.id_str, `${lat}`, `${lon}`]];
}

/** The town that a profile names, or with `orArea` whatever place it does. */
export function profileHome({ id_str, location }: Account, orArea = false): Home[] {
  const place = resolveProfile(location ?? '');
  return place && (orArea || place.level === 'town') ? [[id_str, `${place.lat}`, `${place.lon}`]] : [];
}
