import { type Constant, Kernel } from '../../bytes/kernel.ts';
import { bytesOf } from '../../bytes/pack.ts';
import { AREA_LEVELS } from '../../places/area-levels.ts';
import { BLOCKS, CANDIDATE_FEATURES, OUTPUTS_AT, WEIGHTS } from '../features.ts';
import { MOST_REGIONS } from '../prior/regions.ts';
import { KERNELS, SCALES, SCALES_KM } from '../prior/scales.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { LABEL_SHARES, LEVELS, MESSAGE, MODES } from './messages.ts';

// The buffers that the tie scorer shares with kernels/fusion. scripts/build-kernels.ts declares them there from this
// table, so both sides agree on every length, and a view ends where its buffer does.

/** A hub hears this many seeds, and as many other friends, evenly spaced among its ties. */
export const MOST_FRIENDS = 128;
export const MOST_LANDMARKS = 8;
export const MOST_CANDIDATES = 12;
export const MOST_COMPONENTS = MOST_REGIONS + 256;
/** A posterior is summed from at most this many tables of areas, so a lighter part of it adds nothing. */
export const MOST_TABLES = 335;
/** No blob is lighter. */
export const LEAST_BLOB = 0.004;
export const MOST_BLOBS = 252;
export const ERROR_BINS = 52;
/** The kernels work on four values at a time, and may go that far past the last. */
const SPARE = 4;
/** Of one user. */
export const MOST_TIES = 2 * MOST_FRIENDS;
export const MOST_VOTES = MODES * MOST_TIES + MOST_LANDMARKS;
/** Users are scored this many at a time, or as many as have this many ties. */
export const [BATCH, BATCH_TIES] = [32, 2 * MOST_TIES];
/** A landmark is heard as a tie is, with one mode, from the position `BATCH_TIES` on. */
const BATCH_HEARD = BATCH_TIES + BATCH * MOST_LANDMARKS;
export const BATCH_VOTES = MODES * BATCH_TIES + BATCH * MOST_LANDMARKS + SPARE;
const BATCH_CANDIDATES = BATCH * MOST_CANDIDATES + SPARE;
export const TIE_COLUMN = BATCH_TIES + SPARE;
/** What a friend's own home adds to an entry's mark, where every vote adds 1. */
export const HOME_MARK = 1 << 16;
/** Floats for a candidate's scales: two vectors. */
export const SCALE_STRIDE = 8;
/** The sets of `TIE` bits. */
export const TIE_KINDS = 128;
export const MODE_KINDS = Object.keys(BLOCKS.mode.at).length;

export const INT_BUFFERS = {
  /** By user: their hash, and the site that they are known or report to live at, or -1. */
  hashes: BATCH,
  homes: BATCH,
  /** By user: the friends who had something to say, and the fewest ties from the user to evidence. */
  informants: BATCH,
  fewestHops: BATCH,
  /** By user: where their ties, landmarks, votes and entries start. Their candidates have `MOST_CANDIDATES` places. */
  firstTies: BATCH + 1,
  firstLandmarks: BATCH + 1,
  firstVotes: BATCH + 1,
  firstEntries: BATCH + 1,
  candidateCounts: BATCH,
  /** By tie: the friend; a byte each for common friends, times in touch and `TIE` bits; and the friend's message. */
  tieFriends: BATCH_TIES,
  tieLinks: BATCH_HEARD,
  heard: MESSAGE * BATCH_HEARD,
  /** By vote: its mode's position in `heard`; its site and then that site's entry; and its place in `modeFactors`. */
  votes: BATCH_VOTES,
  voteEntries: BATCH_VOTES,
  voteModes: BATCH_VOTES,
  /** By entry: a site that some votes of one user name; their mark; and its cell and finest scale. */
  entrySites: BATCH_VOTES,
  entryMarks: BATCH_VOTES,
  entryCells: BATCH_VOTES,
  candidateEntries: BATCH_CANDIDATES,
  candidateSites: BATCH_CANDIDATES,
  /** By component: see `Posterior`. */
  componentSites: MOST_COMPONENTS,
  componentIsArea: MOST_COMPONENTS,
  componentBounds: MOST_COMPONENTS,
  /** By mode, the site that heads it. */
  modeSites: MODES,
  /** The areas in which the posterior has any mass, and how many they are. */
  touchedAreas: 2 * AREA_LEVELS.length * MOST_TABLES,
  touches: 1,
};

export const FLOAT_BUFFERS = {
  /** Learnt: a weight for each feature of a tie, and a factor for each set of `TIE` bits and each kind and level of mode. */
  featureWeights: BLOCKS.tie.size,
  kindFactors: TIE_KINDS,
  modeFactors: MODE_KINDS * LEVELS,
  /** Learnt: a row for the odds and for each scale. */
  outputWeights: WEIGHTS - OUTPUTS_AT,
  elsewhereWeights: BLOCKS.elsewhere.size,
  scaleKms: SCALE_STRIDE,
  scaleKernels: KERNELS.length + SPARE,
  sharesByByte: LABEL_SHARES.length,
  /** By user: their friends; whether they have text; their friends' summed label shares, and how near labels are. */
  degrees: BATCH,
  hasTexts: BATCH,
  labelShares: BATCH,
  nearLabels: BATCH,
  /** By user: the weight of all votes; a column for each feature of the remainder; and its weight. */
  allVotes: BATCH,
  elsewhereInputs: BLOCKS.elsewhere.size * BATCH,
  remainders: BATCH,
  /** By tie: its user's friends; a column for each feature; and the weight that those give. */
  tieDegrees: BATCH_TIES + 4 * SPARE,
  tieFeatures: BLOCKS.tie.size * TIE_COLUMN,
  tieWeights: BATCH_HEARD,
  voteWeights: BATCH_VOTES,
  /** By entry: its summed votes, and its place in km from the Earth's centre. */
  entryWeights: BATCH_VOTES,
  entryXs: BATCH_VOTES,
  entryYs: BATCH_VOTES,
  entryZs: BATCH_VOTES,
  /** By candidate: how much likelier the text makes it; its weight; and the odds of each scale. */
  textRatios: BATCH_CANDIDATES,
  candidateWeights: BATCH_CANDIDATES,
  bandwidthOdds: SCALE_STRIDE * BATCH_CANDIDATES,
  /** For the last user's candidates, a column for the votes around them at each scale, and for each feature. */
  votesAround: SCALES * MOST_CANDIDATES,
  candidateInputs: CANDIDATE_FEATURES * MOST_CANDIDATES,
  /** In learning: the slopes in one candidate's outputs and inputs, and the gradient of `outputWeights`. */
  outputSlopes: 1 + SCALES,
  inputSlopes: CANDIDATE_FEATURES,
  outputGradient: WEIGHTS - OUTPUTS_AT,
  /** By component: see `Posterior`. */
  componentWeights: MOST_COMPONENTS,
  componentBandwidths: MOST_COMPONENTS * SCALES,
  /** In a product: see kernels/fusion/product.ts. */
  componentOpenings: MOST_COMPONENTS,
  responsibilities: MOST_COMPONENTS * SCALE_STRIDE,
  leftOver: 2,
  modeProbabilities: MODES,
  /** By blob: see `Blobs`. */
  blobWeights: MOST_BLOBS + SPARE,
  blobXs: MOST_BLOBS + SPARE,
  blobYs: MOST_BLOBS + SPARE,
  blobZs: MOST_BLOBS + SPARE,
  blobSpreads: MOST_BLOBS + SPARE,
  /** The point being tried, and the weight up to each bin of distance from it: see `ErrorDistribution`. */
  point: 4,
  errorBins: ERROR_BINS,
};

interface Loops extends Record<keyof typeof INT_BUFFERS | keyof typeof FLOAT_BUFFERS, Constant> {
  useSites(sites: number, spreads: number, areas: number, logDensities: number, rings: number): void;
  countCommonFriends(
    rows: number,
    offsets: number,
    neighbours: number,
    tags: number,
    sketches: number,
    width: number,
    marks: number,
  ): void;
  collectVotes(users: number, messages: number): void;
  shortlist(users: number): void;
  weighCandidates(users: number, withBandwidths: number): void;
  throughOutputs(candidate: number): void;
  takeCandidates(user: number, withBandwidths: number): number;
  normaliseBandwidths(component: number): void;
  takeAround(size: number, site: number, scale: number): number;
  findModes(size: number, most: number, perSquaredScale: number): number;
  multiply(first: number, size: number, rest: number): number;
  useAreaTree(...arrays: number[]): void;
  useAreaTables(directory: number, pool: number, poolBytes: number): void;
  holds(outer: number, inner: number): number;
  shareWithin(node: number, area: number): number;
  tableOver(area: number): number;
  massIn(area: number): number;
  massesAround(area: number): number;
  sumAreas(masses: number, size: number, remainder: number): number;
  cutIntoRings(size: number, drift: number, leastBlob: number): number;
  worthOf(blobs: number, perTolerance: number): number;
  shift(blobs: number, perTolerance: number): void;
  hedge(blobs: number, perTolerance: number): number;
  binErrors(blobs: number, extentKm: number): void;
  binOf(squared: number): number;
  binAt(probability: number): number;
}

export interface Scratch {
  readonly loops: Loops;
  readonly ints: Record<keyof typeof INT_BUFFERS, Int32Array>;
  readonly floats: Record<keyof typeof FLOAT_BUFFERS, Float32Array>;
  /** Whose prior over areas the kernels have. */
  areas?: object;
  /** Gives the kernels a prior's sites, and the density around them. */
  useSites(prior: SpatialPrior): void;
  /** An array in the kernels' memory. It takes the place of the last one of that name, and starts with its values. */
  room(name: string, length: number): Int32Array;
  /** Where the kernels find an array: in place if it is a room, or else copied to the room of that name. */
  addressOf(name: string, array: ArrayBufferView): number;
}

const MOST_COPIES = 32;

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
  const [rooms, isRoom] = [new Map<string, Int32Array>(), new WeakSet<object>()];
  const room: Scratch['room'] = (name, length) => {
    const last = rooms.get(name) ?? new Int32Array(0);
    const whole = kernel.withRoom(last, length + SPARE, last.length);
    const part = whole.subarray(0, length);
    rooms.set(name, whole);
    isRoom.add(part);
    return part;
  };
  const addressOf: Scratch['addressOf'] = (name, array) => {
    if (isRoom.has(array)) return array.byteOffset;
    const copy = room(name, Math.ceil(array.byteLength / 4));
    bytesOf(copy).set(bytesOf(array));
    return copy.byteOffset;
  };
  // The folds of a run share their sites, and learning goes back and forth among them.
  const copies = new Map<object, number>();
  const copyOf = (table: Float32Array | Int32Array): number => {
    if (!copies.has(table)) copies.set(table, addressOf(`table ${copies.size}`, table));
    return copies.get(table) as number;
  };
  let inUse: Float32Array | undefined;
  const useSites: Scratch['useSites'] = ({ sites, siteSpreads, siteAreas, logDensities, rings }) => {
    if (logDensities === inUse) return;
    if (!copies.has(sites) || copies.size > MOST_COPIES) copies.clear();
    inUse = logDensities;
    loops.useSites(copyOf(sites), copyOf(siteSpreads), copyOf(siteAreas), copyOf(logDensities), copyOf(rings));
  };
  const scratch = {
    loops,
    areas: undefined,
    useSites,
    room,
    addressOf,
    ints: views(Int32Array, INT_BUFFERS),
    floats: views(Float32Array, FLOAT_BUFFERS),
  } as Scratch;
  scratch.floats.scaleKms.set(SCALES_KM);
  scratch.floats.scaleKernels.set(KERNELS);
  scratch.floats.sharesByByte.set(LABEL_SHARES);
  return scratch;
}
