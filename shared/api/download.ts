import { Readable } from 'node:stream';
import { withoutErased } from '../erasure/erased-filter.ts';
import type { RunReader } from '../stored/reader.ts';
import { RequestError } from '../stored/request-error.ts';
import type { Dataset } from '../stored/storage.ts';

/** The files that may be downloaded, with their media types. Pages, models and tombstones are not among them. */
export const DOWNLOADS: Readonly<Record<string, string>> = {
  'locations.csv': 'text/csv; charset=utf-8',
  'locations.jsonl': 'application/jsonl; charset=utf-8',
  'locations.geojson': 'application/geo+json',
  'locations.parquet': 'application/vnd.apache.parquet',
  'words.csv': 'text/csv; charset=utf-8',
  'run.json': 'application/json',
  'methods.md': 'text/markdown; charset=utf-8',
  'report.html': 'text/html; charset=utf-8',
};

export const PRIVATE_HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' } as const;

export async function download(name: string, dataset: Dataset, reader: RunReader): Promise<Response> {
  const file = await reader.storage.openFile(name);
  if (file === undefined) throw new RequestError(404, `The run did not write ${name}.`);
  const { maxDownloadBytes = Number.POSITIVE_INFINITY } = dataset;
  if (file.bytes > maxDownloadBytes) {
    const sizes = `${file.bytes} bytes, and the API may send ${maxDownloadBytes}`;
    throw new RequestError(413, `${name} has ${sizes}: use "whereabouts cloud download".`);
  }
  // The file is opened only when it is read, so a refusal or a HEAD request leaves nothing open.
  const chunks = { [Symbol.asyncIterator]: () => file.open()[Symbol.asyncIterator]() };
  const kept = withoutErased(name, chunks, await reader.erasedKeys());
  // Damage shows only at a file's end, which is too late to refuse it, so it is read through once first.
  for await (const _ of file.open());
  const disposition = `${name.endsWith('.html') ? 'inline' : 'attachment'}; filename="${name}"`;
  return new Response(Readable.toWeb(Readable.from(kept)) as ReadableStream, {
    headers: { ...PRIVATE_HEADERS, 'content-type': DOWNLOADS[name], 'content-disposition': disposition },
  });
}
