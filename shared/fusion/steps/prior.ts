import { lowerBound } from '../../bytes/search.ts';
import { nothingToGoOn } from '../../ingest/steps/no-seeds.ts';
import { everyShard, loadSeeds } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { addTo } from '../../stats/sums.ts';
import { onOwnSites, ReportTable } from '../evidence/keyed-reports.ts';
import { errorModelOf } from '../evidence/report-kinds.ts';
import { NameSettler } from '../evidence/settle-names.ts';
import type { CountedName } from '../fit/count-names.ts';
import { countNames } from '../fit/count-names.ts';
import { discountVisit, findDestinations, regionAround } from '../fit/destinations.ts';
import { learnErrorModel } from '../fit/error-model.ts';
import type { ReportSummary } from '../fit/report-summary.ts';
import { firstWitnesses } from '../fit/report-summary.ts';
import { toAreaCounts } from '../prior/area-prior.ts';
import { AreaShapes } from '../prior/area-shapes.ts';
import { foldOf } from '../schedule.ts';
import type { ReportModel } from './objects.ts';
import { REPORT_MODEL } from './objects.ts';
import { REPORT_SUMMARIES } from './reports.ts';

/** Anchors beyond this many, less the seeds, teach nothing more; but some are always kept, to check self-reports by. */
const [LABELS_WANTED, FEWEST_ANCHORS] = [100_000, 5000];
/** Anchors to hold out, where seeds are few and where they are many. */
const [MOST_HELD_OUT, FEWEST_HELD_OUT] = [4000, 1000];
/** Hiding more of the labels at once would make held-out users harder to place than real ones are. */
const MOST_HIDDEN = 0.2;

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
    const id = `${name.kind} ${name.key} ${name.senses.map(({ key }) => key)}`;
    const { users = 0, residents = 0 } = merged.get(id) ?? {};
    merged.set(id, { ...name, users: users + name.users, residents: residents + name.residents });
  }
  return [...merged.keys()].sort().map((id) => merged.get(id) as CountedName);
}

function errorModelFrom(
  summaries: readonly ReportSummary[],
  model: Pick<ReportModel, 'nodes' | 'counts' | 'usage' | 'destinations'>,
): Float64Array {
  const witnesses = firstWitnesses(
    summaries.flatMap(({ witnesses, names }) => witnesses.map((witness) => ({ ...witness, names }))),
  );
  if (witnesses.length === 0) return errorModelOf();
  const [areas, table] = [new AreaShapes(model), new ReportTable(witnesses.length)];
  const settle = reportSettler(areas, model);
  for (const [row, { reports, uses, names }] of witnesses.entries())
    for (const report of settle(reports, uses, names)) table.add(row, report);
  const { reports, keys, prior } = onOwnSites(
    table.finish(),
    areas,
    witnesses.flatMap(({ homeKey }) => homeKey ?? []),
  );
  const homes = Int32Array.from(witnesses, ({ homeKey }) => (homeKey === undefined ? -1 : lowerBound(keys, homeKey)));
  return learnErrorModel(prior, { ...reports, homes });
}

/** Gives a user's reports as the rest of the run has shown them to be meant. */
export function reportSettler(
  areas: AreaShapes,
  model: Pick<ReportModel, 'usage' | 'destinations'>,
): NameSettler['settle'] {
  const [names, destinations] = [new NameSettler(areas.prior, model.usage), new Set(model.destinations)];
  return (reports, ...named) =>
    names.settle(
      reports.map((report) => discountVisit(report, destinations)),
      ...named,
    );
}

/** Counts the users known to be in each area, for the prior, and learns how far each kind of self-report can be trusted. */
export const learnPrior: StepWork = async (run) => {
  const [summaries, seeds] = await Promise.all([REPORT_SUMMARIES.loadAll(run, await everyShard(run)), loadSeeds(run)]);
  const total = (name: 'reporters' | 'tellers'): number => summaries.reduce((sum, summary) => sum + summary[name], 0);
  if (seeds.users.length + total('tellers') === 0) throw await nothingToGoOn(run);
  const [counted, byPoints] = [sumByArea(summaries, 'counted'), sumByArea(summaries, 'byPoints')];
  const destinations = findDestinations(toAreaCounts(sumByArea(summaries, 'visitors')));
  for (const area of destinations) {
    const visitors = byPoints.get(area) as number;
    counted.set(area, Math.max(1, (counted.get(area) as number) - visitors));
    addTo(counted, regionAround(area), visitors);
  }
  const { counts, usage } = countNames(counted, mergeNames(summaries));
  const learnt = { ...counts, usage, destinations };

  const possible = total('reporters');
  const anchors = Math.min(possible, Math.max(FEWEST_ANCHORS, LABELS_WANTED - seeds.users.length));
  const heldOut = Math.min(anchors, Math.max(FEWEST_HELD_OUT, MOST_HELD_OUT - seeds.users.length));
  const folds = Math.max(
    foldOf(seeds.heldOutGroupCount - 1) + 1,
    Math.ceil(heldOut / (anchors + seeds.users.length) / MOST_HIDDEN),
  );
  await REPORT_MODEL.save(run, {
    ...learnt,
    errorModel: errorModelFrom(summaries, learnt),
    labelled: seeds.users.length + anchors,
    anchorShare: anchors / (possible || 1),
    heldOutShare: heldOut / (anchors || 1),
    folds,
  });
  return { reporters: possible, destinations: destinations.length };
};
