import { accountOf } from '../../shared/input/account-key.ts';
import { readParts } from '../../shared/run/store.ts';
import { readPage } from '../../shared/stored/pages.ts';
import type { Cloud } from '../aws/connect.ts';
import { listObjects, readJson } from '../aws/objects.ts';
import { uploadObject } from '../aws/upload.ts';
import { mangledForms } from '../gateway.ts';
import { type RunRef, resultAddress } from './layout.ts';

// If a run has the user `bo?x`, a path that arrives with `bo` may have been meant for either. Such ids are listed
// beside the run's results when it is published, a list for each file of pages that gives rise to any.

const FOLDER = 'mistakable/';
/** A longer list is stored as null, which stands for every id. */
const LONGEST_LIST = 1000;

export async function noteMistakable(cloud: Cloud, ref: RunRef, file: string, pages: Uint8Array[]): Promise<void> {
  const ids = new Set<string>();
  for (const page of pages) {
    readPage(page, (key) => {
      if (/[%?]/.test(key)) for (const form of mangledForms(accountOf(key).userId)) ids.add(form);
    });
  }
  if (ids.size === 0) return;
  const list = JSON.stringify(ids.size > LONGEST_LIST ? null : [...ids]);
  await uploadObject(cloud.s3, resultAddress(cloud, ref, `${FOLDER}${file}.json`), [Buffer.from(list)]);
}

export async function loadMistakable(cloud: Cloud, ref: RunRef): Promise<(id: string) => boolean> {
  const files = await listObjects(cloud.s3, resultAddress(cloud, ref, FOLDER));
  const lists = await readParts(files.length, (at) =>
    readJson<string[] | null>(cloud.s3, resultAddress(cloud, ref, FOLDER + files[at].name)),
  );
  const ids = new Set(lists.flat());
  return (id) => ids.has(id) || ids.has(null);
}
