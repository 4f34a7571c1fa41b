import { merged } from '../../../bytes/merged.ts';
import { countingNumbers } from '../../../bytes/order.ts';
import { lowerBound } from '../../../bytes/search.ts';
import { type Claims, type Clues, type Evidence, NO_CLUES, pickRows } from '../../../fusion/evidence/evidence.ts';
import { readClues } from '../../../fusion/evidence/text.ts';
import { GRAPH, loadSeeds, POSTS, USERS } from '../../../run/load.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { hasText } from '../words/load.ts';
import { loadCommon } from './common.ts';
import { isHidden, loadPrior, seedsByRow } from './folds.ts';
import { loadSharpness, loadTermModel } from './lexicon.ts';
import { load, loadPlan, recall, save } from './plan.ts';
import type { FoundClaims } from './self-reports.ts';
import { loadTermReader } from './terms.ts';

/** The evidence of the seeds that a fold hides in a shard. `seeds` has their positions among the seeds. */
export interface HiddenSeeds extends Evidence {
  readonly seeds: Int32Array;
}

export async function loadEvidence(run: Run, fold: number, shard: number): Promise<Evidence> {
  const [graph, common, claims, clues] = await Promise.all([
    GRAPH.load(run, shard),
    loadCommon(run, shard),
    load<Claims & Pick<Evidence, 'hashes'>>(run, `claims/${shard}`),
    (await loadPlan(run)).hasTerms ? load<Clues>(run, `clues/${fold}/${shard}`) : NO_CLUES,
  ]);
  return merged({ ...graph, ...common }, { ...claims, ...clues });
}

async function saveClaims(run: Run, shard: number): Promise<void> {
  const [{ firstClaim, claims, placeKeys }, all, seeds, { hashes }] = await Promise.all([
    load<FoundClaims>(run, `found-claims/${shard}`),
    recall<{ placeKeys: Float64Array }>(run, 'place-keys'),
    loadSeeds(run),
    USERS.load(run, shard),
  ]);
  const claimSites = Int32Array.from(placeKeys, (key) => seeds.lat.length + lowerBound(all.placeKeys, key));
  await save(run, `claims/${shard}`, { firstClaim, claimSites, claims, hashes });
}

/** Text with no word in it, such as a lone link, still earns its author the prior. */
async function whoWrote(run: Run, shard: number): Promise<Uint8Array> {
  if (!(await hasText(run))) return new Uint8Array(0);
  const { firstPost, offsets } = await POSTS.load(run, shard);
  return Uint8Array.from(firstPost.subarray(1), (end, row) => Number(offsets[end] > offsets[firstPost[row]]));
}

async function saveClues(run: Run, shard: number, seedOf: Int32Array): Promise<void> {
  const [{ folds, rounds }, seeds, sharpness, termsOf, wrote, { offsets }] = await Promise.all([
    loadPlan(run),
    loadSeeds(run),
    loadSharpness(run),
    loadTermReader(run, shard),
    whoWrote(run, shard),
    GRAPH.load(run, shard),
  ]);
  // Only small runs have several hidden folds, and they can afford to keep each row's terms between them.
  const kept: Float64Array[] = [];
  const keptTermsOf = (row: number): Float64Array => {
    kept[row] ??= termsOf(row).slice();
    return kept[row];
  };
  for (let fold = 0; fold <= folds; fold++) {
    // A hidden fold needs only its own held-out seeds, and whoever can pass something on to them.
    const isWanted = (row: number): boolean =>
      seedOf[row] >= 0
        ? isHidden(seeds, seedOf[row], fold, folds)
        : fold === folds || (rounds > 0 && offsets[row + 1] > offsets[row]);
    const { regionShares } = await loadPrior(run, fold);
    const clues = readClues(await loadTermModel(run, fold), regionShares, sharpness, seedOf.length, (row) =>
      isWanted(row) ? { terms: folds > 1 ? keptTermsOf(row) : termsOf(row), wrote: wrote[row] === 1 } : undefined,
    );
    await save(run, `clues/${fold}/${shard}`, clues);
  }
}

/** Turns a shard's claims and text into the form that the rounds read, and sets the hidden seeds' aside to learn from. */
export const prepareEvidence: StepWork = async (run, shard) => {
  const [{ folds, hasTerms }, seeds, seedOf] = await Promise.all([
    loadPlan(run),
    loadSeeds(run),
    seedsByRow(run, shard),
  ]);
  await saveClaims(run, shard);
  if (hasTerms) await saveClues(run, shard, seedOf);
  for (let fold = 0; fold < folds; fold++) {
    const rows = countingNumbers(seedOf.length).filter(
      (row) => seedOf[row] >= 0 && isHidden(seeds, seedOf[row], fold, folds),
    );
    const hidden: HiddenSeeds = {
      ...pickRows(await loadEvidence(run, fold, shard), rows),
      seeds: rows.map((row) => seedOf[row]),
    };
    await save(run, `hidden/${fold}/${shard}`, hidden);
  }
  return {};
};
