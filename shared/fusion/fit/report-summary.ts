import { mixHashes } from '../../bytes/hash.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import type { FoundReport } from '../evidence/find-reports.ts';
import type { NameUse, PlaceName } from '../evidence/place-names.ts';
import { errorModelOf, groupOf, isFirm, oddsOf, REPORT } from '../evidence/report-kinds.ts';
import { countedArea } from '../prior/sites.ts';
import type { CountedName } from './count-names.ts';

/** A user whose reports can be held against their home, or against each other. */
export interface Witness {
  readonly draw: number;
  readonly user: number;
  readonly homeKey?: number;
  readonly reports: readonly FoundReport[];
  readonly uses: readonly NameUse[];
}

/** What learning the prior and the error model needs of a shard. Plain JSON. */
export interface ReportSummary {
  /** Users by area, of those who need no name settled. */
  readonly counted: readonly [node: number, count: number][];
  /** The part of those counts that is from GPS points, and how many users have a point there. */
  readonly byPoints: readonly [node: number, count: number][];
  readonly visitors: readonly [node: number, count: number][];
  readonly names: readonly CountedName[];
  readonly authors: number;
  /** Users with any report but a language or a time zone, and those of them whose reports are likelier right than not. */
  readonly reporters: number;
  readonly tellers: number;
  /** The first few by their draw: of those with two kinds of evidence of residence, and of those with one and a mention. */
  readonly witnesses: readonly Witness[];
  readonly namers: readonly Witness[];
}

const MOST_WITNESSES = 2000;
const WITNESS_SALT = 0x7769746e;

/** Sums of multiples of a power of two are exact, so they do not depend on the shards. */
const exact = (users: number): number => Math.ceil(users * 256) / 256;

export const firstWitnesses = <T extends Witness>(all: T[]): T[] =>
  all.sort((a, b) => a.draw - b.draw || a.user - b.user).slice(0, MOST_WITNESSES);

export class Summariser {
  private readonly counted = new Map<number, number>();
  private readonly byPoints = new Map<number, number>();
  private readonly visitors = new Map<number, number>();
  private readonly nameUsers = new Map<number, number>();
  private readonly residents = new Map<number, number>();
  private readonly errorModel = errorModelOf();
  private readonly names: readonly PlaceName[];
  private witnesses: Witness[] = [];
  private namers: Witness[] = [];
  private reporters = 0;
  private tellers = 0;

  constructor(names: readonly PlaceName[]) {
    this.names = names;
  }

  countSeed(area: number): void {
    addTo(this.counted, area, 1);
  }

  countUsage(uses: readonly NameUse[]): void {
    for (const { name } of uses) addTo(this.nameUsers, name, 1);
  }

  /** A user counts once in all, less the chance that every report is wrong. */
  countUser(reports: readonly FoundReport[], uses: readonly NameUse[]): void {
    const oddsOfReport = ({ kind, strength }: Pick<FoundReport, 'kind' | 'strength'>): number =>
      kind === REPORT.mention ? strength / (1 - strength) : strength * oddsOf(this.errorModel, kind);
    const named = uses.map(({ name, strength }) => ({ name, kind: this.names[name].kind, strength }));
    const telling = [...reports, ...named.filter(({ kind }) => groupOf(kind) !== 'locale')];
    const withMentions = 1 + sumOf(telling, oddsOfReport);
    const total = withMentions - sumOf(named, (use) => (use.kind === REPORT.mention ? oddsOfReport(use) : 0));
    for (const report of reports) {
      const [area, users] = [countedArea(report.key), exact(oddsOfReport(report) / total)];
      addTo(this.counted, area, users);
      if (report.kind !== REPORT.point) continue;
      addTo(this.byPoints, area, users);
      addTo(this.visitors, area, 1);
    }
    for (const use of named) {
      const odds = oddsOfReport(use);
      // A language says little of someone whose town is known.
      const own = groupOf(use.kind) === 'locale' ? odds / (1 + odds) : odds;
      addTo(this.residents, use.name, exact(own / (use.kind === REPORT.mention ? withMentions : total)));
    }
    this.countUsage(uses);
    this.reporters += Number(telling.length > 0);
    this.tellers += Number(telling.some((report) => oddsOfReport(report) > 1));
  }

  addWitness(
    user: number,
    hash: number,
    reports: readonly FoundReport[],
    uses: readonly NameUse[],
    homeKey?: number,
  ): void {
    const kindOf = ({ name }: NameUse): number => this.names[name].kind;
    const said = uses.filter((use) => kindOf(use) !== REPORT.mention);
    const kinds = [...reports.map(({ kind }) => kind), ...said.map(kindOf)];
    const groups = new Set(kinds.map(groupOf).filter((group) => group !== 'locale'));
    const witness = { draw: mixHashes(hash, WITNESS_SALT), user, homeKey, reports };
    if (homeKey === undefined ? groups.size > 1 : kinds.length > 0) this.witnesses.push({ ...witness, uses: said });
    if (said.length < uses.length && (homeKey !== undefined || kinds.some(isFirm)))
      this.namers.push({ ...witness, uses });
    if (this.witnesses.length > 4 * MOST_WITNESSES) this.witnesses = firstWitnesses(this.witnesses);
    if (this.namers.length > 4 * MOST_WITNESSES) this.namers = firstWitnesses(this.namers);
  }

  finish(authors: number): ReportSummary {
    return {
      authors,
      ...{ counted: [...this.counted], byPoints: [...this.byPoints], visitors: [...this.visitors] },
      names: this.names.map((name, at) => ({
        ...name,
        users: this.nameUsers.get(at) ?? 0,
        residents: this.residents.get(at) ?? 0,
      })),
      ...{ reporters: this.reporters, tellers: this.tellers },
      witnesses: firstWitnesses(this.witnesses),
      namers: firstWitnesses(this.namers),
    };
  }
}
