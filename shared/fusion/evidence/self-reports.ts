import type { Posterior } from '../posterior.ts';
import { LEAST_RATIO } from '../posterior.ts';
import { KERNELS, SCALES } from '../prior/scales.ts';
import { finestScaleOf, kernelsBetween } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { CREDIT, EVIDENCE_KINDS } from '../reasons.ts';
import { entriesOf, NO_REPORTS, type Reports } from './evidence.ts';
import type { Likelihood, Subject } from './likelihood.ts';
import {
  errorModelOf,
  groupOf,
  INSIDE,
  isRemembered,
  NEAR,
  OUTCOMES,
  oddsOf,
  REPORT,
  REPORT_KINDS,
} from './report-kinds.ts';

/** With lower odds than these, a user's reports only shade what other evidence says. */
const LEAST_TELLING_ODDS = 0.6;
/** For each kind of report, the kind of evidence that it counts as, or -1. */
const CREDITED = Int8Array.from(REPORT_KINDS, ({ group }) => (group === 'locale' ? -1 : CREDIT[group]));

/** Where the factor of the report at `start` ends. */
export function factorEnd({ reportFactors }: Reports, start: number, last: number): number {
  let end = start + 1;
  while (end < last && reportFactors[end] === reportFactors[start]) end++;
  return end;
}

/** Self-reports. Each factor is the likelihood  1 + Σ_reports strength · Σ_outcomes odds · g(x). */
export class SelfReports implements Likelihood {
  errorModel = errorModelOf();
  /** Whether the subject's reports say much by themselves, and how many posts are behind those of their places. */
  isTelling = false;
  placedPosts = 0;
  /** Whether any of them is more than a place name in a post. */
  isFirm = false;
  /** After `credit`: its part in the credit of each kind of evidence. */
  readonly ownCredits = new Float64Array(EVIDENCE_KINDS.length);
  private readonly strongest = new Int32Array(EVIDENCE_KINDS.length);
  private readonly worths = new Float64Array(EVIDENCE_KINDS.length);
  private reports: Reports = NO_REPORTS;
  private first = 0;
  private end = 0;
  private fold = 0;

  update(posterior: Posterior, { evidence, row, fold, isFinal }: Subject): void {
    const count = entriesOf(evidence.firstReport, row);
    this.first = count && evidence.firstReport[row];
    this.end = this.first + count;
    this.isTelling = this.isFirm = false;
    this.placedPosts = 0;
    if (count === 0) return;
    const { reportKinds, reportFolds, reportStrengths } = evidence;
    this.reports = evidence;
    this.fold = fold;
    let odds = 0;
    for (let at = this.first; at < this.end; at++) {
      const group = groupOf(reportKinds[at]);
      if (reportFolds[at] === fold || group === 'locale') continue;
      odds += reportStrengths[at] * oddsOf(this.errorModel, reportKinds[at]);
      this.isFirm ||= reportKinds[at] !== REPORT.mention;
      if (group === 'places') this.placedPosts += reportStrengths[at];
    }
    this.isTelling = odds >= LEAST_TELLING_ODDS;
    if (this.isTelling) posterior.remainder = Math.max(posterior.remainder, LEAST_RATIO - posterior.unseeded);
    // A whole country is no mode to pass on.
    this.multiplyAll(
      posterior,
      evidence,
      this.first,
      this.end,
      (at) => reportFolds[at] !== fold && (isFinal || groupOf(reportKinds[at]) !== 'locale'),
    );
  }

  /** After `update`, multiplies by the group that the fold hid. */
  reveal(posterior: Posterior): void {
    this.multiplyAll(posterior, this.reports, this.first, this.end, (at) => this.reports.reportFolds[at] === this.fold);
  }

  /** Multiplies by the factors whose first report `isWanted`. */
  multiplyAll(
    posterior: Posterior,
    reports: Reports,
    first: number,
    last: number,
    isWanted: (report: number) => boolean,
  ): void {
    for (let start = first, end = start; start < last; start = end) {
      end = factorEnd(reports, start, last);
      if (isWanted(start)) this.multiply(posterior, reports, start, end);
    }
  }

  /** Multiplies by one factor. Each report adds two components: the place itself, then the kernels around it. */
  multiply(
    posterior: Posterior,
    { reportSites, reportKinds, reportStrengths }: Reports,
    start: number,
    end: number,
  ): void {
    const { errorModel } = this;
    const first = posterior.size;
    for (let at = start; at < end; at++) {
      const site = reportSites[at];
      const kind = reportKinds[at];
      const strength = reportStrengths[at];
      posterior.addSite(site, strength * errorModel[kind * OUTCOMES + INSIDE]);
      const near = posterior.add(site, strength * oddsOf(errorModel, kind, NEAR));
      posterior.setBandwidths(near, errorModel, kind * OUTCOMES + NEAR);
    }
    posterior.multiply(first);
  }

  credit(credits: Float64Array, { prior }: Posterior, site: number, area: number): void {
    const { reports, ownCredits, strongest, worths } = this;
    for (let kind = 0; kind < ownCredits.length; kind++) ownCredits[kind] = worths[kind] = 0;
    if (!this.isTelling) return;
    for (let start = this.first, end = start; start < this.end; start = end) {
      end = factorEnd(reports, start, this.end);
      const kind = CREDITED[reports.reportKinds[start]];
      if (reports.reportFolds[start] === this.fold || kind < 0) continue;
      let likelihood = 1.01;
      for (let at = start; at < end; at++) {
        const worth = reports.reportStrengths[at] * this.ratioOf(prior, at, site, area);
        likelihood += worth;
        if (worth <= worths[kind] || isRemembered(reports.reportKinds[at])) continue;
        worths[kind] = worth;
        strongest[kind] = at;
      }
      const lift = Math.log(likelihood);
      ownCredits[kind] += lift;
      credits[kind] += lift;
    }
  }

  /** After `credit`: the report of one kind of evidence that did most for the answer, or -1. */
  strongestOf(kind: number): number {
    return this.worths[kind] > 0 ? this.strongest[kind] : -1;
  }

  /** Σ_outcomes odds · g(x) of one report, at the answer's site and area. */
  private ratioOf(
    { areas, sites, siteAreas, siteIsArea }: SpatialPrior,
    at: number,
    site: number,
    area: number,
  ): number {
    const { errorModel } = this;
    const own = this.reports.reportSites[at];
    const odds = this.reports.reportKinds[at] * OUTCOMES;
    const isInside = siteIsArea[own] === 1 && areas.holds(siteAreas[own], area);
    let ratio = isInside ? errorModel[odds + INSIDE] / areas.massIn(siteAreas[own]) : 0;
    if (site < 0) return ratio;
    const kernels = kernelsBetween(sites, own, site);
    const masses = areas.massesAround(siteAreas[own]);
    const finest = finestScaleOf(sites, own);
    let near = siteIsArea[own] ? 0 : errorModel[odds + INSIDE];
    for (let scale = 0; scale < SCALES; scale++) {
      near += errorModel[odds + NEAR + scale];
      if (scale < finest) continue;
      ratio += (near * KERNELS[kernels + scale]) / areas.floats[masses + scale];
      near = 0;
    }
    return ratio;
  }
}
