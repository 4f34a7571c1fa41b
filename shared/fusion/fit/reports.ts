import { lowerBound } from '../../bytes/search.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, widenTo } from '../../places/area-tree.ts';
import type { Topic } from '../../places/topic.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import { findDestinations, regionAround } from '../evidence/destinations.ts';
import type { FoundReport } from '../evidence/find-reports.ts';
import { onOwnSites, ReportTable } from '../evidence/keyed-reports.ts';
import type { NameModel } from '../evidence/name-odds.ts';
import { FEWEST_USERS, localeKey, NAME_DEFAULTS } from '../evidence/name-odds.ts';
import type { NameUse, PlaceName } from '../evidence/place-names.ts';
import { errorModelOf, groupOf, isFirm, REPORT } from '../evidence/report-kinds.ts';
import type { Scratch } from '../evidence/scratch.ts';
import { SelfReports } from '../evidence/self-reports.ts';
import type { ReportModel } from '../evidence/settle-names.ts';
import { FIRST_MENTION, MOST_MENTIONS, NameSettler } from '../evidence/settle-names.ts';
import { Posterior } from '../posterior.ts';
import type { AreaCounts, AreaPrior } from '../prior/area-prior.ts';
import { toAreaCounts } from '../prior/area-prior.ts';
import { AreaShapes } from '../prior/area-shapes.ts';
import type { Counted, CountedName } from './count-names.ts';
import { countNames } from './count-names.ts';
import type { Comparable } from './error-model.ts';
import { learnErrorModel, missedShare, startAtHome } from './error-model.ts';
import type { Trial } from './names.ts';
import { learnNames } from './names.ts';
import type { ReportSummary, Witness } from './report-summary.ts';
import { firstWitnesses } from './report-summary.ts';

// What the seeds and the self-reports alone teach: where the users live, and what each kind of report and each name says.

function sumByArea(
  summaries: readonly ReportSummary[],
  name: 'counted' | 'byPoints' | 'visitors',
): Map<number, number> {
  const sums = new Map<number, number>();
  for (const summary of summaries) for (const [node, count] of summary[name]) addTo(sums, node, count);
  return new Map([...sums].sort((a, b) => a[0] - b[0]));
}

/** Each distinct name of all shards, in an order that does not depend on them. */
function mergeNames(summaries: readonly ReportSummary[]): CountedName[] {
  const merged = new Map<string, CountedName>();
  for (const name of summaries.flatMap(({ names }) => names)) {
    const id = `${name.kind} ${name.key} ${name.senses.map(({ key, weight }) => `${key} ${Math.round(weight * 1e6)}`)}`;
    const { users = 0, residents = 0 } = merged.get(id) ?? {};
    merged.set(id, { ...name, users: users + name.users, residents: residents + name.residents });
  }
  return [...merged.keys()].sort().map((id) => merged.get(id) as CountedName);
}

/** The names that several users mention, with no effect yet. */
function commonNames(names: readonly CountedName[]): NameModel['names'] {
  const users = new Map<string, number>();
  for (const name of names) if (name.kind === REPORT.mention) addTo(users, name.key, name.users);
  return [...users].flatMap(([key, count]) => (count >= FEWEST_USERS ? [[key, count, 0] as const] : []));
}

function commonLocales(names: readonly CountedName[]): NameModel['locales'] {
  const [locales, totals] = [names.filter(({ kind }) => groupOf(kind) === 'locale'), new Map<number, number>()];
  for (const { kind, users } of locales) addTo(totals, kind, users);
  const common = locales.filter(({ users }) => users >= FEWEST_USERS);
  return Object.fromEntries(
    common.map((name) => [localeKey(name), name.users / ((totals.get(name.kind) as number) + 1)]),
  );
}

/** A witness, with the names of their shard. */
type Named = Witness & { readonly names: readonly PlaceName[] };

const gather = (summaries: readonly ReportSummary[], pool: 'witnesses' | 'namers'): Named[] =>
  firstWitnesses(summaries.flatMap((summary) => summary[pool].map((own) => ({ ...own, names: summary.names }))));

/** Puts some witnesses' homes and reports on sites of their own. */
function onSites(
  witnesses: readonly Named[],
  areas: AreaShapes,
  reportsOf: (witness: Named) => FoundReport[],
): Comparable {
  const table = new ReportTable(witnesses.length);
  for (const [row, witness] of witnesses.entries()) for (const report of reportsOf(witness)) table.add(row, report);
  const homeKeys = witnesses.flatMap(({ homeKey }) => homeKey ?? []);
  const { reports, keys, prior } = onOwnSites(table.finish(), areas, homeKeys);
  const homes = Int32Array.from(witnesses, ({ homeKey }) => (homeKey === undefined ? -1 : lowerBound(keys, homeKey)));
  return { prior, reports, homes };
}

/** Holds each mention against its author's home, or else against their places and profile. */
function tryMentions(namers: readonly Named[], areas: AreaShapes, model: ReportModel): Trial[] {
  const settler = new NameSettler(areas.prior, model);
  const mentionsOf = ({ uses, names }: Named): NameUse[] =>
    uses.filter(({ name }) => names[name].kind === REPORT.mention).slice(0, MOST_MENTIONS);
  const {
    prior,
    reports: users,
    homes,
  } = onSites(namers, areas, (namer) => {
    const { reports, uses, names, homeKey } = namer;
    const firm = uses.filter(({ name }) => isFirm(names[name].kind));
    const mentions = mentionsOf(namer).flatMap(({ name }, at) => settler.sensesOf(names[name], FIRST_MENTION + at));
    return [...(homeKey === undefined ? settler.settle(reports, firm, names) : []), ...mentions];
  });
  const [posterior, likelihood] = [new Posterior(prior), new SelfReports()];
  likelihood.errorModel = model.errorModel;
  return namers.flatMap((namer, row) =>
    mentionsOf(namer).map(({ name, strength }, at): Trial => {
      const [start, end] = users.firstReport.subarray(row);
      const factors = users.reportFactors.subarray(start, end);
      startAtHome(posterior, homes[row]);
      likelihood.multiplyAll(posterior, users, start, end, (report) => isFirm(users.reportKinds[report]));
      const [first, from, to] = [
        posterior.size,
        factors.indexOf(FIRST_MENTION + at),
        factors.lastIndexOf(FIRST_MENTION + at) + 1,
      ];
      likelihood.multiply(posterior, users, start + from, start + to);
      const ratio = 1 / Math.max(1e-9, missedShare(posterior, first, to - from)) - 1;
      return { name: namer.names[name], wordingOdds: strength / (1 - strength), ratio };
    }),
  );
}

/** Of an earlier run's counts only the countries are kept, as this many users, so that the prior follows the new input. */
const EARLIER_USERS = 5;

function addCountries(known: Map<number, number>, { nodes, counts }: AreaCounts): void {
  const total = counts.reduce((sum, count) => sum + count, 0);
  for (const [at, node] of nodes.entries())
    addTo(known, widenTo(loadAreaTree(), node, LEVEL.country), (EARLIER_USERS * counts[at]) / total);
}

/** With an `earlier` model, only the prior is fitted. */
export function fitReports(
  summaries: readonly ReportSummary[],
  scratch: Scratch,
  topic?: Topic,
  earlier?: ReportModel & Pick<Counted, 'counts'>,
): { model: ReportModel; prior: AreaPrior } & Counted {
  const [known, byPoints] = [sumByArea(summaries, 'counted'), sumByArea(summaries, 'byPoints')];
  const destinations = findDestinations(toAreaCounts(sumByArea(summaries, 'visitors')));
  for (const area of destinations) {
    const visitors = byPoints.get(area) as number;
    known.set(area, Math.max(1, (known.get(area) as number) - visitors));
    addTo(known, regionAround(area), visitors);
  }
  const merged = mergeNames(summaries);
  if (earlier) addCountries(known, earlier.counts);
  const names: NameModel = {
    weights: earlier?.names.weights ?? NAME_DEFAULTS,
    // Of two entries for a name, the later counts.
    names: [...commonNames(merged), ...(earlier?.names.names ?? [])],
    locales: { ...earlier?.names.locales, ...commonLocales(merged) },
    topic: topic?.area,
    topicPostShare: topic?.postShare,
  };
  const counted = countNames(
    known,
    merged,
    names,
    sumOf(summaries, ({ authors }) => authors),
  );
  const areas = new AreaShapes(counted.counts, scratch);
  let model: ReportModel = { errorModel: earlier?.errorModel ?? errorModelOf(), names, destinations };
  if (earlier) return { model, prior: areas.prior, ...counted };

  const [witnesses, namers] = [gather(summaries, 'witnesses'), gather(summaries, 'namers')];
  if (witnesses.length > 0) {
    const settler = new NameSettler(areas.prior, model);
    const users = onSites(witnesses, areas, (own) => settler.settle(own.reports, own.uses, own.names));
    model = { ...model, errorModel: learnErrorModel(users) };
  }
  if (namers.length > 0) model = { ...model, names: learnNames(names, areas.prior, tryMentions(namers, areas, model)) };
  return { model, prior: areas.prior, ...counted };
}
