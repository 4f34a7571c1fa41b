import { mixHashes } from '../../bytes/hash.ts';
import { orderOf } from '../../stats/descriptive.ts';

/** Keeps the folds independent of everything else that is drawn from a user's hash, such as the held-out seeds. */
const FOLD_SALT = 0x666f6c64;

/** Positions in the list of homes, ascending. */
export interface Fold {
  readonly hidden: Int32Array;
  /** The hidden homes that this fold scores. No home is scored by two folds. */
  readonly tested: Int32Array;
}

/**
 * Stands the homes in a ring, in the order of their users' hashes. Each fold starts further round, hides all but
 * `visibleShare` of the ring from there, and tests as much of that as lies before the next fold's start. So with a
 * share of 1 - 1/folds this is plain cross-validation, and with a smaller one every home is still tested once.
 */
export function assignFolds(hashes: Int32Array, folds: number, visibleShare = 1 - 1 / folds): Fold[] {
  const homes = hashes.length;
  const ring = orderOf(hashes.map((hash) => mixHashes(hash, FOLD_SALT)));
  const startOf = (fold: number): number => Math.floor((fold * homes) / folds);
  const arc = (start: number, length: number): Int32Array =>
    new Int32Array(length).map((_, step) => ring[(start + step) % homes]).sort();
  return Array.from({ length: folds }, (_, fold) => {
    const size = startOf(fold + 1) - startOf(fold);
    const wanted = homes - Math.round(homes * visibleShare);
    // Folds differ in size by one, and that rounding must not leave a home untested or hidden for nothing.
    const hidden = Math.abs(wanted - size) <= 1 && folds > 1 ? size : wanted;
    return { hidden: arc(startOf(fold), hidden), tested: arc(startOf(fold), Math.min(size, hidden)) };
  });
}
