import { stringReader } from '../../bytes/string-table.ts';
import { loadCensus, loadSeeds, USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import { shownRows } from '../../run/rows.ts';
import { SOURCE, type SourceName } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { addRecalledHomes, type RecalledHome } from '../../run/visible.ts';
import { openEarlierRun } from '../../stored/earlier-run.ts';
import { recall } from '../../stored/recall.ts';
import { type KeyedReports, ReportTable } from '../evidence/keyed-reports.ts';
import { isKnownHome, reportsOfRemembered } from '../evidence/remembered.ts';
import { openModel } from '../open-model.ts';
import { MODEL_FILE, type PublishedModel } from '../published.ts';

// What a run takes from that of `--model`: the model, and what it knew of each account that comes again.

export const RECALLED = workingObject<KeyedReports & { earlierDegrees: Uint32Array }>('input', 'recalled');

const KEYS_A_BATCH = 5000;

export async function loadEarlierModel(run: Run): Promise<PublishedModel | undefined> {
  const open = async (): Promise<PublishedModel> =>
    openModel((await (await openEarlierRun(run)).storage.readFile(MODEL_FILE)) as Uint8Array);
  return run.job.model && run.remember('earlier-model', '', open);
}

/** The share of the accounts that an earlier run must know, and the new seeds that could check its calibration. */
const [FAMILIAR_SHARE, SEEDS_TO_CHECK] = [0.25, 200];

/** More of the same collection has nothing to add to the earlier calibration, unless it brings seeds of its own. */
export async function keepsCalibration(run: Run): Promise<boolean> {
  if ((await loadEarlierModel(run))?.calibrations.inferred === undefined) return false;
  const [{ shards, users }, { heldOutGroups }] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  let known = 0;
  for (let shard = 0; shard < shards; shard++)
    known += (await RECALLED.load(run, shard)).earlierDegrees.filter(Boolean).length;
  return known >= FAMILIAR_SHARE * users && heldOutGroups.filter((group) => group >= 0).length < SEEDS_TO_CHECK;
}

export const recallShard: StepWork = async (run, shard) => {
  const [earlier, users] = await Promise.all([openEarlierRun(run), USERS.load(run, shard)]);
  const [rows, keyAt] = [users.hashes.length, stringReader(users)];
  const [table, earlierDegrees, homes] = [new ReportTable(rows), new Uint32Array(rows), [] as RecalledHome[]];
  for (let first = 0; first < rows; first += KEYS_A_BATCH) {
    const keys = Array.from({ length: Math.min(KEYS_A_BATCH, rows - first) }, (_, at) => keyAt(first + at));
    for (const [at, known] of (await recall(earlier, keys)).entries()) {
      if (known === undefined) continue;
      const { lat, lon, radiusKm = 0, source, degree } = known;
      earlierDegrees[first + at] = degree + 1;
      if (isKnownHome(known)) homes.push({ row: first + at, lat, lon, radiusKm, kind: SOURCE[source as SourceName] });
      else for (const report of reportsOfRemembered(known)) table.add(first + at, report);
    }
  }
  await Promise.all([
    RECALLED.save(run, { ...table.finish(), earlierDegrees }, shard),
    addRecalledHomes(run, shard, homes),
  ]);
  return { recalled: shownRows(users).filter((row) => earlierDegrees[row] > 0).length };
};
