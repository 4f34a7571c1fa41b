import { createWriteStream, existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Cloud } from '../../functions/aws/connect.ts';
import { listObjects, streamObject } from '../../functions/aws/objects.ts';
import { openResults } from '../../functions/stores/dataset.ts';
import { type RunRef, resultAddress } from '../../functions/stores/layout.ts';
import { readPublished } from '../../functions/stores/runs.ts';
import { createTombstones } from '../../functions/stores/tombstones.ts';
import { appendToErasedList } from '../../local/erased-list.ts';
import { UserError } from '../../shared/errors.ts';
import { DOWNLOADS } from '../../shared/lookup/api/download.ts';
import { withoutErased } from '../../shared/lookup/erased-filter.ts';
import { createReader } from '../../shared/lookup/reader.ts';
import { printLine } from '../stdout.ts';
import { createProgress } from './progress.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';
import { requireStatus } from './status.ts';

/** Files that either name no user or can lose rows as they stream. */
const canLoseUsers = (name: string): boolean => name in DOWNLOADS && !name.endsWith('.parquet');

async function finishedRun(cloud: Cloud, dataset: string, name?: string): Promise<RunRef> {
  const run = name ?? (await readPublished(cloud, dataset))?.run;
  if (run === undefined) throw new UserError(`The dataset ${dataset} has no published run.`);
  const { state } = await requireStatus(cloud, dataset, run);
  if (state === 'running' || state === 'failed')
    throw new UserError(`Run ${run} has no results: its state is "${state}".`);
  return { dataset, run };
}

async function copyResults(cloud: Cloud, ref: RunRef, folder: string): Promise<void> {
  const tombstones = createTombstones(cloud, ref.dataset);
  const reader = await createReader(openResults(cloud, ref), tombstones);
  const listed = [...(await tombstones.all())].map((key) => ({ key, found: false, folders: [] }));
  appendToErasedList(folder, listed, true);
  const erased = await reader.erasedKeys();
  const all = await listObjects(cloud.s3, resultAddress(cloud, ref, ''));
  const files = erased.size === 0 ? all : all.filter(({ name }) => canLoseUsers(name));
  const progress = createProgress();
  const counted = progress.counter(
    'Downloading',
    files.reduce((sum, file) => sum + file.bytes, 0),
  );
  try {
    for (const { name } of files) {
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true });
      const chunks = counted(streamObject(cloud.s3, resultAddress(cloud, ref, name)));
      await pipeline(withoutErased(name, chunks, erased), createWriteStream(path, { mode: 0o600 }));
    }
  } finally {
    progress.close();
  }
  if (erased.size === 0) return;
  console.error(
    `Erased accounts left out: ${erased.size}. So are the lookup pages and any Parquet file, which hold them.`,
  );
}

/** Fills a folder beside `out` and renames it, so that `out` appears whole or not at all. */
async function createFolder(out: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const isTaken = existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0);
  if (isTaken) throw new UserError(`${out} is in use, expected a new or empty folder.`);
  await mkdir(dirname(resolve(out)), { recursive: true });
  const partial = await mkdtemp(`${resolve(out)}.partial-`);
  try {
    await fill(partial);
    if (existsSync(out)) await rmdir(out);
    await rename(partial, out);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

export function download(
  dataset: string,
  flags: StackFlags & { readonly out: string; readonly run?: string },
): Promise<void> {
  return withCloud(dataset, flags, async (cloud) => {
    const ref = await finishedRun(cloud, dataset, flags.run);
    await createFolder(flags.out, (folder) => copyResults(cloud, ref, folder));
    printLine(`Run ${ref.run} is in ${flags.out}.`);
  });
}
