import { csvCell } from '../bytes/csv.ts';
import { accountKey, accountOf } from '../input/account-key.ts';
import { RequestError } from './request-error.ts';

/** Turns each line, without its end, into what is sent in its place. */
type LineFilter = (line: string) => string;

const CSV_CELL = /(?<=^|,)(?:"(?:[^"]|"")*"|[^,]*)/g;
const FIRST_CSV_CELL = new RegExp(CSV_CELL.source);
const JSON_ID = /"user_id":("(?:[^"\\]|\\.)*")/;
const JSON_LAYER = /"layer":"([\w-]*)"/;

function csvFilter(erased: ReadonlySet<string>): LineFilter {
  const accounts = [...erased].map(accountOf).map(({ userId, layer }) => ({ userId: csvCell(userId), layer }));
  const [ids, keys] = [new Set(accounts.map(({ userId }) => userId)), new Set(accounts.map(accountKey))];
  let layerColumn: number | undefined;
  let isInQuotes = false;
  let isKept = true;
  return (line) => {
    if (layerColumn === undefined) layerColumn = line.split(',').indexOf('layer');
    else if (!isInQuotes) {
      const userId = FIRST_CSV_CELL.exec(line)?.[0] ?? '';
      isKept = !ids.has(userId) || !keys.has(accountKey({ userId, layer: line.match(CSV_CELL)?.[layerColumn] ?? '' }));
    }
    // An area's name, in the last column, may hold a line break: the lines after it share their row's fate.
    if (line.includes('"') && line.split('"').length % 2 === 0) isInQuotes = !isInQuotes;
    return isKept ? `${line}\n` : '';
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
  throw new RequestError(409, `${fileName} holds users who have since been erased: take locations.csv, or run again.`);
}
