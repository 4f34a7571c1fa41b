import Papa from 'papaparse';
import { guardFormula } from '../bytes/csv.ts';
import { accountKey, accountOf } from '../input/account-key.ts';
import { DamageError } from '../stored/checked-storage.ts';
import { RequestError } from '../stored/request-error.ts';

/** Turns each line, without its end, into what is sent in its place. */
type LineFilter = (line: string) => string;

const JSON_ID = /"user_id":("(?:[^"\\]|\\.)*")/;
const JSON_LAYER = /"layer":"([\w-]*)"/;

function csvFilter(erased: ReadonlySet<string>): LineFilter {
  const accounts = [...erased].map(accountOf).map(({ userId, layer }) => ({ userId: guardFormula(userId), layer }));
  const [ids, keys] = [new Set(accounts.map(({ userId }) => userId)), new Set(accounts.map(accountKey))];
  const parser = new Papa.Parser({ delimiter: ',', newline: '\n' });
  const cellsOf = (row: string): string[] => parser.parse(row, 0, false).data[0];
  let layerColumn: number | undefined;
  const isErased = (row: string): boolean => {
    // Most rows begin with an id that needs no quotes and is not erased, and are not worth parsing.
    if (!row.startsWith('"') && !ids.has(row.slice(0, row.indexOf(',')))) return false;
    const cells = cellsOf(row);
    return keys.has(accountKey({ userId: cells[0], layer: cells[layerColumn ?? -1] ?? '' }));
  };
  let unfinished = '';
  return (line) => {
    const row = `${unfinished}${line}\n`;
    // An area's name may hold a line break, which leaves its quotes open.
    unfinished = row.includes('"') && row.split('"').length % 2 === 0 ? row : '';
    if (unfinished !== '') return '';
    if (layerColumn !== undefined) return isErased(row) ? '' : row;
    const header = cellsOf(row);
    if (header[0] !== 'user_id') throw new DamageError('locations.csv');
    layerColumn = header.indexOf('layer');
    return row;
  };
}

function keyInJson(line: string): string | undefined {
  const quotedId = JSON_ID.exec(line)?.[1];
  return quotedId && accountKey({ userId: JSON.parse(quotedId), layer: JSON_LAYER.exec(line)?.[1] ?? '' });
}

function jsonLinesFilter(erased: ReadonlySet<string>): LineFilter {
  return (line) => (erased.has(keyInJson(line) ?? '') ? '' : `${line}\n`);
}

/** The commas between features are written anew, since the first or the last feature may go. */
function geoJsonFilter(erased: ReadonlySet<string>): LineFilter {
  let separator = '';
  return (line) => {
    const key = keyInJson(line);
    if (key === undefined) return `${separator === '' ? '' : '\n'}${line}\n`;
    if (erased.has(key)) return '';
    const feature = separator + line.replace(/^,|,$/g, '');
    separator = ',\n';
    return feature;
  };
}

const FILTERS: Readonly<Record<string, (erased: ReadonlySet<string>) => LineFilter>> = {
  'locations.csv': csvFilter,
  'locations.jsonl': jsonLinesFilter,
  'locations.geojson': geoJsonFilter,
};

async function* filterLines(chunks: AsyncIterable<Uint8Array>, filter: LineFilter): AsyncIterable<Uint8Array> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split('\n');
    unfinished = lines.pop() ?? '';
    yield Buffer.from(lines.map(filter).join(''));
  }
  if (unfinished !== '') yield Buffer.from(filter(unfinished));
}

/**
 * A result file without the rows of erased accounts (see `RunReader.erasedKeys`). Files that name no user pass as they
 * are. Parquet cannot be filtered as it streams, so it is refused, before any byte is read.
 */
export function withoutErased(
  fileName: string,
  chunks: AsyncIterable<Uint8Array>,
  erased: ReadonlySet<string>,
): AsyncIterable<Uint8Array> {
  if (erased.size === 0 || !fileName.startsWith('locations.')) return chunks;
  if (fileName in FILTERS) return filterLines(chunks, FILTERS[fileName](erased));
  throw new RequestError(
    409,
    `${fileName} holds users who have since been erased: take locations.csv, or use "whereabouts erase" or a new run to rewrite it.`,
  );
}
