import { REPORT_MODEL } from '../../fusion/steps/objects.ts';
import { loadAreaTree } from '../../places/area-tree.ts';
import type { Areas } from '../../places/areas.ts';
import { placeName } from '../../places/towns.ts';
import { codeOf } from '../../places/zone-codes.ts';
import { zoneOf } from '../../places/zones.ts';
import type { ResultLayout, RowNaming } from '../../run/columns.ts';
import { everyShard, USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { RunRecord } from '../../run/record.ts';
import { pickRows, type Rows, shownRows } from '../../run/rows.ts';
import type { Users } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';

/** The columns that the `write` step adds to `Users`. */
export type WrittenRows = Omit<Rows, keyof Users>;

export const WRITTEN_ROWS = workingObject<WrittenRows>('trial', 'rows');
export const AREAS = workingObject<Areas>('input', 'areas');
export const AREA_NAMES = workingObject<{ names: readonly string[] }>('input', 'area-names');

export async function loadRows(run: Run, shard: number): Promise<Rows> {
  const [{ bytes, offsets, posts, flags }, written] = await Promise.all([
    USERS.load(run, shard),
    WRITTEN_ROWS.load(run, shard),
  ]);
  return { bytes, offsets, posts, flags, ...written };
}

/** The names that `Rows.areas` points into; none without `--areas`. */
async function loadAreaNames(run: Run): Promise<readonly string[]> {
  if (run.job.areas === undefined) return [];
  return (await AREA_NAMES.load(run)).names;
}

export async function loadAreas(run: Run): Promise<Areas | undefined> {
  return run.job.areas && AREAS.recall(run);
}

export async function loadLayout(run: Run): Promise<ResultLayout> {
  const { options, inputs } = run.job;
  const layered = inputs.some(({ layer }) => layer !== '');
  return { decimals: options.decimals, layered, areaNames: await loadAreaNames(run) };
}

export const loadNaming = async (run: Run): Promise<RowNaming> => ({ ...(await loadLayout(run)), placeName, zoneOf });

/** Each shard's rows in turn, which is the whole table in order. */
export async function* streamRows(run: Run): AsyncIterable<Rows> {
  const shards = await everyShard(run);
  for (let shard = 0; shard < shards; shard++) {
    const rows = await loadRows(run, shard);
    yield pickRows(rows, shownRows(rows));
  }
}

export async function loadTopic(run: Run): Promise<RunRecord['topic']> {
  const { topic } = run.trial.method === 'fusion' ? await REPORT_MODEL.recall(run) : {};
  return topic && { place: topic.place, code: codeOf(loadAreaTree().zones[topic.area]), postShare: topic.postShare };
}
