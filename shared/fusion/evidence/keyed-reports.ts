import { concatenate } from '../../bytes/columns.ts';
import { accumulate } from '../../bytes/order.ts';
import { lowerBound } from '../../bytes/search.ts';
import type { AreaShapes } from '../prior/area-shapes.ts';
import { siteOfKey, toSites } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { plainPrior } from '../prior/spatial-prior.ts';
import { ALWAYS_SHOWN, entriesOf, type Reports } from './evidence.ts';
import type { FoundReport } from './find-reports.ts';
import { groupOf, REPORT_GROUPS } from './report-kinds.ts';
import { distinct } from './terms.ts';

/** Some users' self-reports before their places have sites. */
export interface KeyedReports extends Omit<Reports, 'reportSites'> {
  readonly reportKeys: Float64Array;
}

export const factorOf = ({ kind, factor }: FoundReport): number => factor ?? REPORT_GROUPS.indexOf(groupOf(kind));

/** Collects reports a row at a time, in the order of the rows. */
export class ReportTable {
  private readonly firstReport: Uint32Array;
  private readonly reports: FoundReport[] = [];
  private readonly folds: number[] = [];

  constructor(rows: number) {
    this.firstReport = new Uint32Array(rows + 1);
  }

  add(row: number, report: FoundReport, hiddenInFold = ALWAYS_SHOWN): void {
    this.firstReport[row + 1]++;
    this.reports.push(report);
    this.folds.push(hiddenInFold);
  }

  finish(): KeyedReports {
    const { firstReport, reports } = this;
    accumulate(firstReport);
    return {
      firstReport: reports.length > 0 ? firstReport : new Uint32Array(0),
      reportKeys: Float64Array.from(reports, ({ key }) => key),
      reportKinds: Uint8Array.from(reports, ({ kind }) => kind),
      reportFactors: Uint8Array.from(reports, factorOf),
      reportStrengths: Float32Array.from(reports, ({ strength }) => strength),
      reportFolds: Int8Array.from(this.folds),
    };
  }
}

export function reportsOfRow(
  { firstReport, reportKeys, reportKinds, reportStrengths }: KeyedReports,
  row: number,
): FoundReport[] {
  const reports: FoundReport[] = [];
  for (let at = firstReport[row], left = entriesOf(firstReport, row); left > 0; at++, left--) {
    reports.push({ kind: reportKinds[at], key: reportKeys[at], strength: reportStrengths[at] });
  }
  return reports;
}

/** `keys` ascends, and its sites start at `firstSite`. */
export function withSites({ reportKeys, ...rest }: KeyedReports, keys: Float64Array, firstSite: number): Reports {
  return { ...rest, reportSites: Int32Array.from(reportKeys, (key) => firstSite + lowerBound(keys, key)) };
}

/** Some users' reports with sites of their own, and a prior over those. `moreKeys` get sites too. */
export function onOwnSites(
  keyed: KeyedReports,
  areas: AreaShapes,
  moreKeys: readonly number[] = [],
): { reports: Reports; keys: Float64Array; prior: SpatialPrior } {
  const keys = distinct(concatenate([keyed.reportKeys, Float64Array.from(moreKeys)]).sort());
  return { reports: withSites(keyed, keys, 0), keys, prior: plainPrior(toSites(Array.from(keys, siteOfKey)), areas) };
}
