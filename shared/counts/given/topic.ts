import { UserError } from '../../errors.ts';
import { accountKey } from '../../input/account-key.ts';
import { judgeFile } from '../../input/judge-file.ts';
import type { Piece, PieceReport } from '../../input/piece.ts';
import { QUIET_SINK } from '../../input/quiet-sink.ts';
import { readPiece } from '../../input/read-piece.ts';
import type { Post } from '../../input/records.ts';
import type { ReadOptions, Source } from '../../input/source.ts';
import { splitFile } from '../../input/split.ts';
import { findWithdrawn } from '../../input/withdrawn.ts';
import { grouped } from '../../run/wording.ts';
import { chooseLayer } from '../../stored/accounts.ts';
import type { Period } from '../settings.ts';
import { Observations } from './observations.ts';
import { createMatcher } from './pattern.ts';

export interface Topic {
  readonly match: string;
  readonly per?: Period;
  readonly options: ReadOptions;
  onWarning(warning: string): void;
}

const PIECE_BYTES = 2 * 2 ** 20;
const DAY_MS = 86_400_000;
/** 1 January 1970 was a Thursday. */
const DAYS_AFTER_MONDAY = 3;

/** In UTC: the day, the Monday of the week, or the month. */
function periodNamer(per: Period): (timeMs: number) => string {
  const names = new Map<number, string>();
  return (timeMs) => {
    const day = Math.floor(timeMs / DAY_MS);
    if (!names.has(day)) {
      const first = per === 'week' ? 7 * Math.floor((day + DAYS_AFTER_MONDAY) / 7) - DAYS_AFTER_MONDAY : day;
      names.set(day, new Date(first * DAY_MS).toISOString().slice(0, per === 'month' ? 7 : 10));
    }
    return names.get(day) as string;
  };
}

/** Gives each author of some posts a 1 if one of their own matches, and else a 0. A withdrawn post is none. */
export async function observeTopic(
  sources: readonly Source[],
  layers: readonly string[],
  topic: Topic,
): Promise<Observations> {
  const { per, options } = topic;
  const [matches, periodOf] = [createMatcher(topic.match), per && periodNamer(per)];
  const observations = new Observations({ isAny: true, hasPeriods: per !== undefined });
  const isWithdrawn = await findWithdrawn(
    sources.map((source) => ({ ...source, layer: chooseLayer(layers, source.layer) })),
    options,
  );
  const posts = { read: 0, matching: 0, undated: 0 };
  for (const source of sources) {
    const layer = chooseLayer(layers, source.layer);
    const [pieces, reports]: [Piece[], PieceReport[]] = [[], []];
    for await (const { piece, bytes } of splitFile(source, options, PIECE_BYTES)) {
      const own: Post[] = [];
      const post = (post: Post): void => {
        if (post.kind === 'post' && !post.isEmbedded && post.text !== undefined && !isWithdrawn(post, layer))
          own.push(post);
      };
      pieces.push(piece);
      reports.push(await readPiece(piece, bytes, { ...QUIET_SINK, post }, options));
      for (const [at, isMatch] of matches(own.map(({ text }) => text as string)).entries()) {
        const { userId, timeMs } = own[at];
        if (periodOf && timeMs === undefined) {
          posts.undated++;
          continue;
        }
        observations.add(accountKey({ userId, layer }), Number(isMatch), periodOf?.(timeMs as number));
        posts.read++;
        posts.matching += Number(isMatch);
      }
    }
    judgeFile(pieces, reports).forEach(topic.onWarning);
  }
  if (posts.read === 0)
    throw new UserError(
      posts.undated > 0
        ? 'No post has a time, expected created_at for counting by period.'
        : 'No post has any text to match.',
    );
  if (posts.undated > 0) observations.notes.push('Posts without a time are left out.');
  if (posts.matching === 0 || posts.matching === posts.read)
    topic.onWarning(
      `${posts.matching === 0 ? 'None' : 'Every one'} of the ${grouped(posts.read)} posts matches. A rate is of the authors in these files, so give all their posts.`,
    );
  return observations;
}
