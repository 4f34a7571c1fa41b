import { INPUT_KINDS, type InputKind } from '../records.ts';
import { type Field, VOCABULARY } from './vocabulary.ts';

export type Columns = Partial<Record<Field, number>>;

export const WANTED: Record<InputKind, string> = {
  posts: "posts: user_id with text or with lat and lon, or a platform's or a collector's own format",
  edges: 'ties: source and target',
  follows: 'follows: source and target',
  seeds: 'seeds: user_id, lat and lon',
  truth: 'true homes: user_id, lat and lon',
  profiles: 'profiles: user_id with location, description or time_zone',
  exclude: 'a list of user_id',
  identities: 'identities: one column a layer, or person, layer and user_id',
};

/** Two columns with an equal claim to one of these make a table ambiguous. Of any other field, the first is taken. */
const ESSENTIAL: readonly Field[] = ['user_id', 'lat', 'lon', 'text', 'source', 'target', 'person'];
const POINT_CELLS = ['lat_lon', 'lon_lat', 'point'] as const;

export const fieldsOf = (kind: InputKind): Field[] => Object.keys(VOCABULARY[kind]) as Field[];
export const isTies = (kind: InputKind): boolean => kind === 'edges' || kind === 'follows';

/** A column's name without case, punctuation or a unit in brackets. */
export const simplify = (name: string): string =>
  name
    .slice(0, 100)
    .toLowerCase()
    .replace(/\(.*|[^\p{L}\p{N}]/gsu, '');

/** Whether a name says only that it is an id, and not whose. */
export const isBareId = (name = ''): boolean => /^id(str)?$/.test(simplify(name));

/** What pandas and R call the row numbers that they add. R's `X` is one only in the first column. */
export const isRowNumber = (name: string): boolean =>
  /^(|X|Unnamed: \d+(\.\d+)?|\.{3}\d+|index|row\.?names)$/.test(name);

type Claim = readonly [field: Field, rank: number];

function claimsByName(kind: InputKind): Map<string, Claim[]> {
  const claims = new Map<string, Claim[]>();
  for (const [field, ranks] of Object.entries(VOCABULARY[kind]) as [Field, string[]][]) {
    [...ranks, simplify(field)].forEach((names, rank) => {
      for (const name of names.split(' ')) claims.set(name, [...(claims.get(name) ?? []), [field, rank]]);
    });
  }
  return claims;
}

const CLAIMS = new Map(INPUT_KINDS.map((kind) => [kind, claimsByName(kind)]));

export interface NamedColumns {
  readonly columns: Columns;
  /** A field that two columns have an equal claim to. */
  readonly contested?: Field;
}

function bestClaims(simple: readonly string[], kind: InputKind): { columns: Columns; tied: Set<Field> } {
  const [columns, ranks]: [Columns, Columns] = [{}, {}];
  const tied = new Set<Field>();
  simple.forEach((name, column) => {
    for (const [field, rank] of CLAIMS.get(kind)?.get(name) ?? []) {
      if (rank === ranks[field]) tied.add(field);
      if (rank >= (ranks[field] ?? Number.POSITIVE_INFINITY)) continue;
      [columns[field], ranks[field]] = [column, rank];
      tied.delete(field);
    }
  });
  return { columns, tied };
}

/** Finds a kind's fields among column names, whatever their case, spacing and order. */
export function nameColumns(names: readonly string[], kind: InputKind): NamedColumns {
  const simple = names.map(simplify);
  if (names[0] === 'X' && (!simple.includes('y') || simple.lastIndexOf('x') > 0)) simple[0] = '';
  const { columns, tied } = bestClaims(simple, kind);
  if (kind !== 'posts' && isBareId(simple[columns.user_id ?? -1])) {
    // In a table of posts, `id` is the post's.
    const posts = bestClaims(simple, 'posts').columns;
    if (posts.text !== undefined) columns.user_id = posts.user_id;
  }
  // twarc-csv gives the same id as `author_id` and `author.id`.
  if (names.some((name) => /^author\.id$/i.test(name))) tied.delete('user_id');
  if (columns.post_id === columns.user_id) delete columns.post_id;
  if (isTies(kind) && columns.user_id !== undefined) {
    // Beside `friend_id` the user is the source, and beside `follower_id` the target.
    if (columns.source === undefined) columns.source = columns.user_id;
    else columns.target ??= columns.user_id;
    delete columns.user_id;
  }
  return { columns, contested: ESSENTIAL.find((field) => tied.has(field) && (field !== 'source' || isTies(kind))) };
}

/** Whether these columns are enough for a kind of input. */
export function suffices(columns: Columns, kind: InputKind): boolean {
  const has = (field: Field): boolean => columns[field] !== undefined;
  if (isTies(kind)) return has('source') && has('target');
  if (!has('user_id') || has('lat') !== has('lon')) return false;
  const hasPoint = has('lat') || POINT_CELLS.some(has);
  if (kind === 'posts') return has('text') || has('headline') || hasPoint;
  if (kind === 'profiles') return has('location') || has('bio') || has('time_zone');
  if (kind === 'identities') return has('person') && has('layer');
  return kind === 'exclude' || hasPoint;
}

/** Whether a record with this key says something itself: who its user is, or what they wrote. */
export function namesOwnValue(key: string): boolean {
  const name = simplify(key);
  const claims = [...(CLAIMS.get('posts')?.get(name) ?? []), ...(CLAIMS.get('edges')?.get(name) ?? [])];
  return !isBareId(name) && name !== 'to' && claims.some(([field]) => ['user_id', 'text', 'target'].includes(field));
}
