// Meters a generated world on the rig, fits the cost model to it, and extrapolates to Jurgens' scale.
// Usage: npm run bench:cloud -- [--users N] [--methods median,fusion] [--posts PER_USER] [--shards N] [--concurrency N]
//   [--format parquet] [--write]
// --write stores the fit in functions/cost/measured.json. Fit without posts first, since posts are fitted on top of ties,
// and fusion last, since a step that several methods share keeps its last fit.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openFile, resolveLocally } from '../cli/cloud/local-job.ts';
import { writeWorld } from '../cli/write-world.ts';
import { readJson } from '../functions/aws/objects.ts';
import { uploadObject } from '../functions/aws/upload.ts';
import { estimateJob } from '../functions/cost/estimate.ts';
import { MEASURED, type Measured } from '../functions/cost/model.ts';
import type { CloudRunRecord } from '../functions/run/commit.ts';
import { jobFileSchema } from '../functions/run/job-schema.ts';
import { readStatus } from '../functions/stores/dataset.ts';
import { JOB_FILE, resultAddress, uploadAddress } from '../functions/stores/layout.ts';
import { worldSchema } from '../shared/generate/settings.ts';
import { STEPS } from '../shared/pipeline/stages.ts';
import { type Rig, startRig } from '../test/cloud/rig/rig.ts';
import { fitModel } from './cloud/fit.ts';
import { measureSteps } from './cloud/measure.ts';
import { printCosts, printExtrapolation, printSteps } from './cloud/report.ts';

const withDefault = (value: string) => ({ type: 'string', default: value }) as const;
const { values: flags } = parseArgs({
  options: {
    users: withDefault('1000000'),
    methods: withDefault('median,fusion'),
    posts: withDefault('0'),
    concurrency: withDefault('2'),
    shards: { type: 'string' },
    format: { type: 'string', multiple: true },
    write: { type: 'boolean' },
  },
});

async function meter(rig: Rig, world: string, method: string, known: Measured): Promise<Measured> {
  const { cloud } = rig;
  const kinds = ['edges', 'seeds', 'posts'].filter((kind) => existsSync(join(world, `${kind}.tsv`)));
  const request = (folder: string): object => ({
    ...Object.fromEntries(kinds.map((kind) => [kind, join(folder, `${kind}.tsv`)])),
    method,
    format: flags.format,
    // The estimate is what is being measured, so it must not stop the run.
    maxCostUsd: 1e6,
    shards: flags.shards && Number(flags.shards),
  });
  const job = await resolveLocally(jobFileSchema.parse(request(world)));
  const estimate = await estimateJob(job, openFile, cloud);
  const dataset = method;
  for (const file of job.inputs)
    await uploadObject(cloud.s3, uploadAddress(cloud, dataset, `${file.kind}.tsv`), openFile(file));
  await uploadObject(cloud.s3, uploadAddress(cloud, dataset, JOB_FILE), [Buffer.from(JSON.stringify(request('.')))]);
  await rig.settled();
  rig.stopFunctions();

  const status = await readStatus(cloud, dataset);
  if (status?.state !== 'published') throw new Error(`The run was not published: ${status?.message}`);
  const address = (name: string) => resultAddress(cloud, { dataset, run: status.run }, name);
  const record = await readJson<CloudRunRecord>(cloud.s3, address('run.json'));
  // The run's entry takes a write unit for each call, and another for each call between steps.
  const pageUnits = record.cloud.metered.writeUnits - 1.5 * record.cloud.metered.invocations;
  const steps = measureSteps(rig.invocations.splice(0));
  const { users, ties, posts, seeds } = record.counts;
  const partsOf = (name: string): number => steps.find(({ step }) => step === name)?.parts ?? 0;
  const [pieces, shards] = [partsOf('read'), partsOf('index')];
  const workload = { ...estimate.workload, users, ties, posts, homes: seeds, pieces, shards };
  if (flags.write && (shards <= 2 * cloud.maxConcurrency || pieces % shards === 0 || shards % pieces === 0)) {
    throw new Error(
      `The requests of ${shards} shards cannot be told from those of ${pieces} pieces or the functions'.`,
    );
  }
  const model = fitModel(steps, workload, { method: job.options.method, pageUnits }, known);

  console.log(`\n${method}: ${users} users, ${ties} ties, ${posts} posts, ${workload.shards} shards (synthetic)`);
  printSteps(steps);
  printCosts(record.cloud.metered, estimate, steps, cloud);
  await printExtrapolation(steps, job, workload, model);
  return model;
}

/** In the order of the list of steps, and without any that has left it. */
function writeModel({ pageUnitsPerUser, steps }: Measured): void {
  const path = join(import.meta.dirname, '../functions/cost/measured.json');
  const listed = Object.fromEntries(STEPS.map(({ name }) => [name, steps[name]]));
  writeFileSync(path, JSON.stringify({ pageUnitsPerUser, steps: listed }));
  execFileSync('npx', ['biome', 'format', '--write', path]);
}

const rig = await startRig({ props: { maxConcurrency: Number(flags.concurrency) } });
try {
  const world = join(rig.folder, 'world');
  await writeWorld(worldSchema.parse({ users: Number(flags.users), posts: Number(flags.posts) }), world);
  let model = MEASURED;
  for (const method of flags.methods.split(',')) model = await meter(rig, world, method, model);
  if (flags.write) writeModel(model);
} finally {
  await rig.close();
}
