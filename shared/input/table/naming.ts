import { UserError } from '../../errors.ts';
import { COLLECTORS, type Collector } from '../collectors.ts';
import type { FileFormat } from '../piece.ts';
import type { InputKind } from '../records.ts';
import type { ReadOptions, Source } from '../source.ts';
import { describeFields, listNames, unknownColumns } from './describe.ts';
import type { RowRules } from './layout.ts';
import { type Columns, fieldsOf, isRowNumber, isTies, nameColumns, simplify, suffices, WANTED } from './names.ts';
import { type Field, TIE_LISTS } from './vocabulary.ts';

type File = Pick<Source, 'name' | 'kind'>;
/** The cells of a table's first rows. */
type Rows = readonly (readonly string[])[];

export interface Naming {
  readonly columns: Columns;
  readonly layers?: readonly string[];
  readonly rules?: RowRules;
  /** A known layout's name. */
  readonly name?: string;
  readonly warnings?: readonly string[];
}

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

export const collectorOf = ({ rules }: Pick<FileFormat, 'rules'>): Collector | undefined =>
  COLLECTORS[rules?.collector ?? -1];

/** The position in `COLLECTORS` of the tool that writes these columns, or -1. */
function findCollector(header: readonly string[]): number {
  const names = new Set(header.map(simplify));
  return COLLECTORS.findIndex(({ signs }) =>
    signs.some((sign) => sign.split(' ').every((name) => names.has(simplify(name)))),
  );
}

function withCollector(header: readonly string[], found: Columns, kind: InputKind): Naming {
  const collector = findCollector(header);
  if (collector < 0) return { columns: found };
  const { name, fields } = COLLECTORS[collector];
  const [columns, simple] = [{ ...found }, header.map(simplify)];
  for (const field of fieldsOf(kind)) {
    const column = fields[field]
      ?.split(' ')
      .map((path) => simple.indexOf(simplify(path)))
      .find((at) => at >= 0);
    if (fields[field] === '') delete columns[field];
    else if (column !== undefined) columns[field] = column;
  }
  return { columns, name, rules: { collector } };
}

/** Where one handle has several ids, those are the posts' keys, whatever their column is called. */
function preferHandle(header: readonly string[], columns: Columns, rows: Rows): Columns {
  const { user_id: key = -1, screen_name: handle = -1 } = columns;
  if (handle < 0 || !/^[ud]id$/.test(simplify(header[key] ?? ''))) return columns;
  const distinct = (column: number): number => new Set(rows.map((cells) => cells[column])).size;
  const isKey = distinct(key) === rows.length && distinct(handle) < rows.length && rows.every((cells) => cells[handle]);
  return isKey ? { post_id: key, ...columns, user_id: handle } : columns;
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
    return { columns: { source: user, target: user, [listed]: column }, rules: { listed } };
  }
  const { source = -1, target = -1 } = columns;
  return { columns, rules: holdsLists(rows, target, source) ? { listed: 'target' } : undefined };
}

function byOwnNames(header: readonly string[], rows: Rows, kind: InputKind): Naming & { contested?: Field } {
  const { columns, contested } = nameColumns(header, kind);
  if (isTies(kind)) return { ...withLists(header, columns, rows), contested };
  if (kind !== 'posts' && kind !== 'profiles') return { columns, contested };
  const naming = withCollector(header, kind === 'posts' ? preferHandle(header, columns, rows) : columns, kind);
  return {
    ...naming,
    contested: contested && collectorOf(naming)?.fields[contested] === undefined ? contested : undefined,
  };
}

function doubtsOnPosts(header: readonly string[], { columns, rules }: Naming): string[] {
  const doubts: string[] = [];
  const user = header[columns.user_id ?? -1] ?? '';
  if (/^id(str)?$/.test(simplify(user))) {
    doubts.push(
      `there is no user_id, so ${user} is taken for the user; if it is the post's, each post has become a user`,
    );
  }
  const unread = header.filter((name) => /coord|(^|[^a-z])(geo|gps|lat|latitude|lng|longitude)$/i.test(name));
  if (!rules && !suffices({ ...columns, user_id: 0 }, 'seeds') && unread.length > 0) {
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

/** Settles a table's columns from its own names and `--columns`. One flag serves many files, so a full header wins. */
export function nameTable(
  header: readonly string[] | undefined,
  width: number,
  rows: Rows,
  { name, kind }: File,
  options: ReadOptions,
): Naming | undefined {
  const names = options.columns?.[kind];
  const given = names && givenColumns(names, kind);
  const { contested, ...own } = byOwnNames(header ?? [], rows, kind);
  const { columns } = own;
  const bare = kind === 'posts' && !names && areBarePosts(columns, header ?? []);
  if (!(bare || suffices(columns, kind)) || contested) {
    if (names && names.length !== width) {
      throw new UserError(`${name} has ${width} columns, but --columns ${kind}= names ${names.length}.`);
    }
    return given;
  }
  if (!given || names.length !== width)
    return { ...own, warnings: kind === 'posts' ? doubtsOnPosts(header ?? [], own) : [] };
  const agrees = Object.entries(columns).every(
    ([field, column]) => (given.columns[field as Field] ?? column) === column,
  );
  return agrees ? given : { ...own, warnings: ['its header was used, though --columns gives another order'] };
}

/** The layer that each column of an identities table stands for; empty for a column that only numbers the people. */
export function layersOf(names: readonly string[]): string[] {
  return names.map((name) =>
    /^(person|person_id|id|-|_)$/i.test(name) || (name !== 'X' && isRowNumber(name)) ? '' : name,
  );
}

/** Names the columns of JSON or Parquet. There are no `keys` for identities with one column a layer. */
export function nameKeys(
  names: readonly string[],
  rows: Rows,
  file: File,
  options: ReadOptions,
): Pick<FileFormat, 'keys' | 'rules' | 'warnings'> & { description: string } {
  const naming = nameTable(names, names.length, rows, file, options);
  if (file.kind === 'identities' && (!naming || naming.layers)) {
    return { description: describeFields({ columns: {}, layers: layersOf(names) }) };
  }
  if (!naming) throw unknownColumns(file, `the columns ${listNames(names)}`, names);
  const keys = Object.fromEntries(Object.entries(naming.columns).map(([field, column]) => [field, names[column]]));
  const description = `${naming.name ? `${naming.name}, ` : ''}${describeFields(naming, names)}`;
  return { keys, description, rules: naming.rules, warnings: naming.warnings };
}
