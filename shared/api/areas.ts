import type * as z from 'zod';
import { areaTable } from '../counts/area-table.ts';
import type { Calendar } from '../counts/given/calendar.ts';
import { observeRows } from '../counts/given/value-rows.ts';
import { MOST_ROWS, TABLE_WRITERS, wholeText } from '../counts/table/formats.ts';
import { needsEveryUser } from '../counts/tally/cohorts.ts';
import { UserError } from '../errors.ts';
import { grouped } from '../run/wording.ts';
import { DamageError } from '../stored/checked-storage.ts';
import type { RunReader } from '../stored/reader.ts';
import { RequestError } from '../stored/request-error.ts';
import type { Dataset } from '../stored/storage.ts';
import { DOWNLOADS, PRIVATE_HEADERS } from './download.ts';
import type { areasRequest } from './schemas.ts';

/** Where something in front of the API sets limits, it also gives up on an answer that reads more users than this. */
const MOST_USERS_READ = 500_000;
const MOST_BYTES = 2 ** 28;

export async function answerAreas(
  {
    min_size,
    max_radius,
    time_zone,
    weight_by,
    per_capita,
    format,
    values,
    layer,
    ...query
  }: Partial<z.output<typeof areasRequest>> & { min_size: number },
  { maxDownloadBytes }: Dataset,
  run: RunReader,
): Promise<Response> {
  const { users } = run.record.counts;
  if (maxDownloadBytes !== undefined && !values && needsEveryUser(run, max_radius) && users > MOST_USERS_READ) {
    const cause = max_radius === undefined ? 'A run of an earlier version' : 'max_radius';
    throw new RequestError(413, `${cause} needs all ${grouped(users)} users read: use "whereabouts cloud aggregate".`);
  }
  const observe = values && (async (calendar: Calendar) => observeRows(values, run.layers, calendar, layer));
  const settings = { minSize: min_size, maxRadius: max_radius, timeZone: time_zone, perCapita: per_capita ?? false };
  const mapped = await areaTable(run, {
    ...query,
    ...settings,
    weightBy: weight_by ?? 'authors',
    mostRows: MOST_ROWS.geojson,
    observe,
  }).catch((error) => {
    const isCallers = error instanceof UserError && !(error instanceof DamageError || error instanceof RequestError);
    throw isCallers ? new RequestError(400, error.message) : error;
  });
  const mostBytes = maxDownloadBytes ?? MOST_BYTES;
  const body = await wholeText(format ? TABLE_WRITERS[format](mapped) : [JSON.stringify(mapped.table)], mostBytes);
  if (body === undefined)
    throw new RequestError(
      413,
      `The table is over the ${mostBytes} bytes that the API may send: narrow it, or use "whereabouts cloud aggregate".`,
    );
  const type = format ? DOWNLOADS[`locations.${format}`] : 'application/json';
  return new Response(body, { headers: { ...PRIVATE_HEADERS, 'content-type': type } });
}
