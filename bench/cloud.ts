// Meters a generated world on the rig beside its estimate, and gives the estimate for such a world at Jurgens' scale.
// Usage: npm run bench:cloud -- [--users N] [--methods median,fusion] [--posts PER_USER] [--shards N]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openFile, resolveLocally } from '../cli/cloud/local-job.ts';
import { writeWorld } from '../cli/write-world.ts';
import { readJson } from '../functions/aws/objects.ts';
import { uploadObject } from '../functions/aws/upload.ts';
import { type Estimate, estimateJob, estimateWorkload } from '../functions/cost/estimate.ts';
import { formatUsd, UNITS } from '../functions/cost/prices.ts';
import { DEFAULT_CAPACITY } from '../functions/deployment.ts';
import type { CloudRunRecord } from '../functions/run/commit.ts';
import { jobFileSchema } from '../functions/run/job-schema.ts';
import { readStatus } from '../functions/stores/dataset.ts';
import { JOB_FILE, resultAddress, uploadAddress } from '../functions/stores/layout.ts';
import { worldSchema } from '../shared/generate/settings.ts';
import type { Job } from '../shared/run/job.ts';
import { pieceBytesFor, shardsFor } from '../shared/run/sizing.ts';
import { type Rig, startRig } from '../test/cloud/rig/rig.ts';

const JURGENS_USERS = 47.7e6;

const withDefault = (value: string) => ({ type: 'string', default: value }) as const;
const { values: flags } = parseArgs({
  options: {
    users: withDefault('1000000'),
    methods: withDefault('median,fusion'),
    posts: withDefault('0'),
    shards: { type: 'string' },
  },
});

/** Everything grows with the users. */
function atFullScale(job: Job, { workload }: Estimate): Promise<Estimate> {
  const grown = Object.entries(workload).map(([name, size]) => [name, (size * JURGENS_USERS) / workload.users]);
  const large: Estimate['workload'] = Object.fromEntries(grown);
  const pieceBytes = pieceBytesFor({ ...job, inputs: [{ ...job.inputs[0], bytes: large.textBytes }] });
  const plan = { shards: shardsFor(large.keptBytes), pieces: Math.ceil(large.textBytes / pieceBytes) };
  return estimateWorkload(job, { ...large, ...plan }, DEFAULT_CAPACITY);
}

async function meter(rig: Rig, world: string, method: string): Promise<void> {
  const { cloud } = rig;
  const kinds = ['edges', 'seeds', 'posts'].filter((kind) => existsSync(join(world, `${kind}.tsv`)));
  const request = (folder: string): object => ({
    ...Object.fromEntries(kinds.map((kind) => [kind, join(folder, `${kind}.tsv`)])),
    method,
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
  const address = resultAddress(cloud, { dataset, run: status.run }, 'run.json');
  const { counts, cloud: cost } = await readJson<CloudRunRecord>(cloud.s3, address);
  const peakMb = Math.max(...rig.invocations.splice(0).map(({ measured }) => measured?.peakMb ?? 0));
  const large = await atFullScale(job, estimate);
  const columns = Object.entries({ metered: cost.metered, estimated: estimate.usage, '47.7M users': large.usage });
  const rowOf = (unit: (typeof UNITS)[number]): object =>
    Object.fromEntries(columns.map(([name, usage]) => [name, Math.round(usage[unit])]));
  console.log(`\n${method}: ${counts.users} users, ${counts.ties} ties, ${counts.posts} posts (synthetic)`);
  console.table(Object.fromEntries(UNITS.map((unit) => [unit, rowOf(unit)])));
  console.log(`Metered ${formatUsd(cost.meteredUsd)}, estimated ${formatUsd(estimate.usd)}.`);
  console.log(`Peak memory ${Math.ceil(peakMb)} MB, planned ${estimate.memoryMb} MB.`);
  console.log(
    `For 47.7M users: ${formatUsd(large.usd)}, ${formatUsd(large.cleanUpUsd)} of it for pages; ${large.memoryMb} MB.`,
  );
}

const rig = await startRig({ props: { maxConcurrency: 2 } });
try {
  const world = join(rig.folder, 'world');
  await writeWorld(worldSchema.parse({ users: Number(flags.users), posts: Number(flags.posts) }), world);
  for (const method of flags.methods.split(',')) await meter(rig, world, method);
} finally {
  await rig.close();
}
