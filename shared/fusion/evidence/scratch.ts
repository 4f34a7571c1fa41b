import { type Constant, Kernel } from '../../bytes/kernel.ts';
import { BLOCKS, INPUTS, OUTPUTS_AT, WEIGHTS } from '../features.ts';
import { KERNELS } from '../prior/scales.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { LEVELS, MODES } from './messages.ts';

// The buffers that the tie scorer shares with kernels/fusion. scripts/build-kernels.ts declares them there from this
// table, so both sides agree on every length, and a view ends where its buffer does.

/** A hub hears this many seeds, and as many other friends, evenly spaced among its ties. */
export const MOST_FRIENDS = 128;
export const MOST_LANDMARKS = 8;
export const MOST_CANDIDATES = 12;
/** Only this many components are merged into modes: in a round a posterior seldom has more. */
export const MOST_MERGED = 48;
/** No blob is lighter. */
export const LEAST_BLOB = 0.004;
export const MOST_BLOBS = 252;
export const ERROR_BINS = 52;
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
  candidateSites: MOST_CANDIDATES,
  /** The fewest ties from the user to evidence. */
  fewestHops: 1,
  /** By component of a posterior whose modes are wanted, its site; and by mode, the site that heads it. */
  componentSites: MOST_MERGED,
  modeSites: MODES,
};

export const FLOAT_BUFFERS = {
  /** Learnt: a weight for each feature of a tie, and a factor for each set of `TIE` bits and each kind and level of mode. */
  featureWeights: BLOCKS.tie.size,
  kindFactors: TIE_KINDS,
  modeFactors: MODE_KINDS * LEVELS,
  /** Learnt: a row for the odds and for each scale, then one for each hidden unit. */
  outputWeights: WEIGHTS - OUTPUTS_AT,
  elsewhereWeights: BLOCKS.elsewhere.size,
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
  /** By candidate: how much likelier the text makes it. */
  textRatios: MOST_CANDIDATES,
  elsewhereInputs: BLOCKS.elsewhere.size,
  /** By candidate: the votes around it at each scale; its features and hidden units; and its weight, then the remainder's. */
  votesAround: SCALE_STRIDE * MOST_CANDIDATES,
  candidateInputs: INPUTS * MOST_CANDIDATES,
  candidateWeights: MOST_CANDIDATES + SPARE,
  /** The odds of each scale, for the candidate last asked about. */
  bandwidthOdds: SCALE_STRIDE,
  /** By component of a posterior whose modes are wanted. */
  componentWeights: MOST_MERGED + SPARE,
  modeProbabilities: MODES,
  /** By blob: see `Blobs`. */
  blobWeights: MOST_BLOBS + SPARE,
  blobXs: MOST_BLOBS + SPARE,
  blobYs: MOST_BLOBS + SPARE,
  blobZs: MOST_BLOBS + SPARE,
  blobSpreads: MOST_BLOBS + SPARE,
  /** The point being tried, and the weight in each bin of distance from it: see `ErrorDistribution`. */
  point: 4,
  errorBins: ERROR_BINS,
};

interface Loops extends Record<keyof typeof INT_BUFFERS | keyof typeof FLOAT_BUFFERS, Constant> {
  listVotes(ties: number, degree: number, home: number): number;
  countVotes(votes: number): number;
  useSites(sites: number, logDensities: number): void;
  shortlist(size: number, hash: number): number;
  weighCandidates(
    count: number,
    size: number,
    inputCount: number,
    degree: number,
    hasText: number,
    labelShare: number,
  ): void;
  weighBandwidths(candidate: number, inputCount: number): void;
  poolCandidates(count: number): void;
  widenBandwidths(candidate: number): void;
  findModes(size: number, most: number, leastMode: number, perSquaredScale: number): number;
  worthOf(blobs: number, perTolerance: number): number;
  shift(blobs: number, perTolerance: number): void;
  hedge(blobs: number, perTolerance: number): number;
  binErrors(blobs: number, extentKm: number): void;
  binOf(squared: number): number;
}

export interface Scratch {
  readonly loops: Loops;
  readonly ints: Record<keyof typeof INT_BUFFERS, Int32Array>;
  readonly floats: Record<keyof typeof FLOAT_BUFFERS, Float32Array>;
  /** Gives the kernels a prior's sites, and the density around them. */
  useSites(prior: Pick<SpatialPrior, 'sites' | 'logDensities'>): void;
}

const MOST_COPIES = 16;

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
  // The folds of a run share their sites, and learning goes back and forth among them.
  const copies = new Map<Float32Array, number>();
  let inUse: Float32Array | undefined;
  const copyOf = (table: Float32Array): number => {
    if (!copies.has(table)) {
      const copy = kernel.floats(table.length + SPARE);
      copy.set(table);
      copies.set(table, copy.byteOffset);
    }
    return copies.get(table) as number;
  };
  const useSites: Scratch['useSites'] = ({ sites, logDensities }) => {
    if (logDensities === inUse) return;
    if (!copies.has(sites) || copies.size > MOST_COPIES) {
      copies.clear();
      kernel.clear();
    }
    inUse = logDensities;
    loops.useSites(copyOf(sites), copyOf(logDensities));
  };
  const scratch = {
    loops,
    useSites,
    ints: views(Int32Array, INT_BUFFERS),
    floats: views(Float32Array, FLOAT_BUFFERS),
  } as Scratch;
  scratch.floats.scaleKernels.set(KERNELS);
  return scratch;
}
