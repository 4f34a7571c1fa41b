import { type Constant, Kernel } from '../../bytes/kernel.ts';
import { BLOCKS, INPUTS, OUTPUTS_AT, WEIGHTS } from '../features.ts';
import { KERNELS } from '../prior/scales.ts';
import { LEVELS, MODES } from './messages.ts';

// The buffers that the tie scorer shares with kernels/fusion. scripts/build-kernels.ts declares them there from this
// table, so both sides agree on every length, and a view ends where its buffer does.

/** A hub hears this many seeds, and as many other friends, evenly spaced among its ties. */
export const MOST_FRIENDS = 128;
export const MOST_LANDMARKS = 8;
export const MOST_CANDIDATES = 12;
/** Only this many components are merged into modes: in a round a posterior seldom has more. */
export const MOST_MERGED = 48;
/** The kernels work on four values at a time, and may go that far past the last. */
const SPARE = 4;
export const MOST_TIES = 2 * MOST_FRIENDS + SPARE;
export const MOST_VOTES = MODES * MOST_TIES + MOST_LANDMARKS + SPARE;
/** Floats for a candidate's scales: two vectors. */
export const SCALE_STRIDE = 8;
/** The sets of `TIE` bits. */
export const TIE_KINDS = 128;
export const MODE_KINDS = Object.keys(BLOCKS.mode.at).length;

export const INT_BUFFERS = {
  /** By tie: the friend's message, and a byte each for common friends, times in touch and `TIE` bits. */
  heardModes: MODES * MOST_TIES,
  heardTraits: MOST_TIES,
  heardLinks: MOST_TIES,
  /** By vote: its site and then that site's entry; its tie, or -1; and its place in `modeFactors`, or its landmark. */
  voteEntries: MOST_VOTES,
  voteTies: MOST_VOTES,
  voteModes: MOST_VOTES,
  /** By entry: a distinct site, its voters, and whether a friend's home is there. */
  entrySites: MOST_VOTES,
  entryVoters: MOST_VOTES,
  entryIsHome: MOST_VOTES,
  candidateEntries: MOST_CANDIDATES,
  /** The fewest ties from the user to evidence. */
  fewestHops: 1,
  /** By mode: the component that heads it. */
  modeComponents: MODES,
};

export const FLOAT_BUFFERS = {
  /** Learnt: a weight for each feature of a tie, and a factor for each set of `TIE` bits and each kind and level of mode. */
  featureWeights: BLOCKS.tie.size,
  kindFactors: TIE_KINDS,
  modeFactors: MODE_KINDS * LEVELS,
  /** Learnt: a row for the odds and for each scale, then one for each hidden unit. */
  outputWeights: WEIGHTS - OUTPUTS_AT,
  scaleKernels: KERNELS.length + SPARE,
  /** A column for each feature. */
  tieFeatures: BLOCKS.tie.size * MOST_TIES,
  voteWeights: MOST_VOTES,
  allVotes: 1,
  /** By entry: its summed votes, and its place in km from the Earth's centre. */
  entryWeights: MOST_VOTES,
  entryXs: MOST_VOTES,
  entryYs: MOST_VOTES,
  entryZs: MOST_VOTES,
  /** By candidate: the seeds' density at each scale, then how much likelier the text makes it, and its looseness. */
  surroundings: SCALE_STRIDE * MOST_CANDIDATES,
  /** By candidate: the votes around it at each scale; its features and hidden units; and its odds. */
  votesAround: SCALE_STRIDE * MOST_CANDIDATES,
  candidateInputs: INPUTS * MOST_CANDIDATES,
  candidateOdds: MOST_CANDIDATES + SPARE,
  /** The odds of each scale, for the candidate last asked about. */
  bandwidthOdds: SCALE_STRIDE,
  /** By component of a posterior whose modes are wanted. */
  componentWeights: MOST_MERGED + SPARE,
  componentXs: MOST_MERGED,
  componentYs: MOST_MERGED,
  componentZs: MOST_MERGED,
  modeProbabilities: MODES,
};

interface Loops extends Record<keyof typeof INT_BUFFERS | keyof typeof FLOAT_BUFFERS, Constant> {
  listVotes(ties: number, degree: number, home: number): number;
  countVotes(votes: number): number;
  shortlist(size: number, hash: number, most: number, leastShare: number): number;
  weighCandidates(
    count: number,
    size: number,
    inputCount: number,
    degree: number,
    logTotal: number,
    remoteness: number,
    allVotes: number,
  ): void;
  weighBandwidths(candidate: number, inputCount: number): void;
  findModes(size: number, most: number, leastMode: number, perSquaredScale: number): number;
}

export interface Scratch {
  readonly loops: Loops;
  readonly ints: Record<keyof typeof INT_BUFFERS, Int32Array>;
  readonly floats: Record<keyof typeof FLOAT_BUFFERS, Float32Array>;
}

export function createScratch(): Scratch {
  const kernel = new Kernel();
  const loops = kernel.loops<Loops>();
  const views = (type: Int32ArrayConstructor | Float32ArrayConstructor, lengths: Record<string, number>): object =>
    Object.fromEntries(
      Object.entries(lengths).map(([name, length]) => [
        name,
        new type(kernel.ownBytes as unknown as ArrayBuffer, loops[name as keyof typeof INT_BUFFERS].value, length),
      ]),
    );
  const scratch = {
    loops,
    ints: views(Int32Array, INT_BUFFERS),
    floats: views(Float32Array, FLOAT_BUFFERS),
  } as Scratch;
  scratch.floats.scaleKernels.set(KERNELS);
  return scratch;
}
