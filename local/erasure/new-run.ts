import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ERASED_FILE, withErasures } from '../../shared/erasure/exclusions.ts';
import { checkLateErasures } from '../../shared/erasure/former-layers.ts';
import type { Job } from '../../shared/run/job.ts';
import type { RunRecord } from '../../shared/run/record.ts';
import type { Plan } from '../driver.ts';
import { whileLocked } from '../lock.ts';
import { readMarker } from '../own-files.ts';
import type { OnNotice } from '../run-folder.ts';
import { appendToErasedList, keysOf, merge, type Tombstone } from './erased-list.ts';
import { erasuresOf } from './folder-erasures.ts';
import { noteApplied } from './lineage.ts';

// How a new run keeps out those who were erased from its folder, before it began or while it was made.

const hasList = (folder: string): boolean => existsSync(join(folder, ERASED_FILE));
const isUsed = (folder: string): boolean => existsSync(join(folder, 'run.json')) || hasList(folder);

/** Another user's list is not obeyed, and one that does not hold the name is not even parsed, since it may be damaged. */
function mentions(folder: string, name: string): boolean {
  const [path, user] = [join(folder, ERASED_FILE), process.getuid?.()];
  if (!existsSync(path) || (user !== undefined && statSync(path).uid !== user)) return false;
  return readFileSync(path, 'utf8').includes(JSON.stringify(name));
}

interface Inheritance {
  readonly tombstones: readonly Tombstone[];
  /** The run that knows what their layers are called. */
  readonly previous?: RunRecord;
}

/** The folder's own erasures. `mv run old` must not bring people back in the next `run`, so a new one looks beside it. */
function inheritanceOf(out: string, { model }: Job, onNotice?: OnNotice): Inheritance {
  const name = basename(out);
  const tombstones = isUsed(out) ? erasuresOf(out) : [];
  const sources = isUsed(out) ? [out] : [];
  for (const folder of isUsed(out) ? [] : readdirSync(dirname(out)).map((sibling) => join(dirname(out), sibling))) {
    const listed = mentions(folder, name) ? erasuresOf(folder).filter(({ folders }) => folders.includes(name)) : [];
    if (listed.length === 0) continue;
    onNotice?.(`People who were erased from ${name} are listed in ${folder}, and stay out.`);
    for (const tombstone of listed) tombstones.push(tombstone);
    sources.push(folder);
  }
  for (const folder of model?.folders.slice(-1).filter(isUsed) ?? []) {
    for (const tombstone of erasuresOf(folder)) tombstones.push(tombstone);
    sources.push(folder);
  }
  const [previous] = sources
    .map((folder) => readMarker(folder, 'run.json'))
    .filter((record): record is RunRecord => record?.inputs !== undefined)
    .sort((a, b) => Date.parse(b.finishedAt) - Date.parse(a.finishedAt));
  return { tombstones, previous };
}

/** Adds to the list of results that will become `out` those that it lacks, and tells how many they were. */
export function handOn(tombstones: readonly Tombstone[], results: string, out: string): number {
  const listed = keysOf(hasList(results) ? erasuresOf(results, false) : []);
  const lacking = new Map<string, Tombstone>();
  for (const tombstone of tombstones) {
    const { key } = tombstone;
    if (!listed.has(key))
      lacking.set(key, merge(tombstone, lacking.get(key) ?? { ...tombstone, folders: [basename(out)] }));
  }
  if (lacking.size > 0 || !hasList(results)) appendToErasedList(results, [...lacking.values()], true);
  return lacking.size;
}

/** Erases people from results that were made without knowing of it. */
export async function imposeErasures(tombstones: readonly Tombstone[], results: string, out: string): Promise<void> {
  if (handOn(tombstones, results, out) > 0) await (await import('./remove-rows.ts')).removeRowsUnlocked(results);
}

/** The job without those who have been erased from `out`, and how its results may take that folder's place. */
export async function obeyErasures(given: Job, out: string, inputFolder: string, onNotice: OnNotice): Promise<Plan> {
  const { tombstones, previous } = inheritanceOf(out, given, onNotice);
  const excluded = keysOf(tombstones);
  const job = await withErasures(given, excluded, previous, async (digest, bytes) => {
    const location = join(inputFolder, `${digest}.jsonl`);
    mkdirSync(inputFolder, { recursive: true });
    writeFileSync(location, bytes);
    return { location, version: digest };
  });
  return {
    job,
    isOutdated: () => inheritanceOf(out, job).tombstones.some(({ key }) => !excluded.has(key)),
    async publish(results, swap) {
      const finish = async (): Promise<void> => {
        rmSync(join(results, ERASED_FILE), { force: true });
        handOn(tombstones, results, out);
        const later = inheritanceOf(out, job).tombstones;
        checkLateErasures(job, keysOf(later), previous);
        await imposeErasures(later, results, out);
        // An erasure is acknowledged only while the earlier folder has the name, so by now its list is complete.
        await swap((earlier) => {
          const last = isUsed(earlier) ? erasuresOf(earlier) : [];
          checkLateErasures(job, keysOf(last), previous);
          handOn(last, results, out);
        });
      };
      await (existsSync(join(out, 'run.json')) ? whileLocked(out, finish) : finish());
      for (const folder of job.model?.folders.slice(-1) ?? []) if (folder !== out) noteApplied(folder, out, onNotice);
    },
  };
}
