import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../errors.ts';
import type { Areas } from '../places/areas.ts';
import { grouped } from '../run/wording.ts';
import type { RunReader } from '../stored/reader.ts';
import { namingOf } from '../stored/user-row.ts';
import { Districts } from './districts/districts.ts';
import { Calendar } from './given/calendar.ts';
import type { Observations } from './given/observations.ts';
import { basisOf } from './model/counts.ts';
import { Terms } from './model/terms.ts';
import type { AreaQuery } from './settings.ts';
import { TableAreas } from './table/areas.ts';
import type { MappedTable } from './table/rows.ts';
import { listAll } from './table/scope.ts';
import { checkRows, type TableRequest, tabulate } from './table/table.ts';
import { allAuthors, authorsWithValues, loadOutlines } from './tally/cohorts.ts';

export interface AreaRequest extends AreaQuery, Pick<TableRequest, 'populations' | 'mostRows'> {
  /** In place of the run's own. */
  readonly districts?: Areas;
  /** Asked for once the rest is known to be sound, since reading them may take long. */
  readonly observe?: (calendar: Calendar) => Promise<Observations>;
}

/** The run's own file is known by its outlines, since its rows name exact homes' districts better than their rounded points do. */
async function openDistricts(run: RunReader, given: Areas | undefined): Promise<Districts | undefined> {
  const own = await loadOutlines(run);
  const isSame = (['names', 'lat', 'lon', 'owners'] as const).every((part) =>
    isDeepStrictEqual([...(own?.[part] ?? [])], [...(given?.[part] ?? [])]),
  );
  const areas = given ?? own;
  return areas && new Districts(areas, run.catalogue.decimals, given === undefined || isSame);
}

/** Counts a run's authors by area, and with observations gives their mean too. */
export async function areaTable(run: RunReader, { observe, districts, ...query }: AreaRequest): Promise<MappedTable> {
  const [by, calendar] = [query.by ?? (districts && 'area'), new Calendar(query)];
  if (districts && by !== 'area') throw new UserError(`Got --areas with --by ${by}, expected --by area.`);
  if (observe === undefined && (calendar.isUsed || query.timeZone !== undefined || query.weightBy === 'residents'))
    throw new UserError(
      '--per, --since, --until, --time-zone and --weight-by are for a rate: give --values, or --posts and --match.',
    );
  const areas = new TableAreas(
    { ...query, by },
    namingOf(run.catalogue),
    by === 'area' ? await openDistricts(run, districts) : undefined,
  );
  const { topic, counts } = run.record;
  const request = {
    ...query,
    areas,
    topic,
    isEstimate: run.catalogue.likelyAreas !== undefined,
    hasText: counts.posts > 0,
  };
  if (observe === undefined) return tabulate(request, await allAuthors(run, areas, query.maxRadius));
  const terms = new Terms(areas, query.weightBy === 'residents');
  const observations = await observe(calendar);
  const { size } = observations.accounts;
  if (size === 0) throw new UserError('No user was given a value.');
  if (areas.scope !== undefined) checkRows(listAll(areas, areas.scope).length * observations.periods.length, query);
  let valued = await authorsWithValues(run, observations, terms, query.maxRadius);
  // Only all the authors together show whether those with no telling evidence must be left out of the means.
  if (valued.whole.tally.others.byPrior > 0 && basisOf(valued.whole, areas, topic !== undefined).omitsPrior)
    valued = await authorsWithValues(run, observations, terms, query.maxRadius, true);
  const { whole, periods, found } = valued;
  if (found === 0)
    throw new UserError(`None of the ${grouped(size)} users given is an author of this run: are the ids the same?`);
  const mapped = tabulate(request, whole, periods);
  const strangers = `About ${Math.max(1, Math.round((100 * (size - found)) / size))}% of the accounts given are not authors of this run, or are feeds, and were left out.`;
  const notes = [...mapped.table.notes, ...observations.notes, ...(found < size ? [strangers] : [])];
  return { ...mapped, table: { ...mapped.table, notes } };
}
