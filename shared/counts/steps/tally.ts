import { hashBytes } from '../../bytes/hash.ts';
import { stringReader } from '../../bytes/string-table.ts';
import type { Reasons } from '../../fusion/reasons.ts';
import { REASONS } from '../../fusion/steps/objects.ts';
import { loadAreas } from '../../output/steps/load.ts';
import type { Areas } from '../../places/areas.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Rows } from '../../run/rows.ts';
import type { Run } from '../../run/step.ts';
import { Districts } from '../districts/districts.ts';
import { Author, isCounted } from '../tally/author.ts';
import type { HeldOut } from '../tally/held-out.ts';
import { type PackedTally, Tally } from '../tally/tally.ts';
import { HELD_OUT_ANSWERS } from './held-out.ts';

export const TALLIES = workingObject<PackedTally & { heldOut: readonly HeldOut[] }>('trial', 'tally');

type Columns = Omit<Rows, 'rounds' | 'support' | 'percents'>;

export async function recallDistricts(run: Run): Promise<Districts | undefined> {
  const areas = await loadAreas(run);
  const open = async (): Promise<Districts> => new Districts(areas as Areas, run.job.options.decimals, true);
  return areas && run.remember('districts', scopedKey(run, 'input'), open);
}

/** Gives each row as counts see it, always in the same object. Only fusion has `reasons`. */
export function authorReader(rows: Columns, reasons?: Reasons): (row: number) => Author {
  const author = new Author();
  return (row) => {
    author.flags = rows.flags[row];
    author.posts = rows.posts[row];
    author.hash = hashBytes(rows.bytes, rows.offsets[row], rows.offsets[row + 1]);
    author.source = Number.isNaN(rows.lat[row]) ? -1 : rows.sources[row];
    author.lat = rows.lat[row];
    author.lon = rows.lon[row];
    author.radiusKm = Math.round(10 * rows.radiusKm[row]) / 10;
    author.place = rows.places[row];
    author.zone = rows.zones[row];
    author.district = rows.areas[row];
    author.hasPosterior = reasons?.hasPosterior[row] === 1;
    author.size = 0;
    if (reasons === undefined) return author;
    author.unseeded = reasons.unseeded[row];
    for (let at = reasons.firstArea[row]; at < reasons.firstArea[row + 1]; at++)
      author.list(reasons.areas[at], reasons.percents[at]);
    return author;
  };
}

export async function saveTally(run: Run, shard: number, rows: Columns): Promise<void> {
  const reasons = run.trial.method === 'fusion' ? await REASONS.load(run, shard) : undefined;
  const [tally, authorAt, districts] = [new Tally(), authorReader(rows, reasons), await recallDistricts(run)];
  for (let row = 0; row < rows.flags.length; row++) {
    const author = authorAt(row);
    districts?.place(author);
    tally.add(author);
  }
  const [[first, end], keyAt] = [(await loadCensus(run)).firstUser.slice(shard, shard + 2), stringReader(rows)];
  const { answers } = reasons ? await HELD_OUT_ANSWERS.recall(run) : { answers: [] };
  const heldOut = answers.flatMap(({ user, ...answer }) =>
    user >= first && user < end && isCounted(rows.flags[user - first]) ? [{ key: keyAt(user - first), ...answer }] : [],
  );
  await TALLIES.save(run, { ...tally.pack(), heldOut }, shard);
}
