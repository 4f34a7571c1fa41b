import { IntList } from '../../bytes/growing.ts';
import { accumulate } from '../../bytes/order.ts';
import { type StringTable, stringReader, toStringTable } from '../../bytes/string-table.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { placeName } from '../../places/towns.ts';
import { zoneOf } from '../../places/zones.ts';
import type { Tokens } from '../../words/tokens.ts';
import { entriesOf } from '../evidence/evidence.ts';
import type { Subject } from '../evidence/likelihood.ts';
import type { TermModel } from '../evidence/read-texts.ts';
import { REPORT } from '../evidence/report-kinds.ts';
import type { TermReader, Vocabulary } from '../evidence/terms.ts';
import type { Cause, Reasons, SelfReport } from '../reasons.ts';
import { CAUSES, CREDIT, EVIDENCE_KINDS, SELF_REPORTS, TOP_WORDS } from '../reasons.ts';
import type { Estimator } from './estimator.ts';
import { TellingWords } from './telling-words.ts';

/** The texts of the rows to explain, and how they were read. */
export interface Reading {
  readonly texts: Tokens;
  readonly model: TermModel;
  /** A labelled user was read by the model of the fold that holds them out. */
  readonly foldModels?: readonly TermModel[];
  readerWith?(vocabulary: Vocabulary): TermReader;
}

/** Evidence explains nothing unless it makes the answer this many times as likely as the prior does. */
const LEAST_RATIO = 2;
/** A self-report or a text is shown only with this share of the credit. */
const LEAST_SHARE = 0.1;

const SHOWN_AS = new Map<number, SelfReport>([
  [REPORT.profileTown, 'location'],
  [REPORT.profileArea, 'location'],
  [REPORT.bio, 'bio'],
  [REPORT.point, 'gps'],
  [REPORT.taggedTown, 'tag'],
  [REPORT.taggedArea, 'tag'],
  [REPORT.statement, 'statement'],
  [REPORT.mention, 'mention'],
]);

const toPercent = (share: number): number => Math.round(100 * share);

function nameOfArea(area: number): string {
  const { places, zones } = loadAreaTree();
  const { county, region, country } = zoneOf(zones[area]);
  if (area === WORLD) return 'the sea';
  return places[area] >= 0 ? placeName(places[area]) : county ? `${county} (county)` : region || country;
}

/** A credit is the logarithm of that ratio at one site, which may be beside the point, so the named areas are tried too. */
function isTelling({ source, areas, decision, posterior }: Estimator, credit: number): boolean {
  if (source === 'prior') return false;
  if (source === 'ties' || credit >= Math.log(LEAST_RATIO)) return true;
  const { shares } = posterior.prior.areas.prior;
  const named = [areas.namedZone, ...(areas.namedPlace < 0 ? [] : [decision.area])];
  return named.some((area) => area !== WORLD && areas.all.masses[area] >= LEAST_RATIO * shares[area]);
}

/** Collects the reasons for each of some rows, just after the estimator has answered for it. */
export class ReasonWriter {
  private readonly table: Omit<Reasons, keyof StringTable | 'areas' | 'percents' | 'reports'>;
  private readonly areas = new IntList();
  private readonly percents = new IntList();
  /** As in `Reasons`, but with nodes for names. */
  private readonly reports = new IntList();
  /** Rows come in any order: where each one's entries start in those lists. */
  private readonly areaStarts: Int32Array;
  private readonly reportStarts: Int32Array;
  private readonly reading: Reading | undefined;
  private readonly tellers = new Map<TermModel, TellingWords>();
  /** The credits that come from the model of regions. */
  private readonly ofRegions = new Float64Array(EVIDENCE_KINDS.length);

  constructor(rows: number, reading: Reading | undefined) {
    this.reading = reading;
    this.areaStarts = new Int32Array(rows);
    this.reportStarts = new Int32Array(rows);
    this.table = {
      firstArea: new Uint32Array(rows + 1),
      unseeded: new Uint8Array(rows),
      own: new Int8Array(rows),
      hasPosterior: new Uint8Array(rows),
      weights: new Uint8Array(rows * EVIDENCE_KINDS.length),
      words: new Int32Array(reading ? rows * TOP_WORDS : 0).fill(-1),
      wordWeights: new Uint8Array(reading ? rows * TOP_WORDS : 0),
      firstReport: new Uint32Array(rows + 1),
      causes: new Uint8Array(rows),
    };
  }

  /** `area` holds the user's point. */
  writePosterior(row: number, { areas, posterior }: Estimator, area: number): void {
    const { table } = this;
    const first = this.areas.length;
    this.areaStarts[row] = first;
    table.own[row] = -1;
    for (let at = 0; at < areas.size; at++) {
      if (areas.percents[at] === 0) continue;
      if (areas.holds(at, area)) table.own[row] = this.areas.length - first;
      this.areas.push(areas.nodes[at]);
      this.percents.push(areas.percents[at]);
    }
    table.firstArea[row + 1] = this.areas.length - first;
    table.unseeded[row] = toPercent(posterior.unseeded);
    table.hasPosterior[row] = 1;
  }

  /** For a user whom the estimator could not place. */
  writeCause({ evidence: { offsets, firstReport }, row }: Subject): void {
    const cause: Cause =
      entriesOf(firstReport, row) > 0
        ? 'weak-evidence'
        : entriesOf(offsets, row) > 0
          ? 'no-located-ties'
          : 'no-evidence';
    this.table.causes[row] = CAUSES.indexOf(cause);
  }

  /** Returns how many of the user's words speak for the answer. */
  writeEvidence(row: number, estimator: Estimator): number {
    const { credits, decision, reports } = estimator;
    let total = 0;
    for (let kind = 0; kind < credits.length; kind++) total += credits[kind];
    if (!isTelling(estimator, total)) return 0;
    for (let kind = 0; kind < EVIDENCE_KINDS.length; kind++) {
      this.table.weights[row * EVIDENCE_KINDS.length + kind] = toPercent(credits[kind] / total);
    }
    if (credits[CREDIT.ties] === total) return 0;
    this.writeReports(row, estimator, total);
    const ofText = credits[CREDIT.words] - reports.ownCredits[CREDIT.words];
    return this.reading && ofText >= LEAST_SHARE * total && decision.site >= 0
      ? this.writeWords(row, estimator, this.reading, ofText)
      : 0;
  }

  finish(): Reasons {
    const { words, firstArea, firstReport } = this.table;
    accumulate(firstArea);
    accumulate(firstReport);
    const strings: string[] = [];
    const numbering = (textOf: (item: number) => string): ((item: number) => number) => {
      const positions = new Map([[-1, -1]]);
      return (item) => {
        if (!positions.has(item)) positions.set(item, strings.push(textOf(item)) - 1);
        return positions.get(item) as number;
      };
    };
    const areaNumber = numbering(nameOfArea);
    return {
      ...this.table,
      areas: inRowOrder(this.areas, firstArea, this.areaStarts),
      percents: new Uint8Array(inRowOrder(this.percents, firstArea, this.areaStarts)),
      words: this.reading ? words.map(numbering(stringReader(this.reading.texts))) : words,
      reports: inRowOrder(this.reports, firstReport, this.reportStarts, 3).map((value, at) =>
        at % 3 === 1 ? areaNumber(value) : value,
      ),
      ...toStringTable(strings),
    };
  }

  private writeReports(row: number, estimator: Estimator, total: number): void {
    const { reportKinds, reportSites } = estimator.subject.evidence;
    this.reportStarts[row] = this.reports.length;
    for (let kind = 0; kind < EVIDENCE_KINDS.length; kind++) {
      const share = estimator.reports.ownCredits[kind] / total;
      const at = share >= LEAST_SHARE ? estimator.reports.strongestOf(kind) : -1;
      if (at < 0) continue;
      this.reports.push(SELF_REPORTS.indexOf(SHOWN_AS.get(reportKinds[at]) as SelfReport));
      this.reports.push(estimator.posterior.prior.siteAreas[reportSites[at]]);
      this.reports.push(toPercent(share));
      this.table.firstReport[row + 1]++;
    }
  }

  private writeWords(row: number, estimator: Estimator, reading: Reading, ofText: number): number {
    const { posterior, decision, credits, subject } = estimator;
    const model = reading.foldModels?.[subject.evidence.labelFolds[row]] ?? reading.model;
    const teller = this.tellers.get(model) ?? new TellingWords(reading.texts, model, reading.readerWith);
    this.tellers.set(model, teller);
    estimator.words.credit(this.ofRegions.fill(0), posterior, decision.site);
    const [ofRegions, all] = [this.ofRegions[CREDIT.words], credits[CREDIT.words]];
    const count = teller.read(row, posterior.prior, decision.site, ofRegions / all, (ofText - ofRegions) / all);
    const { size, items, worths } = teller.best;
    for (let rank = 0; rank < size && toPercent(worths[rank]) > 0; rank++) {
      this.table.words[row * TOP_WORDS + rank] = items[rank];
      this.table.wordWeights[row * TOP_WORDS + rank] = toPercent(worths[rank]);
    }
    return count;
  }
}

/** Row `i` has the entries from `first[i]` up to `first[i + 1]`, of `width` values each, and they begin at `starts[i]`. */
function inRowOrder(list: IntList, first: Uint32Array, starts: Int32Array, width = 1): Int32Array {
  const [values, ordered] = [list.view(), new Int32Array(list.length)];
  for (let row = 0; row < starts.length; row++)
    for (let at = width * first[row], from = starts[row]; at < width * first[row + 1]; ) ordered[at++] = values[from++];
  return ordered;
}
