import { UserError } from '../../errors.ts';
import type { InputKind } from '../records.ts';
import type { Source } from '../source.ts';
import type { TableStart } from './header.ts';
import type { Layout } from './layout.ts';
import { nameColumns, suffices, WANTED } from './names.ts';
import { isNumber, mostly } from './sample.ts';

const SEPARATED: Record<string, string> = {
  ',': 'CSV',
  '\t': 'TSV',
  ';': 'semicolon-separated',
  '|': 'bar-separated',
  ' ': 'space-separated',
};

const EXAMPLE_COLUMNS: Record<InputKind, string> = {
  posts: 'user_id,lat,lon,text',
  edges: 'source,target,weight',
  follows: 'source,target',
  seeds: 'user_id,lat,lon',
  truth: 'user_id,lat,lon',
  profiles: 'user_id,location,time_zone',
  exclude: 'user_id,-',
  identities: 'twitter,foursquare',
};

/** Names from a user's file, cut short and without control characters. */
export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, 20).map((name) => name.slice(0, 30).replace(/\p{Cc}/gu, '?') || '(unnamed)');
  return `${shown.join(', ')}${names.length > shown.length ? ', ...' : ''}`;
}

/** Says what a table's columns are, without quoting its data. */
export function describeColumns({ header, body, width }: TableStart): string {
  if (header) return `the columns ${listNames(header.cells)}`;
  const types = Array.from({ length: width }, (_, column) =>
    mostly(body, ({ cells }) => isNumber(cells[column] ?? '')) ? 'number' : 'text',
  );
  return `no header and ${width} column${width === 1 ? '' : 's'} (${listNames(types)})`;
}

/** The kind of input that these column names would serve, if any. */
export function suitedKind(header: readonly string[]): InputKind | undefined {
  const kinds = ['seeds', 'posts', 'edges', 'profiles'] as const;
  return kinds.find((kind) => suffices(nameColumns(header, kind).columns, kind));
}

export function unknownColumns(
  { name, kind }: Pick<Source, 'name' | 'kind'>,
  found: string,
  header: readonly string[] = [],
  line = 1,
): UserError {
  const { contested } = nameColumns(header, kind);
  const other = suitedKind(header);
  const remark = contested ? `, of which two could be ${contested}` : other ? `, which would suit --${other}` : '';
  const ownUsers = kind === 'posts' ? ', and no user_id if each row is a user of its own' : '';
  return new UserError(
    `${name}, line ${line}: found ${found}${remark}; expected ${WANTED[kind]}. Name the columns in order, as in --columns ${kind}=${EXAMPLE_COLUMNS[kind]} (- for one to leave out${ownUsers}).`,
  );
}

/** The fields in column order, each with the file's own name for it where that differs. */
export function describeFields({ columns, layers, names }: Layout): string {
  if (layers) return `layers ${listNames(layers.filter((layer) => layer !== ''))}`;
  const fields = Object.entries(columns)
    .sort(([, a], [, b]) => a - b)
    .map(([field, column]) => (names && names[column] !== field ? `${listNames([names[column]])} as ${field}` : field));
  const ownUsers = columns.user_id === undefined && columns.source === undefined;
  const read = Object.values(columns);
  const unread = (names ?? []).filter((name, column) => name !== '' && !read.includes(column));
  return `${fields.join(', ')}${ownUsers ? '; each row a user' : ''}${unread.length > 0 ? `; not read: ${listNames(unread)}` : ''}`;
}

export function describeTable({ separator, header, titles }: TableStart): string {
  const skipped = titles.length > 0 ? `, ${titles.length} title row${titles.length === 1 ? '' : 's'} skipped` : '';
  return `${SEPARATED[separator]}, ${header ? `header on line ${header.line}` : 'no header'}${skipped}`;
}
