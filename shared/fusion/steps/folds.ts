import { merged } from '../../bytes/merged.ts';
import { lowerBound } from '../../bytes/search.ts';
import { joinShards } from '../../run/join.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import { Estimator } from '../apply/estimator.ts';
import { MESSAGE, MODES, packTraits, plantSeed } from '../evidence/messages.ts';
import type { FusionParameters } from '../model.ts';
import { AreaShapes } from '../prior/area-shapes.ts';
import type { LabelSpread, Places, SpatialPrior } from '../prior/spatial-prior.ts';
import { loadScratch, PER_USER_SLOT, perUserRoom } from './common.ts';
import {
  AREA_PRIOR,
  FUSION_PLACES,
  LABEL_SPREADS,
  LABELS,
  type Labels,
  loadPlan,
  MESSAGES,
  REPORT_MODEL,
} from './objects.ts';

/** One held-out label among the counts changes the areas' probabilities too little to be worth these for each fold. */
export function loadAreaShapes(run: Run): Promise<AreaShapes> {
  return run.remember(
    'fusion-areas',
    scopedKey(run, 'trial'),
    async () => new AreaShapes(await REPORT_MODEL.recall(run), await loadScratch(run), await AREA_PRIOR.load(run)),
  );
}

/** The sites of the labels that a fold may see. */
export const homesIn = ({ sites, folds }: Labels, fold: number): Int32Array =>
  sites.filter((_, label) => folds[label] !== fold);

/** A fold's prior. `folds` of the plan is the number of the open fold, which hides nobody. */
export function loadPrior(run: Run, fold: number): Promise<SpatialPrior> {
  return run.remember(`fusion-prior-${run.job.model ? 0 : fold}`, scopedKey(run, 'trial'), async () => {
    const places = await FUSION_PLACES.recall(run);
    const spread = run.job.model ? (places as Places & LabelSpread) : await LABEL_SPREADS.load(run, fold);
    return merged(merged(places, spread), { areas: await loadAreaShapes(run) });
  });
}

/** The one estimator of this process. */
export async function loadEstimator(run: Run, fold: number, parameters: FusionParameters): Promise<Estimator> {
  const prior = await loadPrior(run, fold);
  return (await run.remember('fusion-estimator', '', async () => new Estimator(prior))).use({
    prior,
    parameters,
  });
}

async function gatherMessages(run: Run, fold: number, round: number): Promise<Int32Array> {
  const [{ users }, labels, { folds, forkRound }] = await Promise.all([
    loadCensus(run),
    LABELS.recall(run),
    loadPlan(run),
  ]);
  const isFork = fold === folds && round === forkRound && round > 0;
  const loadShard = async (shard: number): Promise<Int32Array> =>
    (await MESSAGES.load(run, isFork ? 0 : fold, round, shard)).messages;
  // With one inner fold no step holds two sets of messages, so each is written over the last.
  const messages = (await loadScratch(run)).room(perUserRoom(folds <= 1 ? 0 : fold), users * MESSAGE);
  if (round === 0) messages.fill(0);
  else await joinShards(run, Int32Array, MESSAGE, loadShard, messages);
  for (let label = 0; (round === 0 || isFork) && label < labels.users.length; label++) {
    const user = labels.users[label];
    if (!labels.isSeed[label] || (isFork ? labels.folds[label] !== 0 : labels.folds[label] === fold)) continue;
    messages[user * MESSAGE + MODES] = packTraits(labels.degrees[label], 0, 1);
    plantSeed(messages, user, labels.sites[label]);
  }
  return messages;
}

/** Every user's message in a fold after a round. */
export function loadMessages(run: Run, fold: number, round: number): Promise<Int32Array> {
  return run.remember(PER_USER_SLOT, scopedKey(run, 'trial', fold, round), () => gatherMessages(run, fold, round));
}

/** For each of a shard's rows, its position among the labels, or -1. */
export async function labelsByRow(run: Run, shard: number): Promise<Int32Array> {
  const [{ firstUser }, { users }] = await Promise.all([loadCensus(run), LABELS.recall(run)]);
  const [first, end] = firstUser.slice(shard, shard + 2);
  const labels = new Int32Array(end - first).fill(-1);
  for (let label = lowerBound(users, first); users[label] < end; label++) labels[users[label] - first] = label;
  return labels;
}
