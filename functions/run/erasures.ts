import { withErasures } from '../../shared/erasure/exclusions.ts';
import { checkLateErasures } from '../../shared/erasure/former-layers.ts';
import type { Job } from '../../shared/run/job.ts';
import type { RunRecord } from '../../shared/run/record.ts';
import { readRecord } from '../../shared/stored/reader.ts';
import type { Cloud } from '../aws/connect.ts';
import { openResults } from '../stores/dataset.ts';
import { type RunRef, workAddress } from '../stores/layout.ts';
import { readPublished } from '../stores/runs.ts';
import { createS3Store } from '../stores/s3-store.ts';
import { createTombstones } from '../stores/tombstones.ts';

async function publishedRecord(cloud: Cloud, dataset: string): Promise<RunRecord | undefined> {
  const published = await readPublished(cloud, dataset);
  return published && readRecord(openResults(cloud, { dataset, run: published.run }));
}

/** Erased users join the job as people who opted out. A file is named by its content, so a second start adds its own. */
export async function excludeErased(cloud: Cloud, ref: RunRef, job: Job): Promise<Job> {
  const erased = await createTombstones(cloud, ref.dataset).all();
  return withErasures(job, erased, await publishedRecord(cloud, ref.dataset), async (digest, bytes) => {
    await createS3Store(cloud, ref).put(`cloud/erased/${digest}`, [bytes]);
    return { location: workAddress(cloud, ref, `cloud/erased/${digest}`).Key, version: '' };
  });
}

/** Stops a run that could publish someone who was erased while it was made. */
export async function checkErasures(cloud: Cloud, { dataset }: RunRef, job: Job): Promise<void> {
  const erased = await createTombstones(cloud, dataset).all();
  if (erased.size > 0) checkLateErasures(job, erased, await publishedRecord(cloud, dataset));
}
