import { loadLayout } from '../../output/steps/load.ts';
import { storeAreas } from '../../places/area-tree.ts';
import { placeName } from '../../places/towns.ts';
import { zoneOf } from '../../places/zones.ts';
import { everyShard } from '../../run/load.ts';
import type { Counts, Run } from '../../run/step.ts';
import { loadWordProfiles, loadWordTable } from '../../words/steps/load.ts';
import { CATALOGUE_FILE, packCatalogue, toNames } from '../catalogue.ts';
import { joinFences } from '../page-index.ts';
import { userPageFile, WORD_PAGE_FILE } from '../pages.ts';
import { buildWordPages } from '../word-record.ts';
import { distinctIds, PAGE_SUMMARIES } from './pages.ts';

/** Writes the words' pages, and the one file from which every page is found. */
export async function writeCatalogue(run: Run): Promise<Counts> {
  const { store, job } = run;
  const { decimals } = job.options;
  const words = buildWordPages(await loadWordTable(run), await loadWordProfiles(run), decimals);
  await store.putResult(WORD_PAGE_FILE, [words.file]);
  const shards = await PAGE_SUMMARIES.loadAll(run, await everyShard(run));
  const sourcesOfUsers = job.inputs.filter(({ kind }) => kind !== 'exclude' && kind !== 'identities');
  const ids = distinctIds(shards.map(({ likelyAreas }) => likelyAreas));
  const catalogue = packCatalogue({
    decimals,
    layers: [...new Set(sourcesOfUsers.map(({ layer }) => layer))].sort(),
    areas: (await loadLayout(run)).areaNames,
    users: joinFences(Array.from(shards.keys(), userPageFile), shards),
    words: joinFences([WORD_PAGE_FILE], [words.fences]),
    places: toNames(distinctIds(shards.map(({ places }) => places)), placeName),
    zones: toNames(distinctIds(shards.map(({ zones }) => zones)), (zone) => JSON.stringify(zoneOf(zone))),
    likelyAreas: run.trial.method === 'fusion' ? { ids, ...storeAreas(ids) } : undefined,
  });
  await store.putResult(CATALOGUE_FILE, catalogue);
  return { pages: words.fences.ends.length, pageBytes: words.file.length };
}
