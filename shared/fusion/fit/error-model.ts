import type { Reports } from '../evidence/evidence.ts';
import { errorModelOf, groupOf, INSIDE, MISS, NEAR, OUTCOMES, REPORT_KINDS } from '../evidence/report-kinds.ts';
import { SCALE_STRIDE } from '../evidence/scratch.ts';
import { factorEnd, SelfReports } from '../evidence/self-reports.ts';
import { Posterior } from '../posterior.ts';
import { SCALES } from '../prior/scales.ts';
import { finestScaleOf } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';

// Each kind of report's error model is learnt from how it agrees with what is independent of it: a known home, or the
// same user's other reports. By EM: given the rest, each outcome of a report has a posterior probability, and
// the sums of those are the next counts.

/** Users whose reports can be compared with something. */
export interface Comparable {
  readonly prior: SpatialPrior;
  readonly reports: Reports;
  /** For each, the site of their home, or -1. */
  readonly homes: Int32Array;
}

const ITERATIONS = 8;

const isWeak = (kind: number): boolean => groupOf(kind) === 'locale';

/** Shares what a scale earned among the outcomes that it stands for: those too fine for the site went to its finest. */
function countNear(
  counts: Float64Array,
  model: Float64Array,
  kind: number,
  finest: number,
  earned: Float32Array,
  at: number,
): void {
  const first = kind * OUTCOMES + NEAR;
  let merged = 0;
  for (let scale = 0; scale <= finest; scale++) merged += model[first + scale];
  for (let scale = 0; scale < SCALES; scale++) {
    counts[first + scale] +=
      scale > finest ? earned[at + scale] : (earned[at + finest] * model[first + scale]) / (merged || 1);
  }
}

/** Starts a posterior from a known home, or for -1 from the prior. */
export function startAtHome(posterior: Posterior, home: number): void {
  posterior.clear();
  if (home < 0) return;
  posterior.addSite(home, 1);
  posterior.remainder = 0;
}

/** After a multiplication by the reports whose components start at `first`: the probability that all of them were wrong. */
export function missedShare({ responsibilities }: Posterior, first: number, reports: number): number {
  let left = 1;
  for (let at = first * SCALE_STRIDE; at < (first + 2 * reports) * SCALE_STRIDE; at++) left -= responsibilities[at];
  return Math.max(0, left);
}

export function learnErrorModel({ prior, reports, homes }: Comparable): Float64Array {
  const { firstReport, reportKinds, reportStrengths, reportSites } = reports;
  const [posterior, likelihood] = [new Posterior(prior), new SelfReports()];

  function countFactor(user: number, start: number, end: number, counts: Float64Array): void {
    startAtHome(posterior, homes[user]);
    // Disagreement does not say who is wrong, so a weak report never counts against a firmer one.
    const isWitness = (other: number): boolean =>
      other !== start && (isWeak(reportKinds[start]) || !isWeak(reportKinds[other]));
    if (homes[user] < 0)
      likelihood.multiplyAll(posterior, reports, firstReport[user], firstReport[user + 1], isWitness);
    const first = posterior.size;
    if (first === 0) return;
    likelihood.multiply(posterior, reports, start, end);
    const { responsibilities } = posterior;
    const missed = missedShare(posterior, first, end - start);
    for (let report = start; report < end; report++) {
      const [kind, at] = [reportKinds[report], (first + 2 * (report - start)) * SCALE_STRIDE];
      for (let scale = 0; scale < SCALES; scale++) counts[kind * OUTCOMES + INSIDE] += responsibilities[at + scale];
      countNear(
        counts,
        likelihood.errorModel,
        kind,
        finestScaleOf(prior.sites, reportSites[report]),
        responsibilities,
        at + SCALE_STRIDE,
      );
      // The group's odds are its strength times the kind's, so a miss counts that many times against them.
      counts[kind * OUTCOMES + MISS] += missed * reportStrengths[report];
    }
  }

  for (let iteration = 0; iteration < ITERATIONS && homes.length > 0; iteration++) {
    const counts = new Float64Array(REPORT_KINDS.length * OUTCOMES);
    for (let user = 0; user < homes.length; user++) {
      for (let start = firstReport[user], end = start; start < firstReport[user + 1]; start = end) {
        end = factorEnd(reports, start, firstReport[user + 1]);
        countFactor(user, start, end, counts);
      }
    }
    likelihood.errorModel = errorModelOf(counts);
  }
  return likelihood.errorModel;
}
