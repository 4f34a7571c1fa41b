import { UserError } from '../../errors.ts';
import { BadRecord } from '../bad-record.ts';
import { MAX_COLUMNS } from '../limits.ts';
import type { FileFormat } from '../piece.ts';
import { formatFor, type Platform, platformOf, serves } from '../platforms/shapes.ts';
import type { ReadOptions, Source } from '../source.ts';
import { decideKeys } from '../table/decide.ts';
import { nameColumns, suffices, WANTED } from '../table/names.ts';
import { parseJson } from './parse.ts';
import { forEachValue } from './read-row.ts';
import { isObject, type JsonObject } from './values.ts';
import { unwrap } from './wrappers.ts';

const SAMPLE_LINES = 200;

interface Sample {
  readonly platforms: Set<Platform>;
  readonly rows: JsonObject[];
  isWrapped: boolean;
}

function sampleOf(head: Buffer, takes: (platform: Platform) => boolean): Sample {
  const sample: Sample = { platforms: new Set(), rows: [], isWrapped: false };
  const add = (value: JsonObject): void => {
    // pandas flattens a record by making its paths the keys.
    const platform = Object.keys(value).some((key) => key.includes('.')) ? undefined : platformOf(value);
    const records = platform ? undefined : unwrap(value);
    if (platform) sample.platforms.add(platform);
    if (records) sample.isWrapped = true;
    else if (!platform || !takes(platform)) sample.rows.push(value);
    records?.slice(0, SAMPLE_LINES).forEach(add);
  };
  let lines = 0;
  for (const [line] of head.toString().matchAll(/[^\s][^\n]*/g)) {
    if (++lines > SAMPLE_LINES) break;
    try {
      const value = parseJson(line);
      if (isObject(value)) add(value);
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
    }
  }
  return sample;
}

/** The rows as a table. A key that is null in some rows and an object in others is no column itself. */
function tableOf(rows: readonly JsonObject[]): { names: string[]; cells: string[][] } {
  const values = rows.map((row) => {
    const byPath = new Map<string, unknown>();
    forEachValue(row, (path, value) => byPath.set(path, value));
    return byPath;
  });
  const paths = [...new Set(values.flatMap((row) => [...row.keys()]))].slice(0, MAX_COLUMNS);
  const branches = new Set(paths.map((path) => path.slice(0, Math.max(0, path.lastIndexOf('.')))));
  const names = paths.filter((path) => !branches.has(path) || values.some((row) => row.get(path)));
  const shown = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : `${value}`);
  return { names, cells: values.map((row) => names.map((name) => shown(row.get(name) ?? ''))) };
}

/** Says what JSON Lines hold, by their first lines; for a plain table, also which keys to read. */
export function decideJson(head: Buffer, source: Source, options: ReadOptions): FileFormat {
  const { name, kind } = source;
  const { rows, isWrapped, ...sample } = sampleOf(head, (platform) => serves(platform, kind));
  const all = [...sample.platforms];
  const platforms = all.filter((platform) => serves(platform, kind));
  const namesOf = (some: Platform[]): string => [...new Set(some.map((platform) => platform.name))].join(' and ');
  const found = platforms.length > 0 ? formatFor(platforms) : isWrapped ? { suits: kind } : {};
  const { names, cells } = tableOf(rows);
  const isTable = suffices(nameColumns(names, kind).columns, kind);
  if (!isTable && all.length > platforms.length) {
    throw new UserError(
      `${name} holds ${namesOf(all)}, which would suit --${formatFor(all).suits}; expected ${WANTED[kind]}.`,
    );
  }
  if (rows.length === 0 || (platforms.length > 0 && !isTable))
    return { readAs: namesOf(platforms) || 'JSON Lines', ...found };
  const form = `${platforms.length > 0 ? `${namesOf(platforms)} and ` : ''}JSON Lines`;
  return { ...decideKeys(names, cells, source, options, form), ...found };
}
