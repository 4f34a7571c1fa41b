import { UserError } from '../errors.ts';
import { sphereKm } from '../geo/distance.ts';
import { joinReports, judgeFile } from '../input/judge-file.ts';
import { MEGABYTE } from '../input/limits.ts';
import type { BadLine, Piece, PieceReport } from '../input/piece.ts';
import { readPiece } from '../input/read-piece.ts';
import type { InputKind, Post, RecordSink } from '../input/records.ts';
import type { ReadOptions, Source } from '../input/source.ts';
import { splitFile } from '../input/split.ts';
import { DistinctIds } from './distinct-ids.ts';

const PIECE_BYTES = 8 * MEGABYTE;

/** In the order in which they are shown. A post that is there twice counts twice. */
const NOTHING_YET = {
  posts: 0,
  postsWithText: 0,
  postsWithGps: 0,
  postsWithBoxOnly: 0,
  postsWithStateTagOnly: 0,
  mentions: 0,
  quotes: 0,
  reposts: 0,
  follows: 0,
  ties: 0,
  seeds: 0,
  profileLocations: 0,
  timeZones: 0,
  bios: 0,
  deletions: 0,
  linkedAccounts: 0,
};
export type FileCounts = typeof NOTHING_YET;

/** What one file holds. */
export interface Survey {
  readonly name: string;
  readonly kind: InputKind;
  readonly readAs: string;
  /** Those with a record of their own, as against being only mentioned. */
  readonly users: number;
  readonly usersAreExact: boolean;
  readonly counts: FileCounts;
  readonly skipped: Record<string, number>;
  readonly badLineCount: number;
  readonly badLines: readonly BadLine[];
  readonly warnings: readonly string[];
  /** Why a run with these options would stop at this file. */
  readonly refusal?: string;
}

/** From a box's centre to its corner. That of Rhode Island, the smallest state, is about this. */
const STATE_BOX_KM = 55;

function isWide({ box, tag }: Post): boolean {
  if (box) return sphereKm(box.south, box.west, box.north, box.east) / 2 > STATE_BOX_KM;
  return tag?.type === 'admin' || tag?.type === 'country' || tag?.name?.endsWith(', USA') === true;
}

function countingSink(kind: InputKind, counts: FileCounts, users: DistinctIds): RecordSink {
  return {
    tie(directed, bytes, from, fromEnd, to, toEnd) {
      if (directed) counts.follows++;
      else counts.ties++;
      users.add(bytes, from, fromEnd);
      users.add(bytes, to, toEnd);
    },
    seed(bytes, id, idEnd) {
      counts.seeds++;
      users.add(bytes, id, idEnd);
    },
    post(post) {
      users.addText(post.userId);
      counts[`${post.kind}s`]++;
      if (post.text) counts.postsWithText++;
      if (post.lat !== undefined) counts.postsWithGps++;
      else if (post.box ?? post.tag) counts.postsWithBoxOnly++;
      if (post.lat === undefined && isWide(post)) counts.postsWithStateTagOnly++;
      for (const { kind, onlyIf } of post.references ?? []) {
        if ((kind === 'mention' || kind === 'quote') && onlyIf !== 'plain handles') counts[`${kind}s`]++;
      }
    },
    notice(notice) {
      if (notice.kind === 'deletion') counts.deletions++;
    },
    place() {},
    profile({ userId, location, timeZone, bio }) {
      if (bio) counts.bios++;
      if (kind === 'profiles') users.addText(userId);
      if (location) counts.profileLocations++;
      if (timeZone) counts.timeZones++;
    },
    exclusion: (userId) => users.addText(userId),
    identity: () => counts.linkedAccounts++,
  };
}

async function readWhole(source: Source, options: ReadOptions): Promise<Survey> {
  const { name, kind } = source;
  const counts = { ...NOTHING_YET };
  const users = new DistinctIds();
  const sink = countingSink(kind, counts, users);
  const pieces: Piece[] = [];
  const reports: PieceReport[] = [];
  for await (const { piece, bytes } of splitFile(source, options, PIECE_BYTES)) {
    pieces.push(piece);
    reports.push(await readPiece(piece, bytes, sink, options));
  }
  const warnings = judgeFile(pieces, reports);
  const { skipped, badLineCount, badLines } = joinReports(reports);
  const found = { users: users.count, usersAreExact: users.isExact, counts, skipped, badLineCount, badLines, warnings };
  return { name, kind, readAs: pieces[0].readAs, ...found };
}

/** Reads a file through. A bad row that would stop a run is reported, and the rest counted all the same. */
export async function surveyFile(source: Source, options: ReadOptions): Promise<Survey> {
  try {
    return await readWhole(source, options);
  } catch (error) {
    if (!(error instanceof UserError) || options.skipBadRows) throw error;
    const survey = await readWhole(source, { ...options, skipBadRows: true }).catch(() => Promise.reject(error));
    return { ...survey, refusal: error.message };
  }
}
