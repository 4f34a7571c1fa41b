import { createHash } from 'node:crypto';
import type { StoredFile } from '../../shared/run/job.ts';
import type { Cloud } from '../aws/connect.ts';
import { checkDatasetName, INBOX, JOB_FILE, type RunRef } from '../stores/layout.ts';
import { findAmong, findJobFile, listUploads } from '../stores/uploads.ts';

/** What EventBridge sends when S3 has a new object. */
export interface UploadEvent {
  readonly time: string;
  readonly detail: {
    readonly object: {
      readonly key: string;
      readonly size: number;
      readonly 'version-id': string;
      readonly sequencer: string;
    };
  };
}

/** What a schedule's rule sends. */
export interface ScheduleEvent {
  readonly time: string;
  readonly dataset: string;
}

export type TriggerEvent = UploadEvent | ScheduleEvent;

/** The run that an event asks for. Its name follows from the cause, so a repeated event asks for the same run. */
export interface Trigger extends RunRef {
  readonly rank: string;
  readonly jobFile: StoredFile | undefined;
  readonly uploads: readonly StoredFile[];
}

function nameRun(...cause: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(cause)).digest('hex').slice(0, 16);
}

/** The run that this version of a dataset's `job.json` starts. */
export const runOfJobFile = (dataset: string, version: string): string => nameRun(dataset, JOB_FILE, version);

/** Events are timed to the second. S3's sequencer orders the writes to one key within it, once padded to one length. */
const rankOf = (time: string | number, sequencer = ''): string =>
  `${new Date(time).toISOString()} ${sequencer.padStart(32, '0')}`;

const jobFileAmong = (uploads: readonly StoredFile[]): StoredFile | undefined =>
  uploads.find(({ name }) => name === JOB_FILE);

/** Undefined for an object that starts nothing: a rule's wildcards also match in deeper folders. */
export async function readTrigger(cloud: Cloud, event: TriggerEvent): Promise<Trigger | undefined> {
  if ('dataset' in event) {
    const { dataset, time } = event;
    const uploads = await listUploads(cloud, dataset);
    return { dataset, run: nameRun(dataset, time), rank: rankOf(time), jobFile: jobFileAmong(uploads), uploads };
  }
  const { key, size, 'version-id': version, sequencer } = event.detail.object;
  const [dataset] = key.split('/');
  const name = key.slice(dataset.length + 1);
  if (name !== JOB_FILE && !name.startsWith(INBOX)) return undefined;
  const listedAt = Date.now();
  const uploads = await listUploads(cloud, checkDatasetName(dataset));
  if (name === JOB_FILE) {
    // An event may come after its dataset has been deleted.
    if ((await findJobFile(cloud, dataset, version)) === undefined) return undefined;
    const jobFile = { name, location: key, bytes: size, version };
    return { dataset, run: runOfJobFile(dataset, version), rank: rankOf(event.time, sequencer), jobFile, uploads };
  }
  // Named by what the inbox holds, not by the one file, so that files dropped together share a run.
  const inbox = await findAmong(uploads)(INBOX);
  if (inbox.length === 0) return undefined;
  const jobFile = jobFileAmong(uploads);
  const run = nameRun(
    dataset,
    jobFile?.version,
    inbox.map((file) => [file.name, file.version]),
  );
  return { dataset, run, rank: rankOf(listedAt - (listedAt % 1000), listedAt.toString(16)), jobFile, uploads };
}
