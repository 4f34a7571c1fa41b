import { UserError } from '../../errors.ts';
import { COLLECTORS } from '../collectors.ts';
import { withContents } from '../contents/posts.ts';
import type { InputKind } from '../records.ts';
import type { ReadOptions, Source } from '../source.ts';
import { addressIn, isDid } from '../values/addresses.ts';
import { listNames } from './describe.ts';
import type { Naming, Rows } from './layout.ts';
import {
  type Columns,
  fieldsOf,
  isBareId,
  isRowNumber,
  isTies,
  nameColumns,
  simplify,
  suffices,
  WANTED,
} from './names.ts';
import { type Field, TIE_LISTS } from './vocabulary.ts';

/** Reads `--columns`. Without a `user_id` among posts or seeds, each row is a user of its own. */
function givenColumns(names: readonly string[], kind: InputKind): Naming {
  const { columns, contested } = nameColumns(names, kind);
  if (kind === 'identities' && !suffices(columns, kind)) return { columns: {}, layers: layersOf(names) };
  const flag = `--columns ${kind}=${names.join(',')}`;
  const unknown = names.find((name, column) => !/^[-_]?$/.test(name) && !Object.values(columns).includes(column));
  if (contested) throw new UserError(`${flag} names ${contested} twice.`);
  if (unknown !== undefined) {
    throw new UserError(
      `${flag}: "${unknown}" is not one of ${fieldsOf(kind).join(', ')}; write - to leave a column out.`,
    );
  }
  const rowsMayBeUsers = kind === 'posts' || kind === 'seeds' || kind === 'truth';
  if (!suffices(rowsMayBeUsers ? { user_id: 0, ...columns } : columns, kind)) {
    throw new UserError(`${flag} is not enough; expected ${WANTED[kind]}.`);
  }
  return { columns };
}

function withCollector(header: readonly string[], found: Columns, kind: InputKind): Naming {
  const [columns, simple] = [{ ...found }, header.map(simplify)];
  const collector = COLLECTORS.findIndex(({ signs }) =>
    signs.some((sign) => sign.split(' ').every((name) => simple.includes(simplify(name)))),
  );
  if (collector < 0) return { columns };
  const { name, fields } = COLLECTORS[collector];
  for (const field of fieldsOf(kind)) {
    const column = fields[field]
      ?.split(' ')
      .map((path) => simple.indexOf(simplify(path)))
      .find((at) => at >= 0);
    if (fields[field] === '') delete columns[field];
    else if (column !== undefined) columns[field] = column;
  }
  return { columns, name, collector };
}

/**
 * Whether a column's cells list users, unlike those of the `other` end. Under a name that does not promise a list, one
 * odd cell is not enough, and spaces part only numbers.
 */
export function holdsLists(rows: Rows, column: number, other: number, isSoNamed = false): boolean {
  const isList = (cell = ''): boolean =>
    /^(\[.*\]|c\(.*\))$|[,;|]/s.test(cell)
      ? !/^\d,\d+e/i.test(cell)
      : (isSoNamed ? /\S \S/ : /^\d+( \d+)+$/).test(cell);
  // A count may have commas too.
  const areCounts = isSoNamed && rows.every((cells) => /^(\d{1,3}(,\d{3})*)?$/.test(cells[column] ?? ''));
  const lists = rows.filter((cells) => isList(cells[column])).length;
  return lists > (isSoNamed ? 0 : rows.length / 10) && !areCounts && !rows.some((cells) => isList(cells[other]));
}

/** A table with a row for each user, and their friends or followers in one cell. */
function withLists(header: readonly string[], columns: Columns, rows: Rows): Naming {
  const user = nameColumns(header, 'exclude').columns.user_id ?? columns.source ?? -1;
  for (const listed of ['target', 'source'] as const) {
    const names = TIE_LISTS[listed].split(' ');
    const column = header.findIndex((name, at) => names.includes(simplify(name)) && holdsLists(rows, at, user, true));
    if (column < 0 || user < 0) continue;
    return { columns: { source: user, target: user, [listed]: column }, listed };
  }
  const { source = -1, target = -1 } = columns;
  return { columns, listed: holdsLists(rows, target, source) ? 'target' : undefined };
}

function byOwnNames(header: readonly string[], rows: Rows, kind: InputKind): Naming & { contested?: Field } {
  const { columns, contested } = nameColumns(header, kind);
  if (isTies(kind)) return { ...withLists(header, columns, rows), contested };
  if (kind !== 'posts' && kind !== 'profiles') return { columns, contested };
  const naming = withCollector(header, columns, kind);
  return {
    ...naming,
    contested: contested && COLLECTORS[naming.collector ?? -1]?.fields[contested] ? undefined : contested,
  };
}

/** Profiles that are taken from a table of posts must have the same users as its posts. */
function byContents(header: readonly string[], rows: Rows, kind: InputKind, own: Naming): Naming {
  if (kind !== 'profiles') return kind === 'posts' ? withContents(header, rows, own) : own;
  const {
    user_id: user,
    screen_name,
    post_url,
  } = withContents(header, rows, byOwnNames(header, rows, 'posts')).columns;
  const cells = rows.map((cells) => cells[user ?? -1] ?? '');
  const isKey = isBareId(header[own.columns.user_id ?? -1]) && new Set(cells).size < cells.length;
  const isBetter = own.columns.user_id === undefined || isKey || isDid(addressIn(cells[0] ?? '')?.author ?? cells[0]);
  const found = Object.entries({ user_id: user, screen_name, post_url }).filter(([, at]) => at !== undefined);
  return isBetter ? { ...own, columns: { ...own.columns, ...Object.fromEntries(found) } } : own;
}

function doubtsOnPosts(header: readonly string[], { columns, collector, warnings = [] }: Naming): string[] {
  const doubts = [...warnings];
  const user = header[columns.user_id ?? -1] ?? '';
  if (isBareId(user)) {
    doubts.push(
      `there is no user_id, so ${user} is taken for the user; if it is the post's, each post has become a user`,
    );
  }
  const unread = header.filter((name) => /coord|(^|[^a-z])(geo|gps|lat|latitude|lng|longitude)$/i.test(name));
  if (collector === undefined && !suffices({ ...columns, user_id: 0 }, 'seeds') && unread.length > 0) {
    doubts.push(
      `no location is read from ${listNames(unread)}; name points lat and lon, or lat_lon if they fill one cell`,
    );
  }
  return doubts;
}

/** Posts with neither text nor place are still posts, provided that no other column suggests a table of users. */
function areBarePosts(columns: Columns, header: readonly string[]): boolean {
  const width = header.filter((name) => !isRowNumber(name)).length;
  const { user_id, post_id, created_at, screen_name } = columns;
  const read = new Set([user_id, post_id, created_at, screen_name].filter((column) => column !== undefined));
  return user_id !== undefined && user_id !== screen_name && width > 1 && read.size === width;
}

/** Settles a table's columns from its names, its values and `--columns`. One flag serves many files, so a full header wins. */
export function nameTable(
  header: readonly string[] | undefined,
  width: number,
  rows: Rows,
  { name, kind }: Pick<Source, 'name' | 'kind'>,
  options: ReadOptions,
): Naming | undefined {
  const [names, headings] = [options.columns?.[kind], header ?? Array<string>(width).fill('')];
  const given = names && givenColumns(names, kind);
  const { contested, ...own } = byOwnNames(headings, rows, kind);
  const isWhole = suffices(own.columns, kind) && !contested;
  const fits = names?.length === width;
  const agrees = Object.entries(own.columns).every(([field, at]) => (given?.columns[field as Field] ?? at) === at);
  if (fits && (!isWhole || agrees)) return given;
  const found = byContents(headings, rows, kind, own);
  const isSettled = !contested || found.columns[contested] !== own.columns[contested];
  if (
    !(suffices(found.columns, kind) && isSettled) &&
    !(kind === 'posts' && !names && areBarePosts(found.columns, headings))
  ) {
    if (names) throw new UserError(`${name} has ${width} columns, but --columns ${kind}= names ${names.length}.`);
    return undefined;
  }
  if (fits) return { ...found, warnings: ['its header was used, though --columns gives another order'] };
  return { ...found, warnings: kind === 'posts' ? doubtsOnPosts(headings, found) : [] };
}

/** The layer that each column of an identities table stands for; empty for a column that only numbers the people. */
export function layersOf(names: readonly string[]): string[] {
  return names.map((name) =>
    /^(person|person_id|id|-|_)$/i.test(name) || (name !== 'X' && isRowNumber(name)) ? '' : name,
  );
}
