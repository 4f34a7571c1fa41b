import { foldOf, type Schedule, scheduleFor } from '../../shared/fusion/schedule.ts';
import type { Options } from '../../shared/run/options.ts';
import { GUESSES } from './model.ts';
import type { Workload } from './workload.ts';

/** Fusion's rounds, and how often each passes over the shards: once for each set of hidden seeds. */
export function guessSchedule({ users, ties, posts, homes }: Workload, { rounds }: Options): Schedule {
  const seeds = homes || users * GUESSES.seedShare;
  const heldOut = Math.min(seeds, GUESSES.heldOut);
  const folds = foldOf(Math.ceil((GUESSES.heldOutGroups * heldOut) / Math.max(1, seeds)) - 1) + 1;
  // With no file of ties, mentions make about one for each post.
  return scheduleFor({
    users,
    ties: 2 * (ties || posts),
    labels: seeds,
    posts,
    writers: Math.min(users, posts),
    heldOut,
    folds,
    rounds,
  });
}
