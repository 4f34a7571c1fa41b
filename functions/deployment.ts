import { PRICES, type Prices } from './cost/prices.ts';

/** The settings that a run's cost and time depend on. */
export interface Capacity {
  /** Of the functions that do the steps. */
  readonly memoryMb: number;
  /** The most functions that one run keeps busy. */
  readonly maxConcurrency: number;
  readonly prices: Prices;
}

/** Within the quotas of a new account. */
export const DEFAULT_CAPACITY: Capacity = { memoryMb: 3008, maxConcurrency: 8, prices: PRICES };

/** What the stack tells its functions, through their environment, and the `cloud` commands, through its outputs. */
export interface Deployment extends Capacity {
  readonly region: string;
  /** Users' files: `DATASET/job.json`, `DATASET/inbox/` and whatever else a job names. Versioned. */
  readonly uploadsBucket: string;
  /** Working objects, under `DATASET/RUN/`. They hold exact homes. */
  readonly workBucket: string;
  /** Run folders, under `DATASET/RUN/`. */
  readonly resultsBucket: string;
  readonly runsTable: string;
  readonly pagesTable: string;
  readonly tombstonesTable: string;
}

/** What only the `cloud` commands are told: the functions cannot be, since these are made from them. */
export interface StackOutputs extends Deployment {
  readonly apiUrl: string;
  readonly runMachineArn: string;
}

export const DEPLOYMENT_VARIABLE = 'WHEREABOUTS_DEPLOYMENT';

/** Lambda's longest timeout. */
export const FUNCTION_SECONDS = 900;

/** A function takes on no new part after this long, so each part has nearly all of `FUNCTION_SECONDS` to itself. */
export const SHIFT_SECONDS = 60;

/** Of the functions that only move pages and pointers. */
export const LIGHT_MEMORY_MB = 1024;

/** What a new on-demand table takes. */
export const TABLE_UNITS_PER_SECOND = 4000;

/** These few can write faster than a table takes it, so more would only be paid to wait. */
export const MOST_PUBLISHERS = 4;

/** The names under which DynamoDB and S3 ask a caller to slow down. */
export const THROTTLING_ERRORS = [
  'ThrottlingException',
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'SlowDown',
];
