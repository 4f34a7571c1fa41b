import { IntList } from '../../bytes/growing.ts';
import { merged } from '../../bytes/merged.ts';
import { accumulate } from '../../bytes/order.ts';
import type { AreaShapes } from '../prior/area-shapes.ts';
import { siteOfKey, toSites } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { plainPrior } from '../prior/spatial-prior.ts';
import { ALWAYS_SHOWN, entriesOf, type Reports, toEvidence } from './evidence.ts';
import type { FoundReport } from './find-reports.ts';
import { KeyIndex } from './key-index.ts';
import { REPORT_GROUPS, REPORT_KINDS } from './report-kinds.ts';

/** Some users' self-reports before their places have sites. */
export interface KeyedReports extends Omit<Reports, 'reportSites'> {
  readonly reportKeys: Float64Array;
}

const GROUP_NUMBERS = REPORT_KINDS.map(({ group }) => REPORT_GROUPS.indexOf(group));

export const factorOf = ({ kind, factor }: FoundReport): number => factor ?? GROUP_NUMBERS[kind];

/** Collects reports a row at a time, in the order of the rows. */
export class ReportTable {
  private readonly firstReport: Uint32Array;
  private readonly keys: number[] = [];
  private readonly strengths: number[] = [];
  private readonly kinds = new IntList();
  private readonly factors = new IntList();

  constructor(rows: number) {
    this.firstReport = new Uint32Array(rows + 1);
  }

  add(row: number, report: FoundReport): void {
    this.firstReport[row + 1]++;
    this.keys.push(report.key);
    this.strengths.push(report.strength);
    this.kinds.push(report.kind);
    this.factors.push(factorOf(report));
  }

  finish(): KeyedReports {
    const { firstReport, keys } = this;
    accumulate(firstReport);
    return {
      firstReport: keys.length > 0 ? firstReport : new Uint32Array(0),
      reportKeys: new Float64Array(keys),
      reportKinds: new Uint8Array(this.kinds.view()),
      reportFactors: new Uint8Array(this.factors.view()),
      reportStrengths: new Float32Array(this.strengths),
      reportFolds: new Int8Array(keys.length).fill(ALWAYS_SHOWN),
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
  const reportSites = new KeyIndex(keys).findAll(reportKeys);
  for (let at = 0; at < reportKeys.length; at++) reportSites[at] += firstSite;
  return merged(rest, { reportSites });
}

/** Ascending. */
export function distinctKeys({ reportKeys }: KeyedReports, moreKeys: Iterable<number>): Float64Array {
  const keys = new Set(moreKeys);
  for (let at = 0; at < reportKeys.length; at++) keys.add(reportKeys[at]);
  return new Float64Array([...keys]).sort();
}

/** Some users' reports with sites of their own, and a prior over those. `moreKeys` get sites too. */
export function onOwnSites(
  keyed: KeyedReports,
  areas: AreaShapes,
  moreKeys: readonly number[] = [],
): { reports: Reports; keys: Float64Array; prior: SpatialPrior } {
  const keys = distinctKeys(keyed, moreKeys);
  return {
    reports: toEvidence(withSites(keyed, keys, 0)),
    keys,
    prior: plainPrior(toSites(Array.from(keys, siteOfKey)), areas),
  };
}
