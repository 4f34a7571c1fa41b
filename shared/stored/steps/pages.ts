import { IntList, withRoom } from '../../bytes/growing.ts';
import { REASONS } from '../../fusion/steps/objects.ts';
import { loadKeptNames } from '../../ingest/steps/kept-names.ts';
import { PEOPLE } from '../../ingest/steps/pieces.ts';
import { loadRows } from '../../output/steps/load.ts';
import { GRAPH } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import { pickRows, shownRows } from '../../run/rows.ts';
import type { Counts, Run } from '../../run/step.ts';
import { linksAmong } from '../links.ts';
import { buildPages, type PageFences, userPageFile } from '../pages.ts';
import { userWriter } from '../user-record.ts';

/** What the catalogue needs to know of a shard's pages: their fences, and the gazetteer's numbers that they hold. */
export interface PageSummary extends PageFences {
  readonly places: Int32Array;
  readonly zones: Int32Array;
  readonly likelyAreas: Int32Array;
}

export const PAGE_SUMMARIES = workingObject<PageSummary>('trial', 'page-summary');

/** The distinct numbers of the lists, ascending and without -1. They are small, so marking beats sorting. */
export function distinctIds(lists: readonly Int32Array[]): Int32Array {
  let isUsed = new Uint8Array(0);
  for (const ids of lists) {
    for (let at = 0; at < ids.length; at++) {
      if (ids[at] >= isUsed.length) isUsed = withRoom(isUsed, ids[at] + 1);
      if (ids[at] >= 0) isUsed[ids[at]] = 1;
    }
  }
  const distinct = new IntList();
  for (let id = isUsed.indexOf(1); id >= 0; id = isUsed.indexOf(1, id + 1)) distinct.push(id);
  return distinct.view();
}

export async function writeUserPages(run: Run, shard: number): Promise<Counts> {
  const [rows, reasons] = await Promise.all([
    loadRows(run, shard),
    run.trial.method === 'fusion' ? REASONS.load(run, shard) : undefined,
  ]);
  const links = linksAmong(rows, (await PEOPLE.load(run)).aliases);
  const [graph, namesOf] = await Promise.all([GRAPH.load(run, shard), loadKeptNames(run, shard)]);
  const [write, shown] = [userWriter(rows, run.job.options.decimals, links, graph, reasons, namesOf), shownRows(rows)];
  const { file, fences } = buildPages(pickRows(rows, shown), (at, out) => write(shown[at], out));
  await run.store.putResult(userPageFile(shard), [file]);
  const summary: PageSummary = {
    ...fences,
    places: distinctIds([rows.places]),
    zones: distinctIds([rows.zones]),
    likelyAreas: distinctIds(reasons ? [reasons.areas] : []),
  };
  await PAGE_SUMMARIES.save(run, summary, shard);
  return { pages: fences.ends.length, pageBytes: file.length };
}
