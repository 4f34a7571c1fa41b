import { IntList } from '../bytes/growing.ts';
import { FEATURE_COUNT, writeFeatures } from './features.ts';
import { type Neighbourhood, REAL_RUN } from './neighbourhood.ts';
import { FLAG, labelOf, type RoundState, SHADOW, wordOf } from './round-state.ts';

// Spatial label propagation (Jurgens, ICWSM 2013): in each round, every user but the seeds takes one of the locations
// that their neighbours held after the round before.

const { changed: CHANGED, seed: SEED, shadowed: SHADOWED } = FLAG;

/** One shard's share of one round. */
export interface RoundTask {
  /** It knows the round before, and has entered the shard. */
  readonly around: Neighbourhood;
  readonly firstUser: number;
  readonly hashes: Int32Array;
  readonly groupCount: number;
  readonly round: number;
  readonly roundsLeft: number;
  /** The round since which each row has had a label (for a held-out seed, in its shadow run), or 0. Updated in place. */
  readonly firstRounds: Uint8Array;
}

/** By row. */
export interface RoundResult extends RoundState {
  /** After the last round only: each row's located neighbours and features. A held-out seed's are those of its shadow run. */
  readonly support: Uint32Array;
  readonly features: Float32Array;
}

/** What a round gathers besides the words. */
interface Notes {
  readonly shadows: IntList;
  readonly support: Uint32Array;
  readonly features: Float32Array;
}

export function propagateRound(task: RoundTask): RoundResult {
  const words = new Int32Array(task.hashes.length);
  const support = new Uint32Array(task.roundsLeft === 0 ? words.length : 0);
  const notes = { shadows: new IntList(), support, features: new Float32Array(support.length * FEATURE_COUNT) };
  labelRows(task, notes, words);
  return { words, shadows: notes.shadows.view(), support, features: notes.features };
}

function labelRows(task: RoundTask, notes: Notes, words: Int32Array): void {
  for (let row = 0; row < words.length; row++) {
    const before = task.around.wordOf(task.firstUser + row);
    words[row] = before & SEED ? keepSeed(task, notes, row, before) : relabel(task, notes, row, labelOf(before));
  }
}

/** A seed never moves, except that a held-out seed is like any other user in its own group's shadow run. */
function keepSeed(task: RoundTask, notes: Notes, row: number, word: number): number {
  if (word & SHADOWED) {
    const heldOutGroup = task.around.heldOutGroupOf(task.firstUser + row);
    shade(task, notes, row, labelOf(word), 1 << heldOutGroup, heldOutGroup);
  }
  return word & ~CHANGED;
}

function relabel(task: RoundTask, notes: Notes, row: number, before: number): number {
  const { around, roundsLeft } = task;
  // A label depends on the neighbours' labels alone, so it stands while they do.
  const label = around.gather(row, REAL_RUN) & CHANGED ? around.choose(task.hashes[row]) : before;
  record(task, notes, row, label);
  // With one round left, only a held-out seed's own neighbours can still reach it.
  const groups = roundsLeft > 0 ? around.shadowGroups(roundsLeft === 1) : 0;
  const isShadowed = groups !== 0 && shade(task, notes, row, label, groups, -1);
  return wordOf(label, (label === before ? 0 : CHANGED) | (isShadowed ? SHADOWED : 0));
}

/** Notes what lies behind the label that has just been chosen. */
function record({ around, firstRounds, round, roundsLeft }: RoundTask, notes: Notes, row: number, label: number): void {
  firstRounds[row] = label < 0 ? 0 : firstRounds[row] || round;
  if (roundsLeft > 0 || label < 0) return;
  notes.support[row] = around.length;
  writeFeatures(around, label, firstRounds[row], notes.features, row);
}

/** Labels the row afresh in the shadow runs of `groups` (as bits), and says whether it needed an entry. */
function shade(
  task: RoundTask,
  notes: Notes,
  row: number,
  label: number,
  groups: number,
  heldOutGroup: number,
): boolean {
  const { around } = task;
  const { shadows } = notes;
  const entry = shadows.length;
  shadows.push(task.firstUser + row);
  shadows.push(heldOutGroup);
  shadows.push(0);
  for (let group = 0; group < task.groupCount; group++) {
    let shadow = label;
    if (groups & (1 << group)) {
      around.gather(row, group);
      shadow = around.choose(task.hashes[row]);
    }
    if (group === heldOutGroup) record(task, notes, row, shadow);
    if (shadow !== label) shadows.values[entry + SHADOW.differing] |= 1 << group;
    shadows.push(shadow);
  }
  if (heldOutGroup < 0 && shadows.values[entry + SHADOW.differing] === 0) shadows.length = entry;
  return shadows.length > entry;
}
