import { rankOf } from './consent.ts';
import { QUIET_SINK } from './quiet-sink.ts';
import { readPiece } from './read-piece.ts';
import type { Notice, Post, RecordSink } from './records.ts';
import type { ReadOptions, Source } from './source.ts';
import { splitFile } from './split.ts';
import { mayWithdraw } from './table/read-post.ts';

const PIECE_BYTES = 4 * 2 ** 20;

/** A slice of a row would keep the whole row alive, so this makes a copy. */
const keyOf = (...parts: unknown[]): string => Buffer.from(parts.join('\0')).toString();

/**
 * For commands that read posts without making a run of them. It reads the files through, since a notice may stand
 * anywhere, and gives a test for what a run would leave out: a post that was deleted, withheld or since edited, or whose
 * account is closed or has opted out. `layer` is that of the post's source.
 */
export async function findWithdrawn(
  sources: readonly Source[],
  options: ReadOptions,
): Promise<(post: Post, layer?: string) => boolean> {
  const [gone, closing] = [new Set<string>(), new Set<string>()];
  const lastEditMs = new Map<string, number>();
  const accounts = new Map<string, Extract<Notice, { kind: 'account' }>[]>();
  const readAll = async (
    wanted: 'notices' | 'posts',
    sinkOn: (layer: string) => Partial<RecordSink>,
  ): Promise<void> => {
    for (const source of sources) {
      const sink = { ...QUIET_SINK, ...sinkOn(source.layer ?? '') };
      for await (const { piece, bytes } of splitFile(source, options, PIECE_BYTES))
        if (wanted === 'posts' || !piece.table || !piece.layout || mayWithdraw(piece.layout))
          await readPiece(piece, bytes, sink, options);
    }
  };
  await readAll('notices', (layer) => ({
    post({ userId, postId, editedMs }) {
      const key = editedMs && postId && keyOf(layer, userId, postId);
      if (key) lastEditMs.set(key, Math.max(editedMs, lastEditMs.get(key) ?? 0));
    },
    notice(notice) {
      if (notice.kind === 'account') {
        const key = keyOf(layer, notice.userId);
        const others = accounts.get(key) ?? [];
        if (others.some((other) => other.way === notice.way && rankOf(other) >= rankOf(notice))) return;
        accounts.set(key, [...others.filter(({ way }) => way !== notice.way), notice]);
      } else if (notice.kind !== 'scrub' && notice.postId) {
        gone.add(keyOf(layer, notice.userId ?? '', notice.postId));
        if (notice.kind === 'deletion' && notice.closesAccount) closing.add(keyOf(layer, notice.postId));
      }
    },
  }));
  const closed = new Set(
    [...accounts].flatMap(([key, notices]) => (notices.some(({ isClosed }) => isClosed) ? [key] : [])),
  );
  if (closing.size > 0)
    await readAll('posts', (layer) => ({
      post: ({ userId, postId }) => closing.has(keyOf(layer, postId)) && closed.add(keyOf(layer, userId)),
    }));
  if (gone.size + closed.size + lastEditMs.size === 0) return () => false;
  return ({ userId, postId = '', editedMs = 0 }, layer = '') => {
    const key = `${layer}\0${userId}\0${postId}`;
    return (
      closed.has(`${layer}\0${userId}`) ||
      gone.has(key) ||
      gone.has(`${layer}\0\0${postId}`) ||
      editedMs < (lastEditMs.get(key) ?? 0)
    );
  };
}
