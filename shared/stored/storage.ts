// The boundary between the API and where a run is kept: a folder on a laptop, DynamoDB and S3 on AWS.

/** Where a page lies. A table of pages needs only `file` and `page`; a folder needs only `file` and the bytes. */
export interface PageAddress {
  /** The name of the result file that the page was written in. */
  readonly file: string;
  /** Its position in that file, as `splitPages` counts. */
  readonly page: number;
  readonly start: number;
  readonly end: number;
}

/** One complete run. Nothing in it ever changes, so readers may keep what they have read. */
export interface RunStorage {
  /** A whole result file, by the name given to `putResult`; undefined if the run has none. */
  readFile(name: string): Promise<Uint8Array | undefined>;
  /** These pages, in order. They are distinct, and all exist. */
  readPages(addresses: readonly PageAddress[]): Promise<Uint8Array[]>;
  /** A result file as a stream, for downloads; undefined if the run has none. */
  openFile(name: string): Promise<{ readonly bytes: number; open(): AsyncIterable<Uint8Array> } | undefined>;
}

/** The erased accounts of a dataset, as account keys. They outlive runs, and a write shows in the very next read. */
export interface Tombstones {
  /**
   * Those of these distinct keys that are erased, each with whether its erasure found an account. It may add the
   * erasures of the same ids on other layers.
   */
  among(keys: readonly string[]): Promise<ReadonlyMap<string, boolean>>;
  all(): Promise<ReadonlySet<string>>;
  /** `found` says that a run held the accounts, which tells a repeated erasure from a repeated typing mistake. */
  add(keys: readonly string[], found: boolean): Promise<void>;
}

/** How a run stands. It is sent as it is, with any further fields. */
export interface RunStatus {
  readonly run: string;
  /** `published` for the run that answers lookups. On AWS also such as `running` and `failed`. */
  readonly state: string;
  /** Why the run failed or was not published. */
  readonly message?: string;
}

/** Takes erased people out of the stored files. */
export interface Removal {
  /** Asks for it, and does not wait. */
  soon(): void;
  /** Settles when all that was asked for has been done, or has failed. */
  done(): Promise<void>;
}

/** All that the API reads and writes for one dataset. */
export interface Dataset {
  readonly tombstones: Tombstones;
  /** Absent where stored files are never rewritten. */
  readonly removal?: Removal;
  /**
   * The run that answers lookups now, if any has finished. Give the same object for as long as it is the same run:
   * its index and model are cached by that identity.
   */
  published(): Promise<RunStorage | undefined>;
  /** The status of a run, by default the latest; undefined if there is no such run. */
  status(run?: string): Promise<RunStatus | undefined>;
  /** The largest file that the API may send, where something in front of it sets a limit. */
  readonly maxDownloadBytes?: number;
}
