import type { Area } from './areas.ts';

/** An area's figures, before they are rounded into a row. */
export interface Cell {
  readonly area: Area;
  readonly authors: number;
  readonly low: number;
  readonly high: number;
  readonly posts: number;
  readonly state: 'shown' | 'zero' | 'suppressed';
}

/** An estimate under this rounds to nobody. One known author is never under it. */
export const ZERO_BELOW = 0.5;

/**
 * An area's total, which another table shows, less its shown parts is the sum of its suppressed ones. Where that is
 * under `minSize`, the largest part is given as if the rest were half of `minSize`, with an interval that covers every
 * size that they could have. Subtraction then says no more than the word "suppressed" does.
 */
export function blurLargest(family: readonly Cell[], minSize: number): Cell[] {
  const shown = family.filter(({ state }) => state === 'shown');
  const hidden = family.filter(({ state }) => state !== 'shown');
  const rest = hidden.reduce((sum, { authors }) => sum + authors, 0);
  if (shown.length === 0 || rest >= minSize || hidden.every(({ state }) => state === 'zero')) return [...family];
  const largest = shown.reduce((best, cell) => (cell.authors > best.authors ? cell : best));
  const [both, posts] = [largest.authors + rest, hidden.reduce((sum, cell) => sum + cell.posts, largest.posts)];
  const authors = Math.max(minSize, both - minSize / 2);
  const [low, high] = [Math.min(authors, largest.low + rest - minSize), Math.max(authors, largest.high + rest)];
  const blurred = { ...largest, authors, low: Math.max(0, low), high, posts: (posts * authors) / both };
  return family.map((cell) => (cell === largest ? blurred : cell));
}
