import { withRoom } from '../../bytes/growing.ts';
import { mixHashes } from '../../bytes/hash.ts';
import { addTo } from '../../stats/sums.ts';
import type { FoundReport } from '../evidence/find-reports.ts';
import type { NameUse, PlaceName } from '../evidence/place-names.ts';
import { errorModelOf, groupOf, isFirm, oddsOf, REPORT, REPORT_KINDS } from '../evidence/report-kinds.ts';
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

/** Witnesses so far, and a draw after which none can be among the first. */
interface Pool {
  members: Witness[];
  lastDraw: number;
}

function addToPool(pool: Pool, witness: Witness): void {
  if (witness.draw > pool.lastDraw || pool.members.push(witness) < 2 * MOST_WITNESSES) return;
  pool.members = firstWitnesses(pool.members);
  pool.lastDraw = pool.members[MOST_WITNESSES - 1].draw;
}

const USUAL_ODDS = REPORT_KINDS.map((_, kind) => oddsOf(errorModelOf(), kind));

export class Summariser {
  private readonly counted = new Map<number, number>();
  private readonly byPoints = new Map<number, number>();
  private readonly visitors = new Map<number, number>();
  /** Most tags repeat, and finding a box's area takes a search. */
  private readonly areas = new Map<number, number>();
  private nameUsers: Int32Array = new Int32Array(0);
  private residents: Float64Array = new Float64Array(0);
  private readonly names: readonly PlaceName[];
  private readonly witnesses: Pool = { members: [], lastDraw: Number.POSITIVE_INFINITY };
  private readonly namers: Pool = { members: [], lastDraw: Number.POSITIVE_INFINITY };
  private reporters = 0;
  private tellers = 0;

  constructor(names: readonly PlaceName[]) {
    this.names = names;
  }

  countSeed(area: number): void {
    addTo(this.counted, area, 1);
  }

  countUsage(uses: readonly NameUse[]): void {
    this.nameUsers = withRoom(this.nameUsers, this.names.length);
    this.residents = withRoom(this.residents, this.names.length);
    for (const { name } of uses) this.nameUsers[name]++;
  }

  private oddsOf(kind: number, strength: number): number {
    return kind === REPORT.mention ? strength / (1 - strength) : strength * USUAL_ODDS[kind];
  }

  /** A user counts once in all, less the chance that every report is wrong. */
  countUser(reports: readonly FoundReport[], uses: readonly NameUse[]): void {
    const { names } = this;
    let total = 1;
    let ofMentions = 0;
    let most = -1;
    for (const { kind, strength } of reports) {
      total += this.oddsOf(kind, strength);
      most = Math.max(most, this.oddsOf(kind, strength));
    }
    for (const { name, strength } of uses) {
      const { kind } = names[name];
      if (groupOf(kind) === 'locale') continue;
      const odds = this.oddsOf(kind, strength);
      if (kind === REPORT.mention) ofMentions += odds;
      else total += odds;
      most = Math.max(most, odds);
    }
    for (const { kind, key, strength } of reports) {
      const area = this.areas.get(key) ?? countedArea(key);
      const users = exact(this.oddsOf(kind, strength) / total);
      this.areas.set(key, area);
      addTo(this.counted, area, users);
      if (kind !== REPORT.point) continue;
      addTo(this.byPoints, area, users);
      addTo(this.visitors, area, 1);
    }
    this.countUsage(uses);
    for (const { name, strength } of uses) {
      const { kind } = names[name];
      const odds = this.oddsOf(kind, strength);
      // A language says little of someone whose town is known.
      const own = groupOf(kind) === 'locale' ? odds / (1 + odds) : odds;
      this.residents[name] += exact(own / (kind === REPORT.mention ? total + ofMentions : total));
    }
    this.reporters += Number(most >= 0);
    this.tellers += Number(most > 1);
  }

  addWitness(
    user: number,
    hash: number,
    reports: readonly FoundReport[],
    uses: readonly NameUse[],
    homeKey?: number,
  ): void {
    const draw = mixHashes(hash, WITNESS_SALT);
    if (draw > this.witnesses.lastDraw && draw > this.namers.lastDraw) return;
    let first = -1;
    let kinds = 0;
    let mentions = 0;
    let hasTwoGroups = false;
    let hasFirm = false;
    for (let at = 0; at < reports.length + uses.length; at++) {
      const kind = at < reports.length ? reports[at].kind : this.names[uses[at - reports.length].name].kind;
      if (kind === REPORT.mention) mentions++;
      else kinds++;
      if (kind === REPORT.mention || groupOf(kind) === 'locale') continue;
      if (first < 0) first = kind;
      hasTwoGroups ||= groupOf(kind) !== groupOf(first);
      hasFirm ||= isFirm(kind);
    }
    if (homeKey === undefined ? hasTwoGroups : kinds > 0)
      addToPool(this.witnesses, {
        draw,
        user,
        homeKey,
        reports,
        uses: mentions > 0 ? this.withoutMentions(uses) : uses,
      });
    if (mentions > 0 && (homeKey !== undefined || hasFirm))
      addToPool(this.namers, { draw, user, homeKey, reports, uses });
  }

  private withoutMentions(uses: readonly NameUse[]): NameUse[] {
    return uses.filter(({ name }) => this.names[name].kind !== REPORT.mention);
  }

  finish(authors: number): ReportSummary {
    return {
      authors,
      ...{ counted: [...this.counted], byPoints: [...this.byPoints], visitors: [...this.visitors] },
      names: this.names.map(({ key, kind, senses }, at) => ({
        key,
        kind,
        senses,
        users: this.nameUsers[at] ?? 0,
        residents: this.residents[at] ?? 0,
      })),
      ...{ reporters: this.reporters, tellers: this.tellers },
      witnesses: firstWitnesses(this.witnesses.members),
      namers: firstWitnesses(this.namers.members),
    };
  }
}
