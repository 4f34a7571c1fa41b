import { type StringTable, stringReader } from '../../bytes/string-table.ts';
import type { Reasons } from '../../fusion/reasons.ts';
import { REASONS } from '../../fusion/steps/objects.ts';
import { loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Rows } from '../../run/rows.ts';
import type { Run } from '../../run/step.ts';
import type { HeldOutSeed } from '../tally/held-out.ts';
import { type Author, blankAuthor, type PackedTally, Tally } from '../tally/tally.ts';
import { HELD_OUT_SEEDS } from './held-out.ts';

export const TALLIES = workingObject<PackedTally & { heldOut: readonly HeldOutSeed[] }>('trial', 'tally');

type Columns = Pick<Rows, 'flags' | 'posts' | 'lat' | 'sources' | 'radiusKm' | 'places' | 'zones' | 'areas'>;

/** Gives each row as counts see it, always in the same object. Only fusion has `reasons`. */
export function authorReader(rows: Columns, reasons?: Reasons): (row: number) => Author {
  const author = blankAuthor();
  if (reasons) [author.areas, author.percents] = [reasons.areas, reasons.percents];
  return (row) => {
    author.flags = rows.flags[row];
    author.posts = rows.posts[row];
    author.source = Number.isNaN(rows.lat[row]) ? -1 : rows.sources[row];
    author.radiusKm = rows.radiusKm[row];
    author.place = rows.places[row];
    author.zone = rows.zones[row];
    author.district = rows.areas[row];
    author.hasPosterior = reasons?.hasPosterior[row] === 1;
    if (reasons) {
      author.first = reasons.firstArea[row];
      author.end = reasons.firstArea[row + 1];
      author.unseeded = reasons.unseeded[row];
    }
    return author;
  };
}

export async function saveTally(run: Run, shard: number, rows: Columns & StringTable): Promise<void> {
  const reasons = run.trial.method === 'fusion' ? await REASONS.load(run, shard) : undefined;
  const [tally, authorAt, keyAt] = [
    new Tally(run.job.areas !== undefined),
    authorReader(rows, reasons),
    stringReader(rows),
  ];
  for (let row = 0; row < rows.flags.length; row++) tally.add(authorAt(row));
  const [first, end] = (await loadCensus(run)).firstUser.slice(shard, shard + 2);
  const { seeds } = reasons ? await HELD_OUT_SEEDS.recall(run) : { seeds: [] };
  const heldOut = seeds.flatMap(({ user, ...seed }) =>
    user >= first && user < end ? [{ key: keyAt(user - first), ...seed }] : [],
  );
  await TALLIES.save(run, { ...tally.pack(), heldOut }, shard);
}
