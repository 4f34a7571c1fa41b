import { unpack } from '../bytes/pack.ts';
import { UserError } from '../errors.ts';
import { checksumOf, summing } from '../run/checksums.ts';
import { RUN_FORMAT, type RunRecord } from '../run/record.ts';
import { isSoundPage } from './pages.ts';
import type { RunStorage } from './storage.ts';

export const RECORD_FILE = 'run.json';

/** They are made from the list of checksums, or after it. Neither is the source of any answer. */
export const UNSUMMED_FILES = [RECORD_FILE, 'report.html'];

export class DamageError extends UserError {
  constructor(name: string, cause?: unknown) {
    super(`The run's ${name} is damaged, changed or missing: copy the folder again, or repeat the run.`, { cause });
  }
}

function isWhole({ format, options, counts, inputs, steps, files }: RunRecord): boolean {
  const hasLists = Array.isArray(inputs) && Array.isArray(steps) && steps.every((step) => step?.counts);
  return Boolean(hasLists && options && counts && (files || format === 1));
}

/** `run.json`, once it is known to be of a layout that this version reads. `where` names the run in messages. */
export function parseRecord(bytes: Uint8Array | undefined, where = 'The run'): RunRecord {
  if (bytes === undefined) throw new UserError(`${where} has no run.json, expected the result of "infer".`);
  let record: RunRecord | null = null;
  try {
    record = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // Refused below, like any other file of that name.
  }
  if (record?.product !== 'whereabouts') {
    throw new UserError(`${where} has a run.json that is damaged, or that "infer" did not write.`);
  }
  if (!(record.format >= 1 && record.format <= RUN_FORMAT)) {
    const found = `format ${record.format} (version ${record.version})`;
    throw new UserError(`${where} is of ${found}, expected 1 to ${RUN_FORMAT}.`);
  }
  if (!isWhole(record)) throw new DamageError(RECORD_FILE);
  return record;
}

/** Format 1 lists no files, but its options and steps tell which it wrote. */
export function wroteFile({ files, options, steps }: Partial<RunRecord>, name: string): boolean {
  if (UNSUMMED_FILES.includes(name)) return true;
  if (files) return Object.hasOwn(files, name);
  if (name === 'words.csv') return steps?.some(({ counts }) => counts?.localWords !== undefined) ?? false;
  if (name === 'fusion-model.bin') return options?.method === 'fusion';
  const tables = ['csv', ...(options?.format ?? [])].map((format) => `locations.${format}`);
  return tables.includes(name) || /^lookup\/(index\.bin|words\.pages|users-\d+\.pages)$/.test(name);
}

/**
 * A run's storage that gives only what the run wrote. A page or a whole file is checked before it is given, and a
 * stream fails at its end. Format 1 has no checksums, so there only a broken layout shows.
 */
export function checkedStorage(storage: RunStorage, record: RunRecord): RunStorage {
  const { files, format } = record;
  const check = (name: string, checksum: string): void => {
    if (files === undefined || UNSUMMED_FILES.includes(name)) return;
    if (![files[name]].flat().includes(checksum)) throw new DamageError(name);
  };
  return {
    async readFile(name) {
      const bytes = await storage.readFile(name);
      if (bytes !== undefined) check(name, checksumOf(bytes));
      else if (wroteFile(record, name)) throw new DamageError(name);
      try {
        if (bytes !== undefined && format === 1 && name.endsWith('.bin')) unpack(bytes);
      } catch (cause) {
        throw new DamageError(name, cause);
      }
      return bytes;
    },
    async readPages(addresses) {
      const pages = await storage.readPages(addresses);
      const unsound = pages.findIndex((page) => !isSoundPage(page, format));
      if (unsound >= 0) throw new DamageError(addresses[unsound].file);
      return pages;
    },
    async openFile(name) {
      const file = wroteFile(record, name) ? await storage.openFile(name) : undefined;
      return file && { bytes: file.bytes, open: () => summing(file.open(), (checksum) => check(name, checksum)) };
    },
  };
}
