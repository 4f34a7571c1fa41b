import { grid, STEPS_A_RADIUS } from './median/rank';
import { all, total } from './simd';

// The loops of label propagation that run once for each tie. shared/graph/round-state.ts describes a user's word and
// a shadow entry, and shared/graph/neighbourhood.ts calls these.

type Ints = StaticArray<i32>;

const SEED: i32 = 2;
const SHADOWED: i32 = 4;
const FLAG_BITS: i32 = 3;
/** The columns of a shadow entry. Here the first holds the user's real label. */
const HELD_OUT_GROUP: i32 = 1;
const DIFFERING: i32 = 2;
const GROUPS: i32 = 3;

const NONE: Ints = changetype<Ints>(0);
let words: Ints = NONE;
/** A bit for each word that is not 0. In early rounds few are, and the bits fit in a cache that the words do not. */
let present: Ints = NONE;
let shadows: Ints = NONE;
/** For each tie of the shard, the word of the user at its far end. */
let heard: Ints = NONE;
/** The last row's located neighbours: their labels, and their ties. */
let labels: Ints = NONE;
let ties: Ints = NONE;

/** What `gather` and `compareNeighbours` find besides what they return. */
export const findings: usize = memory.data(32, 16);

/**
 * Takes every user's state, and points each shadowed user's word at their entry. The entries start at `entrySize`:
 * the zeros before them stand in for the entry of everybody else.
 */
export function indexState(allWords: Ints, users: i32, bits: Ints, entries: Ints, end: i32, entrySize: i32): void {
  words = allWords;
  present = bits;
  shadows = entries;
  for (let entry = entrySize; entry < end; entry += entrySize) {
    const user = entries[entry];
    entries[entry] = (allWords[user] >>> FLAG_BITS) - 1;
    allWords[user] = (entry << FLAG_BITS) | (allWords[user] & ((1 << FLAG_BITS) - 1));
  }
  memory.fill(changetype<usize>(bits), 0, 4 * ((users + 31) >> 5));
  for (let user = 0; user < users; user++) bits[user >> 5] |= i32(allWords[user] !== 0) << user;
}

/** Turns a shard's neighbours into their words. With nothing else in the loop, many cache misses overlap. */
export function fetchWords(neighbours: Ints, count: i32): void {
  const from = words;
  const bits = present;
  heard = neighbours;
  for (let tie = 0; tie < count; tie++) {
    const user = neighbours[tie];
    // All ones for a user with a word. For the others it reads word 0, which is in the cache, and keeps none of it.
    const mask = (bits[user >> 5] << ~user) >> 31;
    neighbours[tie] = from[user & mask] & mask;
  }
}

export function useLists(labelList: Ints, tieList: Ints): void {
  labels = labelList;
  ties = tieList;
}

/** All ones if the word has the flag. Whether it has is too random to branch on. */
function maskOf(word: i32, flag: i32): i32 {
  return (word << clz(flag)) >> 31;
}

/**
 * Lists and counts the located neighbours among some ties, as a held-out group's shadow run sees them, or for -1 the real
 * run. It finds their flags and, as bits, the shadow runs in which one has another label and in which one is a held-out seed.
 */
export function gather(first: i32, end: i32, group: i32): i32 {
  const column = group < 0 ? 0 : GROUPS + group;
  const from = heard;
  const entries = shadows;
  const labelList = labels;
  const tieList = ties;
  let length = 0;
  let flags = 0;
  let differing = 0;
  let heldOut = 0;
  for (let tie = first; tie < end; tie++) {
    const word = from[tie];
    const isShadowed = maskOf(word, SHADOWED);
    const entry = (word >>> FLAG_BITS) & isShadowed;
    const label = entries[entry + column] | (((word >>> FLAG_BITS) - 1) & ~isShadowed);
    flags |= word;
    differing |= entries[entry + DIFFERING];
    heldOut |= (1 << entries[entry + HELD_OUT_GROUP]) & isShadowed & maskOf(word, SEED);
    // The slot is written anyway, and kept if the label's sign says so.
    labelList[length] = label;
    tieList[length] = tie;
    length += ~label >>> 31;
  }
  store<i32>(findings, flags);
  store<i32>(findings, differing, 4);
  store<i32>(findings, heldOut, 8);
  return length;
}

const KM_A_STEP: f32 = f32(6378.137 / STEPS_A_RADIUS);

/**
 * Counts the gathered neighbours as seeds near a label, seeds far from it, others near, others far, and others with
 * that very label. It gives the sum of 1 / (1 + km) over those with another label.
 */
export function compareNeighbours(length: i32, group: i32, label: i32, nearKm: f32): f32 {
  const points = changetype<usize>(grid);
  const origin = v128.load(points + 16 * label);
  const toKm = f32x4.replace_lane(all(KM_A_STEP), 3, 0);
  memory.fill(findings + 12, 0, 20);
  let inverseKm: f32 = 0;
  for (let i = 0; i < length; i++) {
    const word = heard[ties[i]];
    const isShadowed = maskOf(word, SHADOWED);
    const isHidden = i32(shadows[((word >>> FLAG_BITS) & isShadowed) + HELD_OUT_GROUP] === group) & isShadowed;
    const isGuess = i32((word & SEED) === 0) | isHidden;
    const apart = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(v128.load(points + 16 * labels[i]), origin)), toKm);
    const km = sqrt(total(f32x4.mul(apart, apart)));
    const isSame = i32(labels[i] === label);
    const count = findings + 12 + 4 * (2 * isGuess + i32(km >= nearKm) + 2 * (isSame & isGuess));
    store<i32>(count, load<i32>(count) + 1);
    inverseKm += f32(isSame ^ 1) / (1 + km);
  }
  return inverseKm;
}
