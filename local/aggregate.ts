import { constants } from 'node:buffer';
import * as z from 'zod';
import { areaTable } from '../shared/counts/area-table.ts';
import type { Calendar } from '../shared/counts/given/calendar.ts';
import type { Observations } from '../shared/counts/given/observations.ts';
import type { Populations } from '../shared/counts/given/population.ts';
import type { ValueRow } from '../shared/counts/given/value-rows.ts';
import { observeRows } from '../shared/counts/given/value-rows.ts';
import { type AggregateSettings, aggregateSchema, type TableFormat } from '../shared/counts/request.ts';
import { MOST_ROWS, wholeText } from '../shared/counts/table/formats.ts';
import type { AreaTable, MappedTable } from '../shared/counts/table/rows.ts';
import { writeTable } from '../shared/counts/table/write.ts';
import { UserError } from '../shared/errors.ts';
import type { Source } from '../shared/input/source.ts';
import { readAreas } from '../shared/places/areas.ts';
import { resolveJob } from '../shared/run/job.ts';
import { inputsSchema, optionsSchema, parseWith } from '../shared/run/options.ts';
import type { RunReader } from '../shared/stored/reader.ts';
import { findLocalFiles } from './find-files.ts';
import { localSource } from './source.ts';
import { explainSystemError } from './system-errors.ts';

/** What the library may give in place of files. */
interface InMemory {
  readonly values?: readonly ValueRow[];
  readonly populations?: Populations;
}

async function findSources(entries: readonly string[], what: string, layer?: string): Promise<Source[]> {
  const { inputs } = await resolveJob(
    inputsSchema.parse({ posts: entries }),
    optionsSchema.parse({}),
    findLocalFiles,
  ).catch((error) =>
    Promise.reject(
      error instanceof UserError ? new UserError(error.message.replace('given as posts', `given as ${what}`)) : error,
    ),
  );
  return inputs.map((file) => ({ ...localSource(file, 'posts'), layer: file.layer || layer }));
}

function checkRate({ values, posts, match }: AggregateSettings, given: InMemory): void {
  if (posts.length > 0 !== (match !== undefined)) throw new UserError('A topic needs both --posts and --match.');
  if (match !== undefined && (values.length > 0 || given.values))
    throw new UserError('Got both --values and --match, expected one rate at a time.');
}

/** Makes a table of any run from files on this machine. */
export async function aggregate(
  run: RunReader,
  settings: AggregateSettings,
  onWarning: (warning: string) => void,
  given: InMemory = {},
): Promise<MappedTable> {
  const { values, posts, match, population, areas, layer, encoding, columns, format = 'csv' } = settings;
  checkRate(settings, given);
  const observe = async (calendar: Calendar): Promise<Observations> => {
    if (given.values) return observeRows(given.values, run.layers, calendar, layer);
    if (match === undefined) {
      const { readValues } = await import('../shared/counts/given/values.ts');
      return readValues(await findSources(values, 'values', layer), run.layers, calendar, encoding);
    }
    const { observeTopic } = await import('../shared/counts/given/topic.ts');
    const options = { encoding, columns, skipBadRows: false };
    return observeTopic(await findSources(posts, 'posts', layer), run.layers, { match, calendar, options, onWarning });
  };
  const [source, ...others] = population === undefined ? [] : await findSources([population], 'population');
  if (others.length > 0) throw new UserError(`${population}: found ${others.length + 1} files, expected one.`);
  const populations =
    given.populations ??
    (source && (await (await import('../shared/counts/given/population-table.ts')).readPopulations(source, encoding)));
  const hasRate = given.values !== undefined || values.length > 0 || match !== undefined;
  const districts = areas === undefined ? undefined : await readAreas(areas, areas);
  return areaTable(run, {
    ...settings,
    populations,
    districts,
    mostRows: MOST_ROWS[format],
    observe: hasRate ? observe : undefined,
  });
}

const populationsSchema = z.record(z.string(), z.number().nonnegative());

/** The flags of `aggregate` in camel case. */
export interface AggregateRequest extends Omit<z.input<typeof aggregateSchema>, 'values' | 'population' | 'format'> {
  /** Files, or rows. */
  readonly values?: string | readonly string[] | readonly ValueRow[];
  /** A file, or people by each area's code or name. */
  readonly population?: string | Readonly<Record<string, number>>;
}

/** The library's way in: warnings join the table's notes. */
export async function aggregateOnRequest(
  run: RunReader,
  { values, population, ...rest }: AggregateRequest & { readonly format?: TableFormat },
): Promise<AreaTable | string> {
  const rows = Array.isArray(values) && typeof values[0] !== 'string' ? (values as ValueRow[]) : undefined;
  const figures =
    typeof population === 'object'
      ? parseWith(populationsSchema, population, (area) => `population of ${area}`)
      : undefined;
  const files = { values: rows ? undefined : values, population: figures ? undefined : population };
  const settings = parseWith(aggregateSchema.strict(), { ...rest, ...files });
  const warnings: string[] = [];
  const given = { values: rows, populations: figures && { candidates: [new Map(Object.entries(figures))] } };
  const mapped = await aggregate(run, settings, (warning) => warnings.push(warning), given).catch((error) =>
    Promise.reject(explainSystemError(error)),
  );
  if (settings.format === undefined) return { ...mapped.table, notes: [...mapped.table.notes, ...warnings] };
  const text = await wholeText(writeTable(mapped, settings.format, settings.match), constants.MAX_STRING_LENGTH);
  if (text === undefined)
    throw new UserError('The table is too long for one string: ask for its rows, or use the command.');
  return text;
}
