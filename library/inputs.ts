import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findLocalFiles } from '../local/find-files.ts';
import { UserError } from '../shared/errors.ts';
import { INPUT_KINDS } from '../shared/input/records.ts';
import type { FindFiles, StoredFile } from '../shared/run/job.ts';

/** Give an id past 2^53 as a string or a bigint: as a number it has lost digits already. */
export type Id = string | number | bigint;

export interface PostRow {
  readonly user_id: Id;
  readonly text?: string | null;
  readonly lat?: number | null;
  readonly lon?: number | null;
  readonly post_id?: Id | null;
  readonly created_at?: string | Date | null;
  readonly screen_name?: string | null;
}

export interface TieRow {
  readonly source: Id;
  readonly target: Id;
  readonly weight?: number;
}

export interface HomeRow {
  readonly user_id: Id;
  readonly lat: number;
  readonly lon: number;
}

export interface ProfileRow {
  readonly user_id: Id;
  readonly location?: string | null;
  readonly time_zone?: string | null;
}

type FilesOrRows<Row> = string | readonly string[] | readonly Row[];

/** A file, folder or glob; a list of those; the rows themselves; or any of these for each layer. */
export type Input<Row> = FilesOrRows<Row> | Readonly<Record<string, FilesOrRows<Row>>>;

export interface LibraryInputs {
  /** Rows may also be a platform's own objects, as its API gave them. */
  readonly posts?: Input<PostRow | object>;
  readonly edges?: Input<TieRow>;
  readonly follows?: Input<TieRow>;
  readonly seeds?: Input<HomeRow>;
  readonly profiles?: Input<ProfileRow>;
  readonly exclude?: Input<{ readonly user_id: Id }>;
  /** A row is one person: their id under each layer's name. */
  readonly identities?: Input<Readonly<Record<string, Id>>>;
  /** A GeoJSON file of your own districts. */
  readonly areas?: string;
  /** A file of the posting apps that mark a feed. */
  readonly feedApps?: string;
}

const ROWS_A_WRITE = 10_000;
const ID_FIELDS = new Set(['user_id', 'post_id', 'source', 'target']);

function writeRows(name: string, rows: readonly object[], location: string): StoredFile {
  const hash = createHash('sha256');
  let bytes = 0;
  const toLine = (row: object, number: number): string => {
    let exact = row;
    for (const [field, value] of Object.entries(row ?? {})) {
      if (typeof value === 'bigint') exact = { ...exact, [field]: String(value) };
      const isId = ID_FIELDS.has(field) || name.startsWith('identities');
      if (isId && typeof value === 'number' && !Number.isSafeInteger(value)) {
        throw new UserError(
          `${name}, line ${number}: ${field} is the number ${value}, expected a string or an exact integer.`,
        );
      }
    }
    return `${JSON.stringify(exact)}\n`;
  };
  for (let first = 0; first < rows.length; first += ROWS_A_WRITE) {
    const lines = rows.slice(first, first + ROWS_A_WRITE).map((row, i) => toLine(row, first + i + 1));
    const chunk = Buffer.from(lines.join(''));
    writeFileSync(location, chunk, { flag: 'a' });
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { name, location, bytes, version: hash.digest('hex') };
}

/**
 * Turns a request's arrays into names, as the command would be given, with a finder that knows those names. The rows
 * are written as JSON Lines when first asked for, so that they pass through the same checks as any file.
 */
export function nameArrays(request: object): { request: object; finder: (inputFolder: string) => FindFiles } {
  const arrays = new Map<string, readonly object[]>();
  const namesOf = (kind: string, input: unknown, layer = ''): unknown[] => {
    if (input === undefined) return [];
    if (typeof input === 'object' && input !== null && !Array.isArray(input) && layer === '') {
      return Object.entries(input).flatMap(([tag, tagged]) => namesOf(kind, tagged, tag));
    }
    let names = Array.isArray(input) ? input : [input];
    if (Array.isArray(input) && typeof input[0] === 'object') {
      names = [`${kind} (array${layer && ` for ${layer}`})`];
      arrays.set(names[0], input);
    }
    return layer === '' ? names : names.map((name) => `${layer}=${name}`);
  };
  const named = Object.entries(request).map(([field, value]) =>
    (INPUT_KINDS as readonly string[]).includes(field) ? [field, namesOf(field, value)] : [field, value],
  );
  const finder =
    (inputFolder: string): FindFiles =>
    async (name) => {
      const rows = arrays.get(name);
      if (!rows) return findLocalFiles(name);
      mkdirSync(inputFolder, { recursive: true });
      return [writeRows(name, rows, join(inputFolder, `${[...arrays.keys()].indexOf(name)}.jsonl`))];
    };
  return { request: Object.fromEntries(named), finder };
}
