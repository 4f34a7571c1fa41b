import { namesOwnValue } from '../table/names.ts';
import { isObject, type JsonObject } from './values.ts';

/** The keys under which databases, pages of results and browser extensions keep the records themselves. */
const WRAPPERS = [
  // Elasticsearch and CouchDB
  ...['_source', 'hits', 'doc', 'rows'],
  // Twitter's search APIs and Mastodon's
  ...['statuses', 'results', 'tweets', 'accounts', 'ancestors', 'descendants'],
  // Bluesky's AppView
  ...['feed', 'posts', 'thread', 'profiles', 'actors', 'records'],
  // Zeeschuimer, Pushshift and Reddit's listings
  ...['data', 'children', 'tweet'],
];

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The records inside a line that is only their wrapping, or nothing if it is a record itself. */
export function unwrap(line: JsonObject): JsonObject[] | undefined {
  if (!WRAPPERS.some((key) => isNested(line[key]))) return undefined;
  if (Object.keys(line).some((key) => !WRAPPERS.includes(key) && namesOwnValue(key))) return undefined;
  return WRAPPERS.flatMap((key) => line[key]).filter(isObject);
}
