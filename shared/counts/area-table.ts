import { unpack } from '../bytes/pack.ts';
import { UserError } from '../errors.ts';
import type { Areas } from '../places/areas.ts';
import { grouped } from '../run/wording.ts';
import { chooseLayer, keyOf } from '../stored/accounts.ts';
import type { RunReader } from '../stored/reader.ts';
import { namingOf } from '../stored/user-row.ts';
import { MAX_VALUE, Observations } from './given/observations.ts';
import type { Populations } from './given/population.ts';
import type { AreaQuery } from './settings.ts';
import { TableAreas } from './table/areas.ts';
import type { MappedTable } from './table/rows.ts';
import { type TableRequest, tabulate } from './table/table.ts';
import { allAuthors, authorsWithValues } from './tally/cohorts.ts';
import { DISTRICTS_FILE } from './tally/summary.ts';

export interface AreaRequest extends AreaQuery {
  readonly populations?: Populations;
  /** Asked for once the rest is known to be sound, since reading them may take long. */
  readonly observe?: () => Promise<Observations>;
}

export interface ValueRow {
  readonly user_id: string | number | bigint;
  /** A row with null is passed over. */
  readonly value: number | boolean | null;
  readonly layer?: string;
}

export function observeRows(rows: readonly ValueRow[], layers: readonly string[], usualLayer?: string): Observations {
  const observations = new Observations();
  rows.forEach((row, at) => {
    const { user_id: id, value, layer = usualLayer } = row ?? {};
    if (value === null) return;
    if (!['number', 'boolean'].includes(typeof value) || !(Math.abs(Number(value)) <= MAX_VALUE))
      throw new UserError(`Row ${at + 1} of the values: expected a value that is a number or a boolean.`);
    const text = typeof id === 'bigint' || Number.isSafeInteger(id) ? String(id) : (id as string);
    observations.add(keyOf(text, chooseLayer(layers, layer)), Number(value));
  });
  return observations;
}

/** Counts a run's authors by area, and with observations gives their mean too. */
export async function areaTable(run: RunReader, { observe, ...query }: AreaRequest): Promise<MappedTable> {
  const areas = new TableAreas(query, namingOf(run.catalogue));
  const request: TableRequest = {
    ...query,
    areas,
    isEstimate: run.catalogue.likelyAreas !== undefined,
    hasText: run.record.counts.posts > 0,
    async loadDistricts() {
      const bytes = await run.storage.readFile(DISTRICTS_FILE);
      return bytes && unpack<Areas>(bytes);
    },
  };
  if (observe === undefined) return tabulate(request, await allAuthors(run, query.maxRadius));
  const observations = await observe();
  const { size } = observations.accounts;
  if (size === 0) throw new UserError('No user was given a value.');
  const { whole, periods, found } = await authorsWithValues(run, observations, areas, query.maxRadius);
  if (found === 0)
    throw new UserError(
      `None of the ${grouped(size)} users given is an author of this run: are the ids the same, and did none gain a ".0"?`,
    );
  const { table, shapes } = await tabulate(request, whole, periods);
  const strangers =
    found < size
      ? [
          `About ${Math.max(1, Math.round((100 * (size - found)) / size))}% of the accounts given are not authors of this run, or are feeds, and were left out.`,
        ]
      : [];
  return { table: { ...table, notes: [...table.notes, ...observations.notes, ...strangers] }, shapes };
}
