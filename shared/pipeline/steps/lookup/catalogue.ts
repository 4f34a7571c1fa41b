import { storeAreas } from '../../../geo/area-tree.ts';
import { placeName } from '../../../geo/gazetteer/towns.ts';
import { zoneOf } from '../../../geo/gazetteer/zones.ts';
import { CATALOGUE_FILE, packCatalogue, toNames } from '../../../lookup/catalogue.ts';
import { joinFences } from '../../../lookup/page-index.ts';
import { userPageFile, WORD_PAGE_FILE } from '../../../lookup/pages.ts';
import { buildWordPages } from '../../../lookup/word-record.ts';
import { everyShard } from '../../../run/load.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { loadLayout } from '../output/load.ts';
import { loadWordProfiles, loadWordTable } from '../words/load.ts';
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
