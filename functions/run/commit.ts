import type { RunRecord } from '../../shared/run/record.ts';
import type { Cloud } from '../aws/connect.ts';
import { readJson } from '../aws/objects.ts';
import { uploadObject } from '../aws/upload.ts';
import { type Prices, priceUsd, type Usage } from '../cost/prices.ts';
import { type RunRef, resultAddress } from '../stores/layout.ts';
import {
  endRun,
  meteredUsage,
  movePublished,
  type PublishedPointer,
  type RunEntry,
  readPublished,
  updateRun,
} from '../stores/runs.ts';
import { objectionTo } from './verdict.ts';

/** `run.json` on AWS. */
export interface CloudRunRecord extends RunRecord {
  readonly cloud: RunRef & {
    readonly metered: Usage;
    readonly prices: Prices;
    readonly meteredUsd: number;
    readonly estimatedUsd?: number;
  };
}

/** Adds the cost so far to `run.json`, and gives the pointer that would publish the run. */
export async function recordCost(cloud: Cloud, { dataset, run }: RunRef, entry: RunEntry): Promise<PublishedPointer> {
  const address = resultAddress(cloud, { dataset, run }, 'run.json');
  const record = await readJson<RunRecord>(cloud.s3, address);
  const metered = meteredUsage(entry);
  const { prices } = cloud;
  const cost = { metered, prices, meteredUsd: priceUsd(metered, prices), estimatedUsd: entry.estimatedUsd };
  const withCost: CloudRunRecord = { ...record, cloud: { dataset, run, ...cost } };
  await uploadObject(cloud.s3, address, [Buffer.from(`${JSON.stringify(withCost, undefined, 2)}\n`)]);
  return { run, rank: entry.rank, located: record.counts.located, coverage: record.coverage };
}

/** Publishes a run whose pages are all in the table, judging it afresh whenever another run moves the pointer first. */
export async function commit(
  cloud: Cloud,
  ref: RunRef,
  candidate: PublishedPointer,
  publishAnyway: boolean,
): Promise<void> {
  for (;;) {
    const published = await readPublished(cloud, ref.dataset);
    if (published?.run === ref.run) break;
    const objection = objectionTo(candidate, published, publishAnyway);
    if (objection !== undefined) return endRun(cloud, ref, objection);
    // Noted before the move, so that the replaced pages are cleaned up even if this function dies just after it.
    await updateRun(cloud, ref, { set: { replaces: published?.run } });
    if (await movePublished(cloud, ref.dataset, published, candidate)) break;
  }
  await endRun(cloud, ref, { stage: 'complete', wasPublished: 1 });
}
