import { mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSummary } from '../../shared/counts/tally/cohorts.ts';
import { packSummary, SUMMARY_FILE } from '../../shared/counts/tally/summary.ts';
import { withoutErased } from '../../shared/erasure/erased-filter.ts';
import { UserError } from '../../shared/errors.ts';
import { accountOf } from '../../shared/input/account-key.ts';
import { sqlPath, sqlText } from '../../shared/input/duckdb.ts';
import { parquetChunks } from '../../shared/output/parquet.ts';
import { summing } from '../../shared/run/checksums.ts';
import { DamageError, RECORD_FILE } from '../../shared/stored/checked-storage.ts';
import { addressOf, lastNotAfter, type PageIndex } from '../../shared/stored/page-index.ts';
import { removeFromPage } from '../../shared/stored/pages.ts';
import { createReader, type RunReader } from '../../shared/stored/reader.ts';
import type { PageAddress } from '../../shared/stored/storage.ts';
import { openStorage } from '../folder-storage.ts';
import { copyAccess } from '../permissions.ts';
import { ERASING_DRAFTS } from './files.ts';
import { openErasures } from './folder-erasures.ts';

// Takes erased people out of a run folder's files. Their tombstones are written first, and each file is replaced by a
// rename. Pages go last, since it is by the pages that a reader knows whom the tables may hold. So the folder is sound
// wherever this stops, and doing it again finishes it.

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const TABLES = ['locations.csv', 'locations.jsonl', 'locations.geojson', 'locations.parquet'];

/** Replaces files of the folder, keeping `run.json` true of them at every moment. */
function fileReplacer(folder: string, { record }: RunReader): (name: string, chunks: Chunks) => Promise<void> {
  const files = record.files && { ...record.files };
  const writeDraft = async (name: string, chunks: Chunks): Promise<() => void> => {
    const [draft, path] = [join(folder, ERASING_DRAFTS, name.replaceAll('/', '+')), join(folder, name)];
    const file = await open(draft, 'w', 0o600);
    try {
      for await (const chunk of chunks) await file.writeFile(chunk);
      await file.datasync();
    } finally {
      await file.close();
    }
    copyAccess(draft, statSync(path));
    return () => renameSync(draft, path);
  };
  // In format 1 this changes no byte, but it tells a running server to open the files again.
  const note = async (name: string, checksums: string | string[]): Promise<void> => {
    if (files) files[name] = checksums;
    (await writeDraft(RECORD_FILE, [Buffer.from(`${JSON.stringify({ ...record, files }, null, 2)}\n`)]))();
  };
  return async (name, chunks) => {
    let checksum = '';
    const moveIn = await writeDraft(
      name,
      summing(chunks, (sum) => {
        checksum = sum;
      }),
    );
    await note(name, [files?.[name] ?? [], checksum].flat());
    moveIn();
    await note(name, checksum);
  };
}

async function* parquetWithout(
  folder: string,
  stored: AsyncIterable<Uint8Array>,
  erased: ReadonlySet<string>,
): AsyncIterable<Uint8Array> {
  // DuckDB reads by path, so the file is checked against its checksum first.
  for await (const _ of stored);
  const accounts = [...erased].map(accountOf);
  const account = accounts[0].layer === '' ? "':' || user_id" : "layer || ':' || user_id";
  const list = accounts.map(({ layer, userId }) => sqlText(`${layer}:${userId}`)).join(', ');
  const table = `read_parquet(${sqlPath(join(folder, 'locations.parquet'))}, hive_partitioning = false)`;
  yield* parquetChunks(`FROM ${table} WHERE ${account} NOT IN (${list})`, join(folder, ERASING_DRAFTS));
}

/** The pages that could hold these keys, by their file. */
function pagesOf(index: PageIndex, keys: ReadonlySet<string>): Map<string, PageAddress[]> {
  const byFile = new Map<string, PageAddress[]>();
  for (const position of new Set([...keys].map((key) => lastNotAfter(index, Buffer.from(key))))) {
    if (position < 0) continue;
    const address = addressOf(index, position);
    byFile.set(address.file, [...(byFile.get(address.file) ?? []), address]);
  }
  return byFile;
}

async function rewrite(folder: string, run: RunReader, erased: ReadonlySet<string>): Promise<void> {
  const replace = fileReplacer(folder, run);
  const changed: string[] = [];
  for (const name of TABLES) {
    const stored = (await run.storage.openFile(name))?.open();
    if (stored === undefined) continue;
    const kept = name.endsWith('.parquet')
      ? parquetWithout(folder, stored, erased)
      : withoutErased(name, stored, erased);
    await replace(name, kept).catch((error) =>
      error instanceof DamageError ? changed.push(name) : Promise.reject(error),
    );
  }
  if (changed.length > 0) {
    throw new UserError(
      `Erased people are hidden, but may still be in ${changed.join(' and ')}, which changed after the run. Move that out of ${folder}, take them out of it yourself, and erase again.`,
    );
  }
  const summary = await loadSummary(run, erased);
  if (summary) await replace(SUMMARY_FILE, packSummary(summary));
  for (const [name, addresses] of pagesOf(run.catalogue.users, erased)) {
    const file = (await run.storage.readFile(name)) as Uint8Array;
    for (const { start, end } of addresses) removeFromPage(file.subarray(start, end), erased);
    await replace(name, [file]);
  }
}

/** For a folder that nobody else is changing. */
export async function removeRowsUnlocked(folder: string): Promise<void> {
  const [storage, tombstones] = [openStorage(folder), openErasures(folder)];
  const drafts = join(folder, ERASING_DRAFTS);
  try {
    const run = await createReader(storage, tombstones);
    const erased = await run.erasedKeys();
    if (erased.size === 0) return;
    // Links between accounts go with their records, so each account needs a tombstone of its own.
    await tombstones.add([...erased], true);
    mkdirSync(drafts, { recursive: true, mode: 0o700 });
    await rewrite(folder, run, erased);
  } finally {
    storage.close();
    tombstones.close();
    rmSync(drafts, { recursive: true, force: true });
  }
}
