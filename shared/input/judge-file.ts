import { UserError } from '../errors.ts';
import { sumCounts } from '../stats/sums.ts';
import { DELETED_LATER, NOT_PUBLIC } from './consent.ts';
import { MAX_LISTED_LINES, type Piece, type PieceReport } from './piece.ts';
import { WANTED } from './table/names.ts';
import { CORNER_POINT, NO_AUTHOR } from './table/post-fields.ts';
import { HASHED_ROWS } from './tally.ts';
import { NO_LOCATION, SWAP_WOULD_HELP } from './values/coordinates.ts';
import { ROUNDED_IDS } from './values/ids.ts';
import { UNORDERED_POINT, UNREAD_POINT } from './values/points.ts';
import { UNREAD_TIME } from './values/time.ts';

const OBEYED = /^(delete|account|scrub_geo|tweet_edit|user_profile_modification|other compliance) notices$/;
const ALWAYS_TOLERATED_LINES = 10;
const MAX_BAD_SHARE_OF_POSTS = 0.05;
/** Other kinds have bad lines only under `--skip-bad-rows`, which should not make a wrong file pass. */
const MAX_BAD_SHARE_OF_ROWS = 0.5;

/** What to say of the values that were left out for each of these reasons, after their number. */
const REMARKS: Readonly<Record<string, string>> = {
  [UNREAD_TIME]:
    'posts were kept without their time, which is ambiguous or no date; write times like 2024-03-01T12:00:00Z',
  [ROUNDED_IDS]:
    'ids of posts, or of accounts that they refer to, were rounded by a program and are not used; repeated posts may count twice',
  [UNREAD_POINT]:
    'cells that should hold a point hold something else, and are not used; write points like 47.61,-122.33',
  [UNORDERED_POINT]: 'points are not used, as they could be lat,lon or lon,lat; name their column lat_lon or lon_lat',
  [CORNER_POINT]: "points are not used, as without the column `place` each may be only a corner of a place's box",
  [HASHED_ROWS]: `${HASHED_ROWS} were taken for comments; put an id that begins so in quotes`,
  [NO_AUTHOR]: 'rows were skipped, as their author is empty or marked as missing',
  [NO_LOCATION]: 'rows were skipped, as their lat and lon are empty',
};

function sumByName(all: readonly Record<string, number>[]): Record<string, number> {
  return Object.fromEntries(Object.entries(sumCounts(all)).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The report that a file would have given as one piece. */
export function joinReports(reports: readonly PieceReport[]): PieceReport {
  return {
    records: reports.reduce((sum, report) => sum + report.records, 0),
    hasEvidence: reports.some((report) => report.hasEvidence),
    skipped: sumByName(reports.map((report) => report.skipped)),
    shapes: sumByName(reports.map((report) => report.shapes)),
    badLineCount: reports.reduce((sum, report) => sum + report.badLineCount, 0),
    badLines: reports.flatMap((report) => report.badLines).slice(0, MAX_LISTED_LINES),
  };
}

function judgeText(pieces: readonly Piece[], reports: readonly PieceReport[]): string[] {
  const [{ file, kind, swapped, warnings = [] }] = pieces;
  const { records, hasEvidence, skipped, shapes, badLineCount, badLines } = joinReports(reports);
  const shaped = Object.values(shapes).reduce((sum, count) => sum + count, 0);
  const lines = Math.max(records, shaped) + badLineCount;
  const firstBad = badLineCount > 0 ? `line ${badLines[0].line}: ${badLines[0].reason}` : '';

  // A file of notices does its work with no post, and it may be that nobody has opted out yet.
  const mayBeEmpty =
    Object.keys(shapes).some((shape) => OBEYED.test(shape)) ||
    NOT_PUBLIC in skipped ||
    DELETED_LATER in skipped ||
    (kind === 'exclude' && lines === 0);
  if (records === 0 && !mayBeEmpty) {
    const counts = Object.entries(shaped > 0 ? shapes : skipped).map(([name, count]) => `${name} (${count})`);
    const found = [...counts, ...(firstBad ? [`unreadable lines (${firstBad})`] : [])].join(', ');
    throw new UserError(`${file} holds ${found ? `only ${found}` : 'no rows'}; expected ${WANTED[kind]}.`);
  }
  const maxShare = kind === 'posts' ? MAX_BAD_SHARE_OF_POSTS : MAX_BAD_SHARE_OF_ROWS;
  if (badLineCount > ALWAYS_TOLERATED_LINES && badLineCount > maxShare * lines) {
    throw new UserError(
      `${file}: ${badLineCount} of ${lines} lines cannot be read, more than the ${100 * maxShare}% allowed; the first is ${firstBad}.`,
    );
  }

  const notes = [...warnings];
  if (swapped) notes.push(`the columns may be swapped: ${SWAP_WOULD_HELP}`);
  if (badLineCount > 0) notes.push(`skipped ${badLineCount} of ${lines} lines as unreadable; the first is ${firstBad}`);
  for (const [reason, remark] of Object.entries(REMARKS))
    if (skipped[reason]) notes.push(`${skipped[reason]} ${remark}`);
  if (
    kind === 'posts' &&
    records > 0 &&
    !hasEvidence &&
    !pieces[0].suits?.match(/follows|profiles/) &&
    !pieces[0].holdsPlaces
  ) {
    notes.push(
      `none of its ${records} records gave any text, place, tie or profile; it was read as ${pieces[0].readAs}`,
    );
  }
  return notes.map((note) => `${file}: ${note}.`);
}

/** Judges one file by all its pieces, in order, and an archive by each member: throws a `UserError`, or returns warnings. */
export function judgeFile(pieces: readonly Piece[], reports: readonly PieceReport[]): string[] {
  const starts = pieces.flatMap(({ file }, at) => (file === pieces[at - 1]?.file ? [] : [at]));
  return starts.flatMap((start, at) =>
    judgeText(pieces.slice(start, starts[at + 1]), reports.slice(start, starts[at + 1])),
  );
}
