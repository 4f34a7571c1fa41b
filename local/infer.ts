import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ERASED_FILE, withErasures } from '../shared/erasure/exclusions.ts';
import { STAGES } from '../shared/pipeline/stages.ts';
import type { Job } from '../shared/run/job.ts';
import { RUN_RECORD } from '../shared/run/load.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { type LocalSettings, runLocally } from './driver.ts';
import { appendToErasedList, merge, readErasedList, type Tombstone } from './erasure/erased-list.ts';
import { inheritedErasures, previousRun } from './erasure/inherited-erasures.ts';
import { whileLocked } from './lock.ts';
import { localSource } from './source.ts';

function excludeErased(job: Job, erased: readonly Tombstone[], out: string, inputFolder: string): Promise<Job> {
  return withErasures(job, new Set(erased.map(({ key }) => key)), previousRun(out), {
    openInput: (file) => localSource(file, 'posts').open(),
    async save(digest, bytes) {
      const location = join(inputFolder, `${digest}.jsonl`);
      await mkdir(inputFolder, { recursive: true });
      await writeFile(location, bytes);
      return { location, version: digest };
    },
  });
}

/** Adds to the new folder's list those that it lacks, and tells how many they were. */
function handOn(tombstones: readonly Tombstone[], results: string, out: string): number {
  const hasList = existsSync(join(results, ERASED_FILE));
  const listed = new Set(hasList ? readErasedList(results).map(({ key }) => key) : []);
  const lacking = new Map<string, Tombstone>();
  for (const tombstone of tombstones) {
    const { key } = tombstone;
    if (!listed.has(key))
      lacking.set(key, merge(tombstone, lacking.get(key) ?? { ...tombstone, folders: [basename(out)] }));
  }
  if (lacking.size > 0 || !hasList) appendToErasedList(results, [...lacking.values()], true);
  return lacking.size;
}

/** Runs the whole list of steps into a run folder. Users erased from an earlier run in that folder stay out. */
export function inferLocally(
  findJob: (inputFolder: string) => Promise<Job>,
  folder: string,
  settings: LocalSettings,
): Promise<RunRecord> {
  let excluded: Tombstone[] = [];
  return runLocally(
    {
      out: { folder, marker: 'run.json' },
      async job(inputFolder, out = folder) {
        const job = await findJob(inputFolder);
        excluded = inheritedErasures(out, settings.onNotice);
        return excludeErased(job, excluded, out, inputFolder);
      },
      async run(driver, { options: { method } }) {
        await driver.walk(STAGES, { method });
        return RUN_RECORD.load(driver.view({ method }));
      },
      async publish(out, results, swap) {
        const finish = async (): Promise<void> => {
          await rm(join(results, ERASED_FILE), { force: true });
          handOn(excluded, results, out);
          // Those erased while the run was being made are in its files.
          if (handOn(inheritedErasures(out), results, out) > 0) {
            await (await import('./erasure/remove-rows.ts')).removeRowsUnlocked(results);
          }
          // An erasure is acknowledged only while the earlier folder has the name, so by now its list is complete.
          await swap(
            (earlier) => existsSync(join(earlier, ERASED_FILE)) && handOn(readErasedList(earlier), results, out),
          );
        };
        await (existsSync(join(out, 'run.json')) ? whileLocked(out, finish) : finish());
      },
    },
    settings,
  );
}
