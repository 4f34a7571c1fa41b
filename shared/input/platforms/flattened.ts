import { BadRecord, type Skips } from '../bad-record.ts';
import { parseJson, quoteLongNumbers } from '../json/parse.ts';
import { pythonToJson } from '../json/python.ts';
import type { JsonObject } from '../json/values.ts';
import type { Piece } from '../piece.ts';
import type { InputKind, RecordSink } from '../records.ts';
import { type Row, TextRow } from '../table/cells.ts';
import type { Layout, Rows } from '../table/layout.ts';
import { type Columns, simplify } from '../table/names.ts';
import { postSink } from '../table/read-row.ts';
import type { Field } from '../table/vocabulary.ts';
import type { Tally } from '../tally.ts';
import { checkId, spareId } from '../values/ids.ts';
import { repostedIn } from '../values/mentions.ts';
import { isMissing, isNull, isTrue } from '../values/numbers.ts';
import { readTime } from '../values/time.ts';
import { Findings } from './findings.ts';
import { type Platform, platformOf, serves, TWARC_CSV } from './shapes.ts';

// A platform's record that was spread over columns, such as `record.text`, is put together again for its own reader.

const NESTED = /^([[{]|[A-Z]\w*\([[{])/;
const FREE_TEXT = /(text|content|body|note|description|name|location)$/;
const OWN_TIME = /^(post)?(commit)?(record)?createdat$|^(postedtime|timeus)$/;
const AUTHOR_ID = /^((user|author|account|actor)id(str)?|.*did)$/;

const keysOf = (name: string): string[] =>
  name
    .replace(/^(reblog[ _])?account[ _]/i, '$1.account.')
    .split(/[./[]|(?<=[a-z])__/)
    .map(simplify)
    .filter(Boolean);

/** An empty list says that there is none of something. */
const isFilled = (cell: string): boolean => cell === '[]' || !isMissing(cell);

/** A cell as the value that it was made from. */
function valueIn(cell: string, path: string, { dateOrder }: Layout, skips: Skips): unknown {
  if (FREE_TEXT.test(path) && !/^\{['"]/.test(cell)) return isNull(cell) ? null : cell;
  if (NESTED.test(cell)) return parseJson(quoteLongNumbers(/^[[{\s]*["\d-]/.test(cell) ? cell : pythonToJson(cell)));
  if (isMissing(cell)) return null;
  if (/id(str)?$/.test(path))
    return AUTHOR_ID.test(path) ? checkId(cell, 'user_id') : (spareId(cell, 'an id', skips) ?? null);
  if (dateOrder && /(created|edited)at$/.test(path)) return readTime(cell, skips, dateOrder) ?? null;
  return /^(true|false)$/i.test(cell) ? cell.length === 4 : cell;
}

/** Gives each row as a record, valid until the next. A cell is parsed only if it is asked for, whatever its key's case. */
function recordViewer(layout: Layout): (row: Row, skips: Skips) => JsonObject {
  const keys = (layout.names ?? []).map(keysOf);
  const paths = keys.map((path) => path.join(''));
  let current: { row: Row; skips: Skips; values: unknown[] };

  function getterOf(path: string): (() => unknown) | undefined {
    const column = paths.indexOf(path);
    const below = keys.flatMap((own, at) => (own.some((_, end) => own.slice(0, end).join('') === path) ? [at] : []));
    const branch = below.length > 0 ? viewOf(path) : undefined;
    if (!branch && column < 0) return undefined;
    return () => {
      const { row, skips, values } = current;
      if (branch && below.some((at) => isFilled(row.text(at)))) {
        const items: unknown[] = [];
        for (let at = 0; at in branch; at++) if (branch[at] !== null) items.push(branch[at]);
        return 0 in branch ? items : branch;
      }
      if (column < 0) return null;
      if (values[column] === undefined) values[column] = valueIn(row.text(column), path, layout, skips);
      return values[column];
    };
  }

  function viewOf(prefix: string): JsonObject {
    const getters = new Map<string | symbol, (() => unknown) | undefined>();
    const find = (key: string | symbol): (() => unknown) | undefined => {
      if (!getters.has(key)) getters.set(key, getterOf(prefix + simplify(String(key))));
      return getters.get(key);
    };
    return new Proxy({}, { get: (_, key) => find(key)?.(), has: (_, key) => find(key) !== undefined });
  }

  const record = viewOf('');
  return (row, skips) => {
    current = { row, skips, values: [] };
    return record;
  };
}

/** Reads a row into the findings, and says whose record it is. */
function flattenedReader(layout: Layout): (row: Row, findings: Findings) => Platform {
  const view = recordViewer(layout);
  return (row, findings) => {
    const record = view(row, findings);
    const platform = TWARC_CSV.matches(record) ? TWARC_CSV : platformOf(record);
    if (!platform) throw new BadRecord('the row has no author');
    findings.take(record, platform.read);
    return platform;
  };
}

export function flattenedRowReader(
  { kind }: Piece,
  layout: Layout,
  sink: RecordSink,
  tally: Tally,
): (row: Row) => boolean {
  const [read, out] = [flattenedReader(layout), postSink(sink, tally)];
  return (row) => {
    const findings = new Findings();
    read(row, findings);
    return findings.deliver(kind, sink, out);
  };
}

/** For each field of a plain table, whether a platform's reader has found such a thing. */
const FINDS: Partial<Record<Field, (findings: Findings) => boolean>> = {
  text: ({ posts }) => posts.some(({ text, kind }) => text ?? kind === 'repost'),
  screen_name: ({ posts, profiles }) =>
    [...posts, ...profiles.map(({ profile }) => profile)].some((one) => one.screenName),
  place_name: ({ posts }) => posts.some(({ box, tag }) => box ?? tag),
  location: ({ profiles }) => profiles.some(({ profile }) => profile.location),
  bio: ({ profiles }) => profiles.some(({ profile }) => profile.bio),
};

/**
 * The platform whose flattened records these rows are. A table that has only borrowed some of its names stays a plain
 * one, which shows in that the platform's reader would miss what the plain `columns` hold.
 */
export function flattenedPlatform(
  names: readonly string[],
  rows: Rows,
  columns: Columns,
  kind: InputKind,
): Platform | undefined {
  const isSpread = names.some(
    (name, at) => keysOf(name).length > 1 || name === 'acct' || rows[0]?.[at]?.startsWith('{'),
  );
  const hasOtherTime = columns.created_at !== undefined && !names.some((name) => OWN_TIME.test(simplify(name)));
  if (!isSpread || columns.lat !== undefined || hasOtherTime) return undefined;
  const [read, findings] = [flattenedReader({ columns, names }), new Findings()];
  const platforms = rows.flatMap((texts) => {
    try {
      return read(Object.assign(new TextRow(), { texts }), findings);
    } catch (error) {
      if (error instanceof BadRecord) return [];
      throw error;
    }
  });
  const [platform] = platforms;
  if (platforms.length <= rows.length / 2 || !serves(platform, kind) || platform.name.startsWith('Reddit'))
    return undefined;
  const isUsed = (column = -1): boolean => rows.some((cells) => !isMissing(cells[column] ?? ''));
  const missesField = Object.entries(FINDS).some(
    ([field, finds]) => isUsed(columns[field as Field]) && !finds(findings),
  );
  const missesReposts =
    !findings.posts.some(({ kind }) => kind === 'repost') &&
    (rows.some((cells) => isTrue(cells[columns.is_repost ?? -1])) ||
      findings.posts.some(({ text = '' }) => repostedIn(text)));
  return platform !== TWARC_CSV && (missesField || missesReposts) ? undefined : platform;
}
