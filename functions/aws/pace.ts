import { setTimeout as sleep } from 'node:timers/promises';

// What a table takes is not known: it grows with use, and other runs share it. So a writer's rate rises while its
// batches are taken whole, and falls with each one that is throttled.

const GROWTH_PER_SECOND = 0.1;
const KEPT_WHEN_THROTTLED = 0.95;
const SLOWEST_PER_SECOND = 20;

export interface Pace {
  /** Resolves when it is the turn of a batch of this many items. */
  waitFor(items: number): Promise<void>;
  learn(items: number, wasThrottled: boolean): void;
}

export function createPace(firstItemsPerSecond: number): Pace {
  let itemsPerSecond = firstItemsPerSecond;
  let freeAtMs = 0;
  return {
    async waitFor(items) {
      const nowMs = performance.now();
      const turnMs = Math.max(nowMs, freeAtMs);
      freeAtMs = turnMs + (1000 * items) / itemsPerSecond;
      await sleep(turnMs - nowMs);
    },
    learn(items, wasThrottled) {
      const next = wasThrottled ? KEPT_WHEN_THROTTLED * itemsPerSecond : itemsPerSecond + GROWTH_PER_SECOND * items;
      itemsPerSecond = Math.max(SLOWEST_PER_SECOND, next);
    },
  };
}

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [25, 5000];

/** Waits before trying again: exponential backoff with full jitter. */
export const backOff = (attempt: number): Promise<void> =>
  sleep(Math.random() * Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** attempt));
