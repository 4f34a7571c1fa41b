// The constants of the cost model. `npm run bench:cloud` prints what it measures in the form of `MODELS`.

/** What a job's files do not say until they are read. */
export const GUESSES = {
  /** As in Jurgens' graph. */
  tiesPerUser: 5.3,
  postsPerUser: 10,
  /** For a job with no file of seeds. */
  seedShare: 0.05,
  /** The pipeline's own defaults: hiding every seed would take this many groups. */
  graphRounds: 4,
  heldOut: 4000,
  heldOutGroups: 10,
  /** For zstd and Parquet, which are not sampled. */
  expansion: 4,
  postBytes: 300,
  rowBytes: 20,
} as const;

/** What some of a run's steps add to it. */
export interface Terms {
  /** Steps of one part, and steps of a part for each shard. */
  readonly singleSteps: number;
  readonly shardSteps: number;
  /** S3 requests: a shard's own, and those of exchanges, in which each shard reads from each shard or piece. */
  readonly writesPerShard: number;
  readonly readsPerShard: number;
  readonly readsPerShardPair: number;
  readonly readsPerShardAndPiece: number;
  /** Processor seconds for a million ties or, under `posts`, a million posts: in steps of one part, and in others. */
  readonly singleSeconds: number;
  readonly sharedSeconds: number;
  readonly pageBytesPerUser: number;
}

export interface MethodModel {
  /** For ties and seeds: the steps outside loops, and one pass of a round over the shards. */
  readonly once: Partial<Terms>;
  readonly round: Partial<Terms>;
  /** What posts add to those. */
  readonly posts: Partial<Terms>;
}

/** `median` stands for all the papers' methods. */
export const MODELS: Readonly<Record<'median' | 'fusion', MethodModel>> = {
  median: {
    once: {
      singleSteps: 7,
      shardSteps: 4,
      writesPerShard: 22.9,
      readsPerShard: 35.6,
      readsPerShardPair: 3.9,
      readsPerShardAndPiece: 2,
      singleSeconds: 0.14,
      sharedSeconds: 1.41,
      pageBytesPerUser: 20.4,
    },
    round: { shardSteps: 1, writesPerShard: 2.5, readsPerShard: 5.27, sharedSeconds: 0.244 },
    posts: {
      singleSteps: 2,
      shardSteps: 6,
      writesPerShard: 13.5,
      readsPerShard: 30.8,
      readsPerShardPair: 9.85,
      singleSeconds: 1.65,
      sharedSeconds: 17.3,
      pageBytesPerUser: 3.41,
    },
  },
  fusion: {
    once: {
      singleSteps: 9,
      shardSteps: 9,
      writesPerShard: 37.2,
      readsPerShard: 66.6,
      readsPerShardPair: 3.9,
      readsPerShardAndPiece: 2,
      singleSeconds: 0.201,
      sharedSeconds: 3.45,
      pageBytesPerUser: 30.4,
    },
    round: {
      singleSteps: 0.75,
      shardSteps: 1,
      writesPerShard: 2,
      readsPerShard: 7.4,
      singleSeconds: 0.0102,
      sharedSeconds: 0.338,
    },
    posts: {
      singleSteps: 3,
      shardSteps: 7,
      writesPerShard: 17.9,
      readsPerShard: 56.5,
      readsPerShardPair: 9.85,
      singleSeconds: 2.64,
      sharedSeconds: 54.4,
      pageBytesPerUser: 39.3,
    },
  },
};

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
  /** What a new table takes. */
  writeUnitsPerSecond: 4000,
} as const;
