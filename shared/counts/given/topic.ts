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
import type { Calendar } from './calendar.ts';
import { Observations } from './observations.ts';
import { createMatcher } from './pattern.ts';

export interface Topic {
  readonly match: string;
  readonly calendar: Calendar;
  readonly options: ReadOptions;
  onWarning(warning: string): void;
}

const PIECE_BYTES = 2 * 2 ** 20;

/** Gives each author of some posts a 1 if one of their own matches, and else a 0. A withdrawn post is none. */
export async function observeTopic(
  sources: readonly Source[],
  layers: readonly string[],
  topic: Topic,
): Promise<Observations> {
  const { calendar, options } = topic;
  const matches = createMatcher(topic.match);
  const observations = new Observations({ isAny: true, hasPeriods: calendar.hasPeriods });
  const isWithdrawn = await findWithdrawn(
    sources.map((source) => ({ ...source, layer: chooseLayer(layers, source.layer) })),
    options,
  );
  const posts = { read: 0, matching: 0, undated: 0, untimely: 0 };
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
        if (calendar.isUsed && timeMs === undefined) {
          posts.undated++;
          continue;
        }
        const period = calendar.periodOf(calendar.localTime(timeMs ?? 0));
        if (period === undefined) {
          posts.untimely++;
          continue;
        }
        observations.add(accountKey({ userId, layer }), Number(isMatch), period);
        posts.read++;
        posts.matching += Number(isMatch);
      }
    }
    judgeFile(pieces, reports).forEach(topic.onWarning);
  }
  if (posts.read === 0 && posts.untimely > 0) throw new UserError('No post lies between --since and --until.');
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
