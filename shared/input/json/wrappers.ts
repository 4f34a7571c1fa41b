import { namesOwnValue } from '../table/names.ts';
import { parseJson } from './parse.ts';
import { isObject, type JsonObject, objectOf } from './values.ts';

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

const MAY_BE_PAGE = new RegExp(String.raw`"(${WRAPPERS.join('|')})"\s*:\s*\[|"thread"`);

function holdsList(line: JsonObject): boolean {
  return (
    unwrap(line) !== undefined &&
    WRAPPERS.some(
      (key) => Array.isArray(line[key]) || (key in line && (key === 'thread' || holdsList(objectOf(line[key])))),
    )
  );
}

/** Whether a sound line is a page of results, which has no one author. */
export const isPage = (line: Buffer): boolean =>
  MAY_BE_PAGE.test(line.toString('latin1')) && holdsList(objectOf(parseJson(line.toString().trim())));
