// What a round must know of every user after the round before. Looking a neighbour up is a cache miss, so all of it
// is one 32-bit word: the user's label plus one, above three flags.
//
// To measure its own error, a run also propagates each group of held-out seeds as if their homes were unknown. Those
// "shadow" runs differ from the real one only near the held-out seeds, so only held-out seeds and users for whom one differs are
// flagged and have an entry in `shadows`.

export const FLAG = { changed: 1, seed: 2, shadowed: 4 } as const;
export const FLAG_BITS = 3;

/** The columns of a shadow entry. `differing` has a bit for each group; the groups' labels start at `groups`. */
export const SHADOW = { user: 0, heldOutGroup: 1, differing: 2, groups: 3 } as const;

export interface RoundState {
  readonly words: Int32Array;
  /** By ascending user. */
  readonly shadows: Int32Array;
}

/** The state of every user, by run-wide number. */
export interface JoinedState extends RoundState {
  readonly groupCount: number;
}

/** The seeds, as much as propagation needs of them. */
export interface SeedLabels {
  readonly users: Int32Array;
  readonly points: Int32Array;
  readonly heldOutGroups: Int8Array;
  readonly heldOutGroupCount: number;
}

export const wordOf = (label: number, flags: number): number => ((label + 1) << FLAG_BITS) | flags;

/** The label in a word, or -1. */
export const labelOf = (word: number): number => (word >>> FLAG_BITS) - 1;

export function labelsOf(words: Int32Array): Int32Array {
  const labels = new Int32Array(words.length);
  for (let row = 0; row < words.length; row++) labels[row] = labelOf(words[row]);
  return labels;
}

/** Before the first round, only seeds have labels. */
export function startingState(seeds: SeedLabels, userCount: number): JoinedState {
  const words = new Int32Array(userCount);
  const shadows: number[] = [];
  seeds.users.forEach((user, seed) => {
    const label = seeds.points[seed];
    const heldOutGroup = seeds.heldOutGroups[seed];
    words[user] = wordOf(label, FLAG.seed | FLAG.changed | (heldOutGroup < 0 ? 0 : FLAG.shadowed));
    if (heldOutGroup < 0) return;
    shadows.push(user, heldOutGroup, 1 << heldOutGroup);
    for (let group = 0; group < seeds.heldOutGroupCount; group++) shadows.push(group === heldOutGroup ? -1 : label);
  });
  return { words, shadows: Int32Array.from(shadows), groupCount: seeds.heldOutGroupCount };
}
