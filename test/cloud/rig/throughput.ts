import type { Json } from './template.ts';

const UNITS_PER_SECOND = 4000;
/** A deletion costs as much as its item did, which is taken to be a full page. */
const DELETION_UNITS = 3;

const unitsOf = ({ PutRequest }: Json): number =>
  PutRequest ? Math.ceil((0.75 * (PutRequest.Item.deflated?.B.length ?? 1)) / 1024) : DELETION_UNITS;

export type Throughput = ReturnType<typeof createThroughput>;

/** Holds batches to what a new on-demand table takes. Up to a second's worth can be saved up. */
export function createThroughput() {
  let [spare, sinceMs] = [UNITS_PER_SECOND, performance.now()];
  const totals = { offered: 0, admitted: 0 };
  return {
    /** Write requests so far. */
    totals,
    /** How many of a batch's first requests the table takes now. */
    admit(requests: readonly Json[]): number {
      const nowMs = performance.now();
      [spare, sinceMs] = [Math.min(UNITS_PER_SECOND, spare + (UNITS_PER_SECOND * (nowMs - sinceMs)) / 1000), nowMs];
      let admitted = 0;
      while (admitted < requests.length && unitsOf(requests[admitted]) <= spare) spare -= unitsOf(requests[admitted++]);
      totals.offered += requests.length;
      totals.admitted += admitted;
      return admitted;
    },
  };
}
