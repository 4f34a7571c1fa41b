import type { Method } from '../../shared/run/methods.ts';
import measured from './measured.json' with { type: 'json' };

// The constants of the cost model. `npm run bench:cloud -- --write` renews those of measured.json.

/** What a job's files do not say until they are read. */
export const GUESSES = {
  /** As in Jurgens' graph. */
  tiesPerUser: 5.3,
  postsPerUser: 10,
  /** For a job with no file of seeds. */
  seedShare: 0.05,
  /** The pipeline's own defaults: hiding every seed would take this many groups. */
  heldOut: 4000,
  heldOutGroups: 10,
  /** For zstd and Parquet, which are not sampled. */
  expansion: 4,
  postBytes: 300,
  rowBytes: 20,
} as const;

/** What a step costs. How many parts it has, and how often it runs, follow from the list of steps. */
export interface StepCost {
  /** Processor seconds for a million ties, or a million posts: see `workOf`. */
  readonly seconds?: number;
  /** S3 requests of each part, besides those below. */
  readonly writes?: number;
  readonly reads?: number;
  /** How often each part reads from every shard, as in an exchange. */
  readonly shardReads?: number;
  /** How often each function does, for what it keeps from part to part. */
  readonly shardReadsOfLane?: number;
  /** How often each part, and each function, reads from every piece of the input. */
  readonly pieceReads?: number;
}

/** Of a run with only ties and seeds, and of one that has posts too. */
interface ByInput<T> {
  readonly ties?: T;
  readonly posts?: T;
}

export interface Measured {
  /** DynamoDB write units. */
  readonly pageUnitsPerUser: Readonly<Record<'papers' | 'fusion', ByInput<number>>>;
  /** By the step's name. The `seconds` for posts come on top of those for ties; the requests take their place. */
  readonly steps: Readonly<Record<string, ByInput<StepCost> | undefined>>;
}

export const MEASURED: Measured = measured;

export const familyOf = (method: Method): 'papers' | 'fusion' => (method === 'fusion' ? 'fusion' : 'papers');

/** How many times a step goes over the data: once, but in a round once for each part that it has for a shard. */
export const workOf = ({ round, parts }: { readonly round: number; readonly parts: number }, shards: number): number =>
  round === 0 ? 1 : Math.max(1, parts / shards);

/** Assumed, not measured: the rig has no network, and no Step Functions to wait for. */
export const AWS_DELAYS = {
  /** An S3 request's latency. An exchange keeps sixteen under way. */
  requestSeconds: 0.02,
  exchangeRequestSeconds: 0.02 / 16,
  /** A call's own overhead. */
  callSeconds: 0.05,
  /** Fetching an input, once to cut it and once to read it. */
  bytesPerSecond: 40e6,
  /** Starting and ending a Distributed Map. */
  stepSeconds: 3,
} as const;
