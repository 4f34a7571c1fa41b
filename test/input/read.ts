import { joinReports, judgeFile } from '../../shared/input/judge-file.ts';
import { readPiece } from '../../shared/input/read-piece.ts';
import type { InputKind, Notice, Post, Profile, RecordSink } from '../../shared/input/records.ts';
import type { ReadOptions, Source } from '../../shared/input/source.ts';
import { splitFile } from '../../shared/input/split.ts';

export interface Settings extends Partial<ReadOptions> {
  pieceBytes?: number;
  chunkBytes?: number;
  path?: string;
}

export const lines = (...rows: unknown[]) =>
  rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

export function sourceOf(kind: InputKind, content: string | Uint8Array, settings: Settings = {}): Source {
  const { chunkBytes = 65536, path = '' } = settings;
  const bytes = Buffer.from(content);
  return {
    name: 'data/file',
    kind,
    bytes: bytes.length,
    async *open() {
      for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
    },
    withPath: (use) => use(path),
  };
}

/** Reads a whole file as the pipeline would, and returns all that came of it. */
export async function read(kind: InputKind, content: string | Uint8Array, settings: Settings = {}) {
  const found = {
    ties: [] as [string, string, number][],
    seeds: [] as [string, number, number][],
    posts: [] as Post[],
    deletions: [] as string[][],
    notices: [] as Notice[],
    profiles: [] as Profile[],
    excluded: [] as string[],
    identities: [] as string[],
  };
  const text = (bytes: Uint8Array, start: number, end: number) => Buffer.from(bytes.subarray(start, end)).toString();
  const sink: RecordSink = {
    tie: (_, bytes, a, aEnd, b, bEnd, weight) => found.ties.push([text(bytes, a, aEnd), text(bytes, b, bEnd), weight]),
    seed: (bytes, id, idEnd, lat, lon) => found.seeds.push([text(bytes, id, idEnd), lat, lon]),
    post: (post) => found.posts.push(post),
    notice: (notice) =>
      notice.kind === 'deletion' ? found.deletions.push([notice.userId, notice.postId]) : found.notices.push(notice),
    place() {},
    profile: (profile) => found.profiles.push(profile),
    exclusion: (id) => found.excluded.push(id),
    identity: (a, b) => found.identities.push(`${a.layer}:${a.userId}=${b.layer}:${b.userId}`),
  };
  const options = { skipBadRows: false, ...settings };
  const pieces = [];
  const reports = [];
  for await (const split of splitFile(sourceOf(kind, content, settings), options, settings.pieceBytes ?? 2 ** 20)) {
    const piece = JSON.parse(JSON.stringify(split.piece));
    pieces.push(piece);
    reports.push(await readPiece(piece, split.bytes, sink, options));
  }
  return { ...found, warnings: judgeFile(pieces, reports), ...joinReports(reports), readAs: pieces[0].readAs };
}
