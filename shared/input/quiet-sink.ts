import type { RecordSink } from './records.ts';

/** Spread this to make a sink that takes only some records. */
export const QUIET_SINK: RecordSink = {
  tie() {},
  seed() {},
  post() {},
  notice() {},
  place() {},
  profile() {},
  exclusion() {},
  identity() {},
};
