import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { GRAPH, loadCensus, USERS } from '../../run/load.ts';
import { scopedKey } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { readParts } from '../../run/store.ts';
import { hasText, WRITERS } from '../../words/steps/load.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { ALWAYS_SHOWN, pickRows, toEvidence, UNLABELLED } from '../evidence/evidence.ts';
import { withSites } from '../evidence/keyed-reports.ts';
import { readTexts } from '../evidence/read-texts.ts';
import { vocabularyOf } from '../evidence/terms.ts';
import type { TextReading } from '../model.ts';
import { textFoldOf } from '../schedule.ts';
import { COMMON_FRIENDS } from './common.ts';
import { labelsByRow } from './folds.ts';
import { loadTextReading } from './lexicon.ts';
import { HELD_OUT, LABELS, loadPlan, OWN_EVIDENCE, SETTLED_REPORTS, SITE_KEYS, TEXT_EVIDENCE } from './objects.ts';
import { RECALLED } from './recall.ts';
import { loadTermReaders } from './terms.ts';

/** Unlabelled users to set beside the held-out ones, for learning whether the labels are bunched. */
const UNLABELLED_WANTED = 6000;
const SAMPLE_SALT = 0x756e6c62;

/** A process keeps the last, since it is often given the same shard round after round. */
export async function loadEvidence(run: Run, fold: number, shard: number): Promise<Evidence> {
  const plan = await loadPlan(run);
  const textFold = plan.hasTerms ? textFoldOf(plan, fold) : -1;
  return run.remember('fusion-evidence', scopedKey(run, 'trial', textFold, shard), async () => {
    const [graph, common, own, text] = await Promise.all([
      GRAPH.load(run, shard),
      COMMON_FRIENDS.load(run, shard),
      OWN_EVIDENCE.load(run, shard),
      plan.hasTerms && TEXT_EVIDENCE.load(run, textFold, shard),
    ]);
    return toEvidence({ ...graph, ...common, ...own, ...text });
  });
}

async function saveOwnEvidence(run: Run, shard: number, labelOf: Int32Array): Promise<void> {
  const [keyed, { keys }, { firstKeyedSite, folds }, labels, { hashes }] = await Promise.all([
    SETTLED_REPORTS.load(run, shard),
    SITE_KEYS.recall(run),
    loadPlan(run),
    LABELS.recall(run),
    USERS.load(run, shard),
  ]);
  const reportFolds = keyed.reportFolds.map((fold) => (fold < folds ? fold : ALWAYS_SHOWN));
  const labelFolds = new Int8Array(labelOf.length).fill(UNLABELLED);
  for (let row = 0; row < labelOf.length; row++) if (labelOf[row] >= 0) labelFolds[row] = labels.folds[labelOf[row]];
  await OWN_EVIDENCE.save(
    run,
    {
      ...withSites({ ...keyed, reportFolds }, keys, firstKeyedSite),
      hashes,
      labelFolds,
      earlierDegrees: run.job.model ? (await RECALLED.load(run, shard)).earlierDegrees : new Uint32Array(0),
    },
    shard,
  );
}

/** Text with no word in it, such as a lone link, still earns its author the prior. */
async function whoWrote(run: Run, shard: number): Promise<Uint8Array> {
  return (await hasText(run)) ? (await WRITERS.load(run, shard)).wrote : new Uint8Array(0);
}

async function saveTexts(run: Run, shard: number, labelOf: Int32Array): Promise<void> {
  const [plan, labels, readerWith, wrote, { offsets }] = await Promise.all([
    loadPlan(run),
    LABELS.recall(run),
    loadTermReaders(run, shard),
    whoWrote(run, shard),
    GRAPH.load(run, shard),
  ]);
  const open = textFoldOf(plan, plan.folds);
  const readings = await readParts(open + 1, async (fold) => (await loadTextReading(run, fold)) as TextReading);
  const { inverseTemperature, terms: openModel } = readings[open];
  const termsOf = readerWith(vocabularyOf(openModel.keys));
  for (let fold = 0; fold <= open; fold++) {
    // A model that learnt from a user's label would only give it back, so an anchor is read by the fold that holds them
    // out, if any does. And an inner fold needs only its own held-out users, and whoever can pass something on to them.
    const readerOf = (row: number): number => {
      const label = labelOf[row];
      if (run.job.model && fold === open) return fold;
      if (label < 0) return fold === open || (plan.rounds > 0 && offsets[row + 1] > offsets[row]) ? fold : -1;
      return labels.folds[label] === fold || (fold === open && !labels.isSeed[label]) ? labels.folds[label] : -1;
    };
    const texts = readTexts(inverseTemperature, labelOf.length, (row) => {
      const reader = readerOf(row);
      return reader < 0 ? undefined : { terms: termsOf(row), model: readings[reader].terms, wrote: wrote[row] === 1 };
    });
    await TEXT_EVIDENCE.save(run, texts, fold, shard);
  }
}

/** Turns a shard's reports and text into the form that the rounds read, and sets aside the users to learn from. */
export const prepareEvidence: StepWork = async (run, shard) => {
  const [{ folds, hasTerms }, { users, firstUser }, labelOf] = await Promise.all([
    loadPlan(run),
    loadCensus(run),
    labelsByRow(run, shard),
  ]);
  await saveOwnEvidence(run, shard, labelOf);
  if (hasTerms) await saveTexts(run, shard, labelOf);
  for (let fold = 0; fold < folds; fold++) {
    const evidence = await loadEvidence(run, fold, shard);
    const sampledFold = (row: number): number =>
      Math.floor(
        (hashFraction(mixHashes(evidence.hashes[row], SAMPLE_SALT)) * folds) / Math.min(1, UNLABELLED_WANTED / users),
      );
    const rows = countingNumbers(labelOf.length).filter(
      (row) => (labelOf[row] >= 0 ? evidence.labelFolds[row] : sampledFold(row)) === fold,
    );
    await HELD_OUT.save(
      run,
      { ...pickRows(evidence, rows), users: rows.map((row) => firstUser[shard] + row) },
      fold,
      shard,
    );
  }
  return {};
};
