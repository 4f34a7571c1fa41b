import { BadRecord } from '../bad-record.ts';
import type { Piece } from '../piece.ts';
import { type Account, HOME_KINDS, type HomeOrigin, type PostSink, type RecordSink } from '../records.ts';
import type { Tally } from '../tally.ts';
import { isLocation, NO_LOCATION } from '../values/coordinates.ts';
import { checkId, checkIdCell, soundId } from '../values/ids.ts';
import { isMissing, numberIn, optionalIn } from '../values/numbers.ts';
import type { Cells } from './cells.ts';
import type { Layout } from './layout.ts';
import { pointInCells, userIn } from './post-fields.ts';
import { postReader, profileReader } from './read-post.ts';

/** Gives the sink what a row holds, and says whether it held anything. */
export type RowReader = (cells: Cells, line: number) => boolean;

const GUESSED_HOMES = 'estimated homes, which are no seeds';

/** In this product's own CSV, an apostrophe keeps an id from being a spreadsheet formula. */
export const unguarded = (id: string): string => id.replace(/^'(?='*[=+\-@])/, '');

function tieReader(directed: boolean, { columns }: Layout, separator: string | undefined, sink: RecordSink): RowReader {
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
    const user = soundId(cells.text(columns[own]), own);
    const others = usersIn(cells.text(columns[listed])).map((id) => soundId(id, listed));
    for (const other of others) {
      if (listed === 'target') sendTie(sink, directed, user, other);
      else sendTie(sink, directed, other, user);
    }
    if (others.length === 0) tally.skip('users with an empty list');
    return others.length > 0;
  };
}

function seedReader(piece: Piece, { columns }: Layout, sink: RecordSink, tally: Tally): RowReader {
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
    const given = userIn(cells, columns.user_id, piece.file, line);
    const id = Buffer.from(isEarlierRun && piece.table ? unguarded(given) : given);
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
      return id === undefined ? [] : [{ layer, userId: soundId(id, 'an id') }];
    });
    for (const other of others) sink.identity(first, other);
    if (others.length === 0) tally.skip('people with one account');
    return others.length > 0;
  };
}

function personReader({ columns }: Layout, sink: RecordSink): RowReader {
  const firstAccounts = new Map<string, Account>();
  return (cells) => {
    const person = soundId(cells.text(columns.person), 'person');
    const account = { layer: soundId(cells.text(columns.layer), 'layer'), userId: userIn(cells, columns.user_id) };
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
    const entry = (!isErasure && isMissing(id) && optionalIn(cells, columns.screen_name)) || id;
    if (!isErasure) checkId(entry, 'user_id');
    sink.exclusion(entry);
    return true;
  };
}

/** Passes posts and profiles on, and notes whether any of them says anything. */
export function postSink(sink: RecordSink, tally: Tally): PostSink {
  return {
    post(post) {
      tally.hasEvidence ||= (post.text ?? post.lat ?? post.box ?? post.tag ?? post.references) !== undefined;
      sink.post(post);
    },
    profile(profile, timeMs) {
      tally.hasEvidence ||= Boolean(profile.location || profile.bio || profile.timeZone);
      sink.profile(profile, timeMs);
    },
    notice: (notice) => sink.notice(notice),
    skip: (reason) => tally.skip(reason),
  };
}

/** The reader for rows of a piece's kind, whether they come from delimited text, JSON or Parquet. */
export function rowReader(piece: Piece, layout: Layout, sink: RecordSink, tally: Tally): RowReader {
  const { kind } = piece;
  switch (kind) {
    case 'edges':
    case 'follows': {
      const directed = kind === 'follows' && !layout.isSymmetric;
      return layout.listed
        ? tieListReader(directed, layout.listed, layout, sink, tally)
        : tieReader(directed, layout, piece.table?.separator, sink);
    }
    case 'seeds':
    case 'truth':
      return seedReader(piece, layout, sink, tally);
    case 'posts':
    case 'profiles': {
      const [read, out] = [(kind === 'posts' ? postReader : profileReader)(layout, piece.file), postSink(sink, tally)];
      return (cells, line) => read(cells, line, out);
    }
    case 'identities':
      return layout.layers ? layersReader(layout.layers, sink, tally) : personReader(layout, sink);
    case 'exclude':
      return exclusionReader(piece, layout, sink);
  }
}
