import type * as z from 'zod';
import { areaTable, observeRows } from '../counts/area-table.ts';
import { TABLE_WRITERS } from '../counts/table/formats.ts';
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

export async function answerAreas(
  {
    by,
    within,
    min_size,
    max_radius,
    format,
    values,
    layer,
  }: Partial<z.output<typeof areasRequest>> & { min_size: number },
  { maxDownloadBytes }: Dataset,
  run: RunReader,
): Promise<Response> {
  const { users } = run.record.counts;
  if (maxDownloadBytes !== undefined && !values && needsEveryUser(run, max_radius) && users > MOST_USERS_READ) {
    const cause = max_radius === undefined ? 'A run of an earlier version' : 'max_radius';
    throw new RequestError(413, `${cause} needs all ${grouped(users)} users read: use "whereabouts cloud aggregate".`);
  }
  const observe = values && (async () => observeRows(values, run.layers, layer));
  const mapped = await areaTable(run, { by, within, minSize: min_size, maxRadius: max_radius, observe }).catch(
    (error) => {
      const isCallers = error instanceof UserError && !(error instanceof DamageError || error instanceof RequestError);
      throw isCallers ? new RequestError(400, error.message) : error;
    },
  );
  const body = format ? await TABLE_WRITERS[format](mapped) : JSON.stringify(mapped.table);
  if (Buffer.byteLength(body) > (maxDownloadBytes ?? Number.POSITIVE_INFINITY))
    throw new RequestError(
      413,
      `The table is over the ${maxDownloadBytes} bytes that the API may send: narrow it, or use "whereabouts cloud aggregate".`,
    );
  const type = format ? DOWNLOADS[`locations.${format}`] : 'application/json';
  return new Response(body, { headers: { ...PRIVATE_HEADERS, 'content-type': type } });
}
