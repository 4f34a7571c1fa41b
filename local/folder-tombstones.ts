import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { accountKey, accountOf } from '../shared/input/account-key.ts';
import { exclusionFiles } from '../shared/lookup/exclusions.ts';
import type { Tombstones } from '../shared/lookup/storage.ts';
import type { InputFile } from '../shared/run/job.ts';

/** In a run folder: a line for each erased account. It is only ever appended to, so writers need no lock. */
const ERASED_FILE = 'erased.jsonl';

function parseKey(line: string): string | undefined {
  try {
    const { user_id: userId, layer = '' } = JSON.parse(line);
    return typeof userId === 'string' && typeof layer === 'string' ? accountKey({ userId, layer }) : undefined;
  } catch {
    return undefined;
  }
}

/** A line that cannot be read stops everything: passing over it would bring a person back. */
function readKeys(path: string): Set<string> {
  const keys = new Set<string>();
  for (const [index, line] of readFileSync(path, 'utf8').split('\n').entries()) {
    if (line.trim() === '') continue;
    const key = parseKey(line);
    if (key === undefined) throw new UserError(`${path}, line ${index + 1}: expected {"user_id":"…","layer":"…"}.`);
    keys.add(key);
  }
  return keys;
}

/** Every read looks at the file's size and time, so an erasure by another process counts at once. */
export function folderTombstones(folder: string): Tombstones {
  const path = join(folder, ERASED_FILE);
  let known = { version: '', keys: new Set<string>() };
  const current = (): ReadonlySet<string> => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const version = stats ? `${stats.size} ${stats.mtimeMs}` : '';
    if (version !== known.version) known = { version, keys: stats ? readKeys(path) : new Set() };
    return known.keys;
  };
  return {
    all: async () => current(),
    async among(keys) {
      const erased = current();
      return erased.size === 0 ? erased : new Set(keys.filter((key) => erased.has(key)));
    },
    async add(keys) {
      const erased = current();
      const lines = keys
        .filter((key) => !erased.has(key))
        .map(accountOf)
        .map(({ userId, layer }) => `${JSON.stringify({ user_id: userId, layer })}\n`);
      if (lines.length === 0) return;
      // A file that was edited by hand may lack its last line end.
      const gap = erased.size > 0 && readFileSync(path).at(-1) !== 0x0a ? '\n' : '';
      await appendFile(path, gap + lines.join(''), { flush: true });
    },
  };
}

/** What was erased from a run folder, as `exclude` inputs written in `workFolder`, for the run that will replace it. */
export async function erasedAsInputs(runFolder: string, workFolder: string): Promise<InputFile[]> {
  const inputs: InputFile[] = [];
  for (const { layer, name, bytes } of exclusionFiles(await folderTombstones(runFolder).all())) {
    const location = join(workFolder, name);
    await mkdir(workFolder, { recursive: true, mode: 0o700 });
    await writeFile(location, bytes);
    const version = createHash('sha256').update(bytes).digest('hex');
    inputs.push({ name: ERASED_FILE, location, bytes: bytes.length, version, kind: 'exclude', layer });
  }
  return inputs;
}

/** Hands a folder's tombstones to its successor, with those that were written while the new run was being made. */
export async function carryErased(oldFolder: string, newFolder: string): Promise<void> {
  await folderTombstones(newFolder).add([...(await folderTombstones(oldFolder).all())]);
}
