import { UserError } from '../errors.ts';
import { sumCounts } from '../sum-counts.ts';
import { MAX_LISTED_LINES, type Piece, type PieceReport } from './piece.ts';
import { WANTED } from './table/names.ts';
import { HASHED_ROWS } from './tally.ts';
import { NO_LOCATION, SWAP_WOULD_HELP } from './values/coordinates.ts';
import { UNREAD_TIME } from './values/time.ts';

const ALWAYS_TOLERATED_LINES = 10;
const MAX_BAD_SHARE_OF_POSTS = 0.05;
/** Other kinds have bad lines only under `--skip-bad-rows`, which should not make a wrong file pass. */
const MAX_BAD_SHARE_OF_ROWS = 0.5;

function sumByName(all: readonly Record<string, number>[]): Record<string, number> {
  return Object.fromEntries(Object.entries(sumCounts(all)).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The report that a file would have given as one piece. */
export function joinReports(reports: readonly PieceReport[]): PieceReport {
  return {
    records: reports.reduce((sum, report) => sum + report.records, 0),
    skipped: sumByName(reports.map((report) => report.skipped)),
    shapes: sumByName(reports.map((report) => report.shapes)),
    badLineCount: reports.reduce((sum, report) => sum + report.badLineCount, 0),
    badLines: reports.flatMap((report) => report.badLines).slice(0, MAX_LISTED_LINES),
  };
}

/** Judges one file by all its pieces, in order: throws a `UserError`, or returns warnings. */
export function judgeFile(pieces: readonly Piece[], reports: readonly PieceReport[]): string[] {
  const [{ file, kind, swapped, warnings = [] }] = pieces;
  const { records, skipped, shapes, badLineCount, badLines } = joinReports(reports);
  const shaped = Object.values(shapes).reduce((sum, count) => sum + count, 0);
  const lines = Math.max(records, shaped) + badLineCount;
  const firstBad = badLineCount > 0 ? `line ${badLines[0].line}: ${badLines[0].reason}` : '';

  // A file of deletions does its work with no post, and it may be that nobody has opted out yet.
  const mayBeEmpty = skipped['delete notices'] > 0 || (kind === 'exclude' && lines === 0);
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
  if (skipped[UNREAD_TIME]) {
    notes.push(
      `${skipped[UNREAD_TIME]} posts were kept without their time, which is ambiguous or no date; write times like 2024-03-01T12:00:00Z`,
    );
  }
  if (skipped[HASHED_ROWS]) {
    notes.push(`took ${skipped[HASHED_ROWS]} ${HASHED_ROWS} for comments; put an id that begins so in quotes`);
  }
  if (skipped[NO_LOCATION]) notes.push(`skipped ${skipped[NO_LOCATION]} rows whose lat and lon are empty`);
  return notes.map((note) => `${file}: ${note}.`);
}
