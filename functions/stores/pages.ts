import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { isPageFile, PAGE_BYTES, splitPages } from '../../shared/stored/pages.ts';
import type { PageAddress } from '../../shared/stored/storage.ts';
import { deleteItems, type Item, readItems, writeItems } from '../aws/batches.ts';
import type { Cloud } from '../aws/connect.ts';
import { listObjects, readObject } from '../aws/objects.ts';
import { createPace, type Pace } from '../aws/pace.ts';
import { TABLE_UNITS_PER_SECOND } from '../deployment.ts';
import { type RunRef, resultAddress } from './layout.ts';

// A page is an item of its own partition, so that writing a run spreads over the whole table. Writing pages is the
// dearest part of a run, and a deflated one mostly takes three write units in place of four. Format 1 has plain `bytes`.

function pageKey({ dataset, run }: RunRef, file: string, page: number): Item {
  return { id: { S: `${dataset}/${run}/${file}#${page}` } };
}

export async function listPageFiles(cloud: Cloud, ref: RunRef): Promise<string[]> {
  const results = await listObjects(cloud.s3, resultAddress(cloud, ref, ''));
  return results.map(({ name }) => name).filter(isPageFile);
}

export async function loadPages(cloud: Cloud, ref: RunRef, file: string): Promise<Uint8Array[]> {
  return splitPages(await readObject(cloud.s3, resultAddress(cloud, ref, file)));
}

/** Starts at this writer's share of what a new table takes. */
export function pagePace(writers: number): Pace {
  return createPace(TABLE_UNITS_PER_SECOND / Math.ceil(PAGE_BYTES / 1024) / writers);
}

export function writePages(cloud: Cloud, ref: RunRef, file: string, pages: Uint8Array[], pace: Pace): Promise<void> {
  const puts = pages.map((bytes, page) => ({
    PutRequest: { Item: { ...pageKey(ref, file, page), deflated: { B: deflateRawSync(bytes) } } },
  }));
  return writeItems(cloud.dynamo, cloud.pagesTable, puts, pace);
}

export async function deletePages(cloud: Cloud, ref: RunRef, file: string, pace: Pace): Promise<void> {
  const keys = (await loadPages(cloud, ref, file)).map((_, page) => pageKey(ref, file, page));
  await deleteItems(cloud.dynamo, cloud.pagesTable, keys, pace);
}

export async function readPages(cloud: Cloud, ref: RunRef, addresses: readonly PageAddress[]): Promise<Uint8Array[]> {
  const keys = addresses.map(({ file, page }) => pageKey(ref, file, page));
  const items = await readItems(cloud.dynamo, cloud.pagesTable, keys);
  const pages = new Map(
    items.map(({ id, bytes, deflated }) => [id.S, bytes?.B ?? inflateRawSync(deflated.B as Uint8Array)]),
  );
  return keys.map(({ id }) => {
    const page = pages.get(id.S);
    if (page === undefined) throw new Error(`The table has no page ${id.S}.`);
    return page;
  });
}
