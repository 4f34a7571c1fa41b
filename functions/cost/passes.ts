import { foldsInRound, scheduleFor } from '../../shared/fusion/schedule.ts';
import { GRAPH_METHODS, type Method } from '../../shared/run/methods.ts';
import { GUESSES, type MethodModel, type Terms } from './model.ts';
import type { Workload } from './workload.ts';

export interface MethodChoice {
  readonly method: Method;
  readonly rounds?: number;
}

/** For each round, how many times it passes over the shards. Small fusion runs pass once for each set of hidden seeds. */
export function passesOf({ users, ties, posts, homes }: Workload, { method, rounds }: MethodChoice): number[] {
  if ((GRAPH_METHODS as readonly Method[]).includes(method)) return Array(rounds ?? GUESSES.graphRounds).fill(1);
  if (method !== 'fusion') return [];
  const seeds = homes || users * GUESSES.seedShare;
  const heldOut = Math.min(seeds, GUESSES.heldOut);
  const heldOutGroups = Math.ceil((GUESSES.heldOutGroups * heldOut) / Math.max(1, seeds));
  // With no file of ties, mentions make about one for each post.
  const schedule = scheduleFor({ users, ties: 2 * (ties || posts), seeds, heldOut, heldOutGroups, rounds });
  return Array.from({ length: schedule.rounds }, (_, round) => foldsInRound(schedule, round + 1).length);
}

/** How many times a round's term counts: its steps once a round, and its work once a pass. */
export function timesOf(name: keyof Terms, passes: readonly number[]): number {
  return name.endsWith('Steps') ? passes.length : passes.reduce((sum, count) => sum + count, 0);
}

/** A term of a whole run without posts. */
export function termForTies({ once, round }: MethodModel, name: keyof Terms, passes: readonly number[]): number {
  return (once[name] ?? 0) + timesOf(name, passes) * (round[name] ?? 0);
}
