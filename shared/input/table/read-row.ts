import { BadRecord } from '../bad-record.ts';
import type { Piece } from '../piece.ts';
import { type Account, HOME_KINDS, type HomeOrigin, type RecordSink } from '../records.ts';
import type { Tally } from '../tally.ts';
import { isLocation, NO_LOCATION } from '../values/coordinates.ts';
import { checkId, checkIdCell } from '../values/ids.ts';
import { isMissing, numberIn, optionalIn } from '../values/numbers.ts';
import { Cells, type Row } from './cells.ts';
import type { TableLayout } from './layout.ts';
import { collectorOf } from './naming.ts';
import { pointInCells } from './post-fields.ts';
import { type PostReader, type PostSink, postReader, profileReader } from './read-post.ts';

/** Gives the sink what a row holds, and says whether it held anything. */
export type RowReader = (cells: Cells, line: number) => boolean;
export type Layout = Pick<TableLayout, 'columns'> & Partial<TableLayout>;
type UserOf = (row: Row, line: number) => string;

const GUESSED_HOMES = 'estimated homes, which are no seeds';

/** Where each row is a user of its own, ids begin with this. */
export const nameInRowIds = (file: string): string => file.replace(/^.*[/\\]/s, '');

/** In this product's own CSV, an apostrophe keeps an id from being a spreadsheet formula. */
export const unguarded = (id: string): string => id.replace(/^'(?='*[=+\-@])/, '');

export function userReader(file: string, column: number | undefined): UserOf {
  const fileName = nameInRowIds(file);
  if (column === undefined) return (_, line) => checkId(`${fileName}:${line}`, 'user_id');
  return (row) => {
    if (!(row instanceof Cells)) return checkId(row.text(column), 'user_id');
    checkIdCell(row, column, 'user_id');
    return row.text(column);
  };
}

function tieReader(directed: boolean, { columns, separator }: Layout, sink: RecordSink): RowReader {
  const { source = 0, target = 1, weight: weightColumn } = columns;
  return (cells) => {
    checkIdCell(cells, source, 'source');
    checkIdCell(cells, target, 'target');
    const weight = weightColumn === undefined ? 1 : (numberIn(cells, weightColumn, 'weight') ?? 1);
    if (weight < 0) throw new BadRecord(`weight is ${weight}, expected 0 or more`);
    if (separator === ',' && cells.decoded && /^[1-9]\d{0,2},\d{3}$/.test(cells.text(weightColumn))) {
      throw new BadRecord(
        `weight is ${cells.text(weightColumn)}, whose comma may mark decimals or thousands; write it without`,
      );
    }
    const { bytes, starts, ends } = cells;
    sink.tie(directed, bytes, starts[source], ends[source], starts[target], ends[target], weight);
    return true;
  };
}

export function sendTie(sink: RecordSink, directed: boolean, source: string, target: string): void {
  const bytes = Buffer.from(source + target);
  const middle = Buffer.byteLength(source);
  sink.tie(directed, bytes, 0, middle, middle, bytes.length, 1);
}

/** Spaces part the users of a list only if nothing else does. */
function usersIn(list: string): string[] {
  const inner = list.replace(/^c?[[({](.*)[\])}]$/s, '$1');
  const items = inner.split(/[,;|]/.test(inner) ? /[,;|]/ : ' ');
  return items.map((item) => item.trim().replace(/^u?(['"])(.*)\1$/, '$2')).filter((item) => !isMissing(item));
}

function tieListReader(
  directed: boolean,
  listed: 'source' | 'target',
  { columns }: Layout,
  sink: RecordSink,
  tally: Tally,
): RowReader {
  const own = listed === 'source' ? 'target' : 'source';
  return (cells) => {
    const user = checkId(cells.text(columns[own]), own);
    const others = usersIn(cells.text(columns[listed])).map((id) => checkId(id, listed));
    for (const other of others) {
      if (listed === 'target') sendTie(sink, directed, user, other);
      else sendTie(sink, directed, other, user);
    }
    if (others.length === 0) tally.skip('users with an empty list');
    return others.length > 0;
  };
}

function seedReader(piece: Piece, { columns }: Layout, sink: RecordSink, tally: Tally): RowReader {
  const userOf = userReader(piece.file, columns.user_id);
  const isEarlierRun = columns.source !== undefined && columns.radius_km !== undefined;
  const column = isEarlierRun ? undefined : columns.user_id;
  return (cells, line) => {
    const point = columns.lat === undefined ? pointInCells(cells, columns, tally) : undefined;
    const lat = point?.lat ?? numberIn(cells, columns.lat, 'lat');
    const lon = point?.lon ?? numberIn(cells, columns.lon, 'lon');
    if (lat === undefined && lon === undefined) tally.skip(NO_LOCATION);
    if (!isLocation(lat, lon, tally)) return false;
    const source = cells.text(columns.source);
    const isGuess = source !== '' && GUESSES.test(source);
    const isElsewhere = isEarlierRun && piece.layer && ![piece.layer, ''].includes(cells.text(columns.layer));
    if (isGuess || isElsewhere) {
      tally.skip(isGuess ? GUESSED_HOMES : 'homes on other layers');
      return false;
    }
    if (column !== undefined) {
      checkIdCell(cells, column, 'user_id');
      sink.seed(cells.bytes, cells.starts[column], cells.ends[column], lat as number, lon as number);
      return true;
    }
    const id = Buffer.from(isEarlierRun && piece.table ? unguarded(userOf(cells, line)) : userOf(cells, line));
    sink.seed(id, 0, id.length, lat as number, lon as number, isEarlierRun ? originIn(cells, columns) : undefined);
    return true;
  };
}

/** The values of `source` that say how a method placed a user. */
const GUESSES = /^(ties|words|friend-words|own-[a-z-]+|prior)$/;

function originIn(cells: Cells, columns: Layout['columns']): HomeOrigin {
  const radiusKm = numberIn(cells, columns.radius_km, 'radius_km') ?? 0;
  if (radiusKm < 0) throw new BadRecord(`radius_km is ${radiusKm}, expected 0 or more`);
  return { kind: HOME_KINDS.find((kind) => kind === cells.text(columns.source)) ?? 'given', radiusKm };
}

function layersReader(layers: readonly string[], sink: RecordSink, tally: Tally): RowReader {
  return (cells) => {
    const [first, ...others] = layers.flatMap((layer, column) => {
      const id = layer === '' ? undefined : optionalIn(cells, column);
      return id === undefined ? [] : [{ layer, userId: checkId(id, 'an id') }];
    });
    for (const other of others) sink.identity(first, other);
    if (others.length === 0) tally.skip('people with one account');
    return others.length > 0;
  };
}

function personReader(userOf: UserOf, { columns }: Layout, sink: RecordSink): RowReader {
  const firstAccounts = new Map<string, Account>();
  return (cells, line) => {
    const person = checkId(cells.text(columns.person), 'person');
    const account = { layer: checkId(cells.text(columns.layer), 'layer'), userId: userOf(cells, line) };
    const first = firstAccounts.get(person);
    if (first) sink.identity(first, account);
    else firstAccounts.set(person, account);
    return true;
  };
}

/** People who opt out may not know their id, so a row may give only the handle. */
function exclusionReader({ isErasure }: Piece, { columns }: Layout, sink: RecordSink): RowReader {
  return (cells) => {
    const id = cells.text(columns.user_id);
    if (isErasure) sink.exclusion(id);
    else sink.exclusion(checkId((isMissing(id) && optionalIn(cells, columns.screen_name)) || id, 'user_id'));
    return true;
  };
}

/** The reader for rows of posts or profiles. */
export function postRowReader(piece: Piece, { columns, joinedPosts }: Layout): PostReader {
  const layout = { columns, joinedPosts, collector: collectorOf(piece) };
  return (piece.kind === 'posts' ? postReader : profileReader)(layout, userReader(piece.file, columns.user_id));
}

/** Passes posts and profiles on, and notes whether any of them says anything. */
export function postSink(sink: RecordSink, tally: Tally): PostSink {
  return {
    post(post) {
      tally.hasEvidence ||= (post.text ?? post.lat ?? post.box ?? post.tag ?? post.references) !== undefined;
      sink.post(post);
    },
    profile(profile) {
      tally.hasEvidence ||= (profile.location ?? profile.bio ?? profile.timeZone) !== undefined;
      sink.profile(profile);
    },
    notice: (notice) => sink.notice(notice),
    skip: (reason) => tally.skip(reason),
  };
}

/** The reader for rows of a piece's kind, whether they come from delimited text, JSON or Parquet. */
export function rowReader(piece: Piece, layout: Layout, sink: RecordSink, tally: Tally): RowReader {
  const { kind, rules } = piece;
  switch (kind) {
    case 'edges':
    case 'follows': {
      const directed = kind === 'follows' && !rules?.isSymmetric;
      return rules?.listed
        ? tieListReader(directed, rules.listed, layout, sink, tally)
        : tieReader(directed, layout, sink);
    }
    case 'seeds':
    case 'truth':
      return seedReader(piece, layout, sink, tally);
    case 'posts':
    case 'profiles': {
      const [read, out] = [postRowReader(piece, layout), postSink(sink, tally)];
      return (cells, line) => read(cells, line, out);
    }
    case 'identities':
      return layout.layers
        ? layersReader(layout.layers, sink, tally)
        : personReader(userReader(piece.file, layout.columns.user_id), layout, sink);
    case 'exclude':
      return exclusionReader(piece, layout, sink);
  }
}
