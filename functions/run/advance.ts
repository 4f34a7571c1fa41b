import { UserError } from '../../shared/errors.ts';
import { STAGES } from '../../shared/pipeline/stages.ts';
import type { Cloud } from '../aws/connect.ts';
import { formatUsd, priceUsd } from '../cost/prices.ts';
import type { RunRef } from '../stores/layout.ts';
import { listPageFiles } from '../stores/pages.ts';
import { endRun, meteredUsage, type RunEntry, readPublished, readRun, refuseEnded, updateRun } from '../stores/runs.ts';
import { commit, recordCost } from './commit.ts';
import { type Cursor, nextTurn } from './cursor.ts';
import { checkErasures } from './erasures.ts';
import type { Charge } from './meter.ts';
import { openRun } from './pinned-job.ts';
import { END, type FanOut, fanOutState, type NextState, PUBLISH_STEP, TRANSITIONS } from './state.ts';
import { objectionTo } from './verdict.ts';

function checkSpending(cloud: Cloud, entry: RunEntry, maxCostUsd: number): void {
  const spentUsd = priceUsd(meteredUsage(entry), cloud.prices);
  if (spentUsd <= maxCostUsd) return;
  throw new UserError(
    `The run was stopped at ${formatUsd(spentUsd)}, over its maxCostUsd of ${formatUsd(maxCostUsd)}.`,
  );
}

/** What follows a finished step: the next one that has parts, then the pages' fan-out, then the commit. */
export async function advance(
  cloud: Cloud,
  charge: Charge,
  { dataset, run }: RunRef,
  done: { readonly cursor: Cursor; readonly step?: string },
): Promise<NextState> {
  const ref = { dataset, run };
  const { inRound, maxCostUsd, publishAnyway } = await openRun(cloud, ref);
  const turn = done.step === PUBLISH_STEP ? undefined : await nextTurn(STAGES, done.cursor, inRound);
  await charge(ref, { transitions: TRANSITIONS.control });
  const entry = (await readRun(cloud, ref)) as RunEntry;
  // The call that ended the run may be made twice.
  if (entry?.stage === 'complete' || entry?.stage === 'held') return { step: END };
  refuseEnded(entry);

  const begin = async (work: Pick<FanOut, 'step' | 'round' | 'parts'>, set: Partial<RunEntry>): Promise<NextState> => {
    checkSpending(cloud, entry, maxCostUsd);
    await updateRun(cloud, ref, { set: { ...set, round: work.round, parts: work.parts, partsDone: 0 } });
    return fanOutState({ ...ref, ...work }, turn?.cursor ?? done.cursor, cloud.maxConcurrency);
  };
  if (turn !== undefined) {
    return begin({ step: turn.step.name, round: turn.round, parts: turn.parts }, { title: turn.step.title });
  }

  const candidate = await recordCost(cloud, ref, entry);
  if (done.step === PUBLISH_STEP) {
    await checkErasures(cloud, ref, inRound(0).job);
    await commit(cloud, ref, candidate, publishAnyway);
    return { step: END };
  }
  // Pages are the dearest part of a run, so one that cannot be published writes none.
  const objection = objectionTo(candidate, await readPublished(cloud, dataset), publishAnyway);
  if (objection !== undefined) {
    await endRun(cloud, ref, objection);
    return { step: END };
  }
  const pageFiles = (await listPageFiles(cloud, ref)).length;
  return begin({ step: PUBLISH_STEP, round: 0, parts: pageFiles }, { title: 'Publishing', pageFiles });
}
