import { withRoom } from '../bytes/growing.ts';
import type { Constant } from '../bytes/kernel.ts';
import { Candidates, POINT_SIZE } from '../geo/candidates.ts';
import { EQUATOR_RADIUS_KM, fineDistance } from '../geo/ellipsoid.ts';
import type { Adjacency } from './adjacency.ts';
import { FLAG, FLAG_BITS, type JoinedState, SHADOW, wordOf } from './round-state.ts';

/** Jurgens' `select`: gives the position of one of the candidates. `tieHash` chooses among equals. */
export type Select = (candidates: Candidates, tieHash: number) => number;

/** How a user's label follows from their neighbours'. */
export interface Rule {
  readonly select: Select;
  /** The `pointTable` that labels refer to. */
  readonly table: Float64Array;
  /** No label where the neighbours' median distance from it is greater (Compton, Jurgens and Allen 2014). */
  readonly maxDispersionKm?: number;
}

/** In place of a held-out group: the run with every seed known. */
export const REAL_RUN = -1;

/** Every shadow run passes through the hubs, so there a hub chooses among this many of its neighbours, evenly spaced. */
const SHADOW_SAMPLE = 64;

/** See kernels/neighbours.ts. */
interface Loops {
  readonly findings: Constant;
  indexState(words: number, users: number, bits: number, entries: number, end: number, entrySize: number): void;
  fetchWords(neighbours: number, count: number): void;
  useLists(labels: number, ties: number): void;
  gather(first: number, end: number, group: number): number;
  compareNeighbours(length: number, group: number, label: number, nearKm: number): number;
}

const FOUND = { flags: 0, differing: 1, heldOut: 2, counts: 3, end: 8 } as const;

function longestRow(offsets: Uint32Array): number {
  let longest = 0;
  for (let row = 1; row < offsets.length; row++) longest = Math.max(longest, offsets[row] - offsets[row - 1]);
  return longest;
}

/** The located neighbours of one row at a time. One instance serves every shard and round of a trial. */
export class Neighbourhood {
  length = 0;
  private readonly candidates = new Candidates();
  private readonly loops = this.candidates.kernel.loops<Loops>();
  private readonly found = new Int32Array(this.candidates.kernel.ownBytes, this.loops.findings.value, FOUND.end);
  /** After `compareWith`: seeds near the label and far from it, others near and far, and others with that very label. */
  readonly counts: Int32Array = this.found.subarray(FOUND.counts);
  private labels: Int32Array = new Int32Array(0);
  private labelsAt = 0;
  private ties: Int32Array = new Int32Array(0);
  private words: Int32Array = new Int32Array(0);
  private present: Int32Array = new Int32Array(0);
  private shadows: Int32Array = new Int32Array(0);
  private heard: Int32Array = new Int32Array(0);
  private offsets: Uint32Array = new Uint32Array(0);
  private preferred: Uint8Array = new Uint8Array(0);
  private round = -1;
  private group: number = REAL_RUN;
  private chosen: Int32Array = new Int32Array(0);
  private distances: Float64Array = new Float64Array(0);
  private readonly rule: Rule;

  constructor(rule: Rule) {
    this.rule = rule;
  }

  /** Whether it holds every user's state as it was after this round. */
  knows(round: number): boolean {
    return this.round === round;
  }

  learn(round: number, { words, shadows, groupCount }: JoinedState): void {
    const { kernel } = this.candidates;
    const entrySize = SHADOW.groups + groupCount;
    const end = entrySize + shadows.length;
    this.words = kernel.withRoom(this.words, words.length);
    this.present = kernel.withRoom(this.present, (words.length + 31) >> 5);
    this.shadows = kernel.withRoom(this.shadows, end);
    this.words.set(words);
    this.shadows.set(shadows, entrySize);
    const [wordsAt, presentAt, shadowsAt] = [this.words, this.present, this.shadows].map((array) => array.byteOffset);
    this.loops.indexState(wordsAt, words.length, presentAt, shadowsAt, end, entrySize);
    this.round = round;
  }

  /** Starts on a shard. `preferred` has 1 for each tie to choose among first; the rest count if none of those is located. */
  enter({ offsets, neighbours }: Adjacency, preferred: Uint8Array = new Uint8Array(0)): void {
    const { kernel } = this.candidates;
    const longest = longestRow(offsets);
    this.candidates.prepare(longest, this.rule.table);
    this.labels = kernel.withRoom(this.labels, longest);
    this.labelsAt = this.labels.byteOffset | 0;
    this.ties = kernel.withRoom(this.ties, longest);
    this.loops.useLists(this.labelsAt, this.ties.byteOffset);
    this.chosen = withRoom(this.chosen, longest);
    this.distances = withRoom(this.distances, longest);
    this.heard = kernel.withRoom(this.heard, neighbours.length);
    this.heard.set(neighbours);
    this.loops.fetchWords(this.heard.byteOffset, neighbours.length);
    this.offsets = offsets;
    this.preferred = preferred;
  }

  /** A user's word after the round before. */
  wordOf(user: number): number {
    const word = this.words[user];
    return word & FLAG.shadowed ? wordOf(this.shadows[word >>> FLAG_BITS], word & ((1 << FLAG_BITS) - 1)) : word;
  }

  heldOutGroupOf(shadowedUser: number): number {
    return this.shadows[(this.words[shadowedUser] >>> FLAG_BITS) + SHADOW.heldOutGroup];
  }

  /** Lists a row's located neighbours, as the real run or a held-out group's shadow run sees them. Gives all their flags. */
  gather(row: number, group: number): number {
    this.length = this.loops.gather(this.offsets[row], this.offsets[row + 1], group);
    this.group = group;
    return this.found[FOUND.flags];
  }

  /** As bits, the shadow runs in which a neighbour has another label, or only those in which one is a held-out seed. */
  shadowGroups(heldOutOnly: boolean): number {
    return this.found[heldOutOnly ? FOUND.heldOut : FOUND.differing];
  }

  /** The row's label by the rule, or -1. */
  choose(tieHash: number): number {
    const { candidates, rule, length } = this;
    if (length <= 1) return length === 0 ? -1 : this.labels[0];
    if (this.preferred.length > 0 || (this.group !== REAL_RUN && length > SHADOW_SAMPLE)) this.tallySome();
    else candidates.tally(this.labelsAt, length);
    const label = candidates.labels[rule.select(candidates, tieHash)];
    return rule.maxDispersionKm !== undefined && this.dispersionKm(label) > rule.maxDispersionKm ? -1 : label;
  }

  /** Fills `counts`, and gives the sum of 1 / (1 + km) over the neighbours with another label. */
  compareWith(label: number, nearKm: number): number {
    return this.loops.compareNeighbours(this.length, this.group, label, nearKm);
  }

  private tallySome(): void {
    const { labels, ties, preferred, chosen, length } = this;
    let count = 0;
    for (let i = 0; i < length && preferred.length > 0; i++) if (preferred[ties[i]]) chosen[count++] = labels[i];
    const from = count > 0 ? chosen : labels;
    count ||= length;
    const kept = this.group === REAL_RUN ? count : Math.min(count, SHADOW_SAMPLE);
    for (let i = 0; i < kept; i++) chosen[i] = from[Math.floor((i * count) / kept)];
    this.candidates.fill(chosen, kept, this.rule.table);
  }

  private dispersionKm(label: number): number {
    const { table } = this.rule;
    const distances = this.distances.subarray(0, this.length);
    for (let i = 0; i < distances.length; i++) {
      distances[i] = fineDistance(table, label * POINT_SIZE, table, this.labels[i] * POINT_SIZE);
    }
    distances.sort();
    return (EQUATOR_RADIUS_KM * (distances[(distances.length - 1) >> 1] + distances[distances.length >> 1])) / 2;
  }
}
