import { UserError } from '../../shared/errors.ts';
import type { ObjectAddress } from '../aws/objects.ts';
import type { Deployment } from '../deployment.ts';

/** Names one run of one dataset. */
export interface RunRef {
  readonly dataset: string;
  readonly run: string;
}

/**
 * Of the tables' items. Format 2 had no `isCleaned`, so its runs are swept once more. Format 1 also had no `deleted`
 * stage, plain pages, and only keys in a tombstone.
 */
export const ITEM_FORMAT = 3;

export const JOB_FILE = 'job.json';
export const INBOX = 'inbox/';

/** Short, since it is in the key of every page; plain, since it is in URLs and object keys. */
export const isDatasetName = (name: string): boolean => /^[A-Za-z0-9][\w.-]{0,39}$/.test(name);

export const isRunName = (name: string): boolean => /^[0-9a-f]{16}$/.test(name);

export function checkDatasetName(name: string): string {
  if (isDatasetName(name)) return name;
  throw new UserError(`A dataset's name is 1 to 40 letters, digits, ".", "_" or "-", got ${JSON.stringify(name)}.`);
}

export function uploadAddress({ uploadsBucket }: Deployment, dataset: string, name: string): ObjectAddress {
  return { Bucket: uploadsBucket, Key: `${dataset}/${name}` };
}

export function workAddress({ workBucket }: Deployment, { dataset, run }: RunRef, key: string): ObjectAddress {
  return { Bucket: workBucket, Key: `${dataset}/${run}/${key}` };
}

export function resultAddress({ resultsBucket }: Deployment, { dataset, run }: RunRef, name: string): ObjectAddress {
  return { Bucket: resultsBucket, Key: `${dataset}/${run}/${name}` };
}
