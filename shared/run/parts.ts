import { sumCounts } from '../stats/sums.ts';
import { type Checksums, summing } from './checksums.ts';
import type { WorkingObject } from './objects.ts';
import { workingObject } from './objects.ts';
import type { Counts, Run, Step } from './step.ts';
import type { Store } from './store.ts';

/** Stored when a part is done: the mark by which a resumed run skips it, and the source of `run.json`'s figures. */
export interface Receipt {
  readonly counts: Counts;
  readonly seconds: number;
  /** The result files that the part wrote. */
  readonly files: Checksums;
}

const receiptsOf = (run: Run, step: Step): WorkingObject<Receipt> =>
  workingObject(step.scope, `done/${step.name}-${run.round}`);

/** Does one part of a step, unless it is done already. Both drivers run every step through this. */
export async function runPart(run: Run, step: Step, part: number): Promise<void> {
  const receipts = receiptsOf(run, step);
  if (await receipts.exists(run, part)) return;
  const started = performance.now();
  const files: Record<string, string> = {};
  const putResult: Store['putResult'] = (name, chunks) =>
    run.store.putResult(
      name,
      summing(chunks, (checksum) => Object.assign(files, { [name]: checksum })),
    );
  const counts = await (await step.load())({ ...run, store: { ...run.store, putResult } }, part);
  const receipt: Receipt = { counts, files, seconds: (performance.now() - started) / 1000 };
  await receipts.save(run, receipt, part);
}

/** A finished step's counts and seconds in `run.round`, summed over its parts. */
export async function loadReceipt(run: Run, step: Step): Promise<Receipt & { readonly parts: number }> {
  const parts = await step.parts(run);
  const receipts = await receiptsOf(run, step).loadAll(run, parts);
  const seconds = receipts.reduce((sum, receipt) => sum + receipt.seconds, 0);
  const files = Object.assign({}, ...receipts.map((receipt) => receipt.files));
  return { parts, seconds, files, counts: sumCounts(receipts.map((receipt) => receipt.counts)) };
}

/** Makes `Run.remember` for one process and one job. */
export function createMemory(): Run['remember'] {
  const slots = new Map<string, { version: string; value: Promise<unknown> }>();
  return <T>(slot: string, version: string, load: () => Promise<T>): Promise<T> => {
    const kept = slots.get(slot);
    if (kept?.version === version) return kept.value as Promise<T>;
    slots.delete(slot);
    const value = load();
    slots.set(slot, { version, value });
    // A failed read must not be remembered, or a retry in the same process would fail the same way.
    value.catch(() => slots.delete(slot));
    return value;
  };
}
