import { createWriteStream, existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Cloud } from '../../functions/aws/connect.ts';
import { listObjects } from '../../functions/aws/objects.ts';
import { openResults } from '../../functions/stores/dataset.ts';
import { type RunRef, resultAddress } from '../../functions/stores/layout.ts';
import { readPublished } from '../../functions/stores/runs.ts';
import { createTombstones } from '../../functions/stores/tombstones.ts';
import { imposeErasures } from '../../local/erasure/new-run.ts';
import { restrictAccess } from '../../local/permissions.ts';
import { UserError } from '../../shared/errors.ts';
import { checkedStorage, DamageError, wroteFile } from '../../shared/stored/checked-storage.ts';
import { readRecord } from '../../shared/stored/reader.ts';
import { printLine } from '../stdout.ts';
import { createProgress } from './progress.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';
import { requireStatus } from './status.ts';

async function finishedRun(cloud: Cloud, dataset: string, name?: string): Promise<RunRef> {
  const run = name ?? (await readPublished(cloud, dataset))?.run;
  if (run === undefined) throw new UserError(`The dataset ${dataset} has no published run.`);
  const { state } = await requireStatus(cloud, dataset, run);
  if (state === 'running' || state === 'failed' || state === 'deleted')
    throw new UserError(`Run ${run} has no results: its state is "${state}".`);
  return { dataset, run };
}

async function copyFiles(cloud: Cloud, ref: RunRef, folder: string): Promise<void> {
  const stored = openResults(cloud, ref);
  const record = await readRecord(stored);
  const storage = checkedStorage(stored, record);
  const files = (await listObjects(cloud.s3, resultAddress(cloud, ref, ''))).filter(({ name }) =>
    wroteFile(record, name),
  );
  const progress = createProgress();
  const counted = progress.counter(
    'Downloading',
    files.reduce((sum, file) => sum + file.bytes, 0),
  );
  try {
    for (const name of new Set([...files.map((file) => file.name), ...Object.keys(record.files ?? {})])) {
      const file = await storage.openFile(name);
      if (file === undefined) throw new DamageError(name);
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await pipeline(counted(file.open()), createWriteStream(path, { mode: 0o600 }));
    }
  } finally {
    progress.close();
  }
}

/** The erasures are read last, so that one made during a long download holds too. */
async function copyResults(cloud: Cloud, ref: RunRef, folder: string, out: string): Promise<void> {
  await copyFiles(cloud, ref, folder);
  const tombstones = createTombstones(cloud, ref.dataset);
  const erased = [...(await tombstones.among([...(await tombstones.all())]))];
  const listed = erased.map(([key, found]) => ({ key, found, folders: [] }));
  await imposeErasures(listed, folder, resolve(out));
}

/** Fills a private folder beside `out` and renames it, so that `out` appears whole or not at all. */
export async function downloadRun(cloud: Cloud, ref: RunRef, out: string): Promise<void> {
  const isTaken = existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0);
  if (isTaken) throw new UserError(`${out} is in use, expected a new or empty folder.`);
  await mkdir(dirname(resolve(out)), { recursive: true });
  const partial = await mkdtemp(`${resolve(out)}.partial-`);
  try {
    await copyResults(cloud, ref, partial, out);
    restrictAccess(partial, out);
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
    await downloadRun(cloud, ref, flags.out);
    printLine(`Run ${ref.run} is in ${flags.out}.`);
  });
}
