// The constants of the cost model. `npm run bench:cloud` sets its estimate beside a metered run.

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
  /** For Parquet, and whatever else gives no sample of text. */
  expansion: 4,
  postBytes: 300,
  rowBytes: 20,
  /** What a run keeps of a post in JSON, with its profile. */
  keptPostBytes: 450,
  /** A longer line is a page of records, or a whole document. */
  longestRecordBytes: 8000,
} as const;

/** What the average step costs. Which steps a run has, and with how many parts, follows from the list of steps. */
export const STEP_COST = {
  /** Processor seconds for going over all shards once. */
  secondsPerMillionTies: 0.2,
  secondsPerMillionPosts: 0.45,
  /** S3 requests of each part. */
  writes: 3.2,
  reads: 4,
  /** How often each part reads from every shard, as in an exchange, and each function, for what it keeps. */
  shardReadsOfPart: 0.4,
  shardReadsOfLane: 1.5,
} as const;

/** DynamoDB write units. Fusion stores a posterior, and with posts the words that told most. */
export const PAGE_UNITS_PER_USER = { papers: 0.017, fusion: 0.037, fusionWithPosts: 0.068 } as const;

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
