import type { Cloud } from '../../functions/aws/connect.ts';
import { deleteObjects, emptyFolder, listVersions, type ObjectVersion } from '../../functions/aws/objects.ts';
import { FUNCTION_SECONDS } from '../../functions/deployment.ts';
import { deleteUnpublishedPages } from '../../functions/run/clean-up.ts';
import { type RunRef, resultAddress, uploadAddress, workAddress } from '../../functions/stores/layout.ts';
import { forgetDataset, listRuns, readPublished, readRun, updateRun } from '../../functions/stores/runs.ts';
import { createTombstones } from '../../functions/stores/tombstones.ts';
import { prefixOf } from '../../functions/stores/uploads.ts';
import { UserError } from '../../shared/errors.ts';
import { printLine } from '../stdout.ts';
import { createProgress } from './progress.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';

// Everything is checked before anything is deleted, and a deletion that is interrupted is finished by doing it again.

interface DeleteFlags extends StackFlags {
  readonly file?: readonly string[];
  readonly run?: readonly string[];
  readonly all?: boolean;
  readonly forgetErased?: boolean;
}

async function finish(work: AsyncIterable<void>): Promise<void> {
  for await (const _ of work);
}

/** Every version of the files that these names stand for. Each is a file, a folder, or a prefix that ends in `*`. */
async function findVersions(cloud: Cloud, dataset: string, names: readonly string[]): Promise<ObjectVersion[]> {
  const found: ObjectVersion[] = [];
  for (const name of names) {
    const alike: ObjectVersion[] = [];
    const stem = name.replace(/\*$/, '');
    for await (const version of listVersions(cloud.s3, uploadAddress(cloud, dataset, stem))) {
      alike.push({ ...version, name: stem + version.name });
    }
    const isFile = alike.some((file) => file.name === name);
    const named = alike.filter((file) => (isFile ? file.name === name : file.name.startsWith(prefixOf(name))));
    if (named.length === 0) throw new UserError(`${dataset} has no file ${name}: see "cloud list ${dataset}".`);
    for (const version of named) found.push(version);
  }
  return found;
}

/** Pages that are written after a deletion could never be found again. */
async function checkIdle(cloud: Cloud, ref: RunRef): Promise<void> {
  const entry = await readRun(cloud, ref);
  if (entry === undefined) throw new UserError(`The dataset ${ref.dataset} has no run named ${ref.run}.`);
  if (entry.stage === 'running') {
    throw new UserError(`Run ${ref.run} is under way: wait for it, or stop its execution, ${entry.execution}.`);
  }
  const minutes = (Date.parse(entry.endedAt ?? '') + 1000 * FUNCTION_SECONDS - Date.now()) / 60_000;
  if (entry.stage === 'failed' && (entry.pageFiles ?? 0) > (entry.pageFilesDeleted ?? 0) && minutes > 0) {
    throw new UserError(`Run ${ref.run} may still be writing pages: try again in ${Math.ceil(minutes)} min.`);
  }
}

/** The pages go before the results, which say what pages there are. */
async function deleteRuns(cloud: Cloud, dataset: string, runs: readonly string[]): Promise<void> {
  const progress = createProgress();
  try {
    for (const [at, run] of runs.entries()) {
      const ref = { dataset, run };
      progress.show('Deleting runs', at, runs.length);
      await updateRun(cloud, ref, { set: { stage: 'deleted', message: 'Its results have been deleted.' } });
      await finish(deleteUnpublishedPages(cloud, ref));
      for (const addressOf of [workAddress, resultAddress])
        await finish(emptyFolder(cloud.s3, addressOf(cloud, ref, '')));
    }
  } finally {
    progress.close();
  }
}

/** False if there was nothing to delete. */
export async function deleteDataset(cloud: Cloud, dataset: string, forgetErased: boolean): Promise<boolean> {
  const runs = await listRuns(cloud, dataset);
  for (const run of runs) await checkIdle(cloud, { dataset, run });
  const uploads = uploadAddress(cloud, dataset, '');
  const versions: ObjectVersion[] = [];
  for await (const version of listVersions(cloud.s3, uploads)) versions.push(version);
  // With no uploads no run can start, and with no pointers none answers.
  await finish(deleteObjects(cloud.s3, uploads, versions));
  await forgetDataset(cloud, dataset, []);
  await deleteRuns(cloud, dataset, runs);
  await forgetDataset(cloud, dataset, runs);
  const tombstones = createTombstones(cloud, dataset);
  const forgotten = forgetErased ? [...(await tombstones.all())] : [];
  await tombstones.remove(forgotten);
  return runs.length + versions.length + forgotten.length > 0;
}

async function deleteAll(cloud: Cloud, dataset: string, forgetErased: boolean): Promise<void> {
  if (!(await deleteDataset(cloud, dataset, forgetErased))) throw new UserError(`${dataset} has no files and no runs.`);
  printLine(`Deleted the dataset ${dataset}.`);
  const { size } = await createTombstones(cloud, dataset).all();
  if (size > 0)
    printLine(`Erased ids kept, in case its name is used again: ${size}. --forget-erased deletes them too.`);
}

async function deleteSome(
  cloud: Cloud,
  dataset: string,
  files: readonly string[],
  runs: readonly string[],
): Promise<void> {
  const versions = await findVersions(cloud, dataset, files);
  for (const run of runs) await checkIdle(cloud, { dataset, run });
  const published = (await readPublished(cloud, dataset))?.run;
  if (published !== undefined && runs.includes(published)) {
    throw new UserError(`Run ${published} answers lookups: publish another first, or delete the dataset with --all.`);
  }
  await finish(deleteObjects(cloud.s3, uploadAddress(cloud, dataset, ''), versions));
  const names = new Set(versions.map(({ name }) => name));
  if (names.size > 0) printLine(`Files deleted, with all their versions: ${names.size}.`);
  await deleteRuns(cloud, dataset, runs);
  for (const run of runs) printLine(`Deleted run ${run}.`);
}

export function remove(dataset: string, flags: DeleteFlags): Promise<void> {
  const { file = [], run = [], all = false, forgetErased = false } = flags;
  if (all === file.length + run.length > 0) throw new UserError('Say what to delete: --file or --run, or else --all.');
  if (forgetErased && !all) throw new UserError('--forget-erased needs --all.');
  return withCloud(dataset, flags, (cloud) =>
    all ? deleteAll(cloud, dataset, forgetErased) : deleteSome(cloud, dataset, file, run),
  );
}
