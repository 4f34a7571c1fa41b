import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '../../shared/errors.ts';
import { printChunks } from '../stdout.ts';

type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Where a command's output goes: a new private file, which appears whole or not at all, or else stdout. */
export interface Destination {
  /** A private folder beside the file. It goes however the command ends. */
  scratchFolder(): string;
  write(chunks: Chunks): Promise<void>;
}

function makeScratch(out: string | undefined): string {
  const folder = mkdtempSync(out === undefined ? join(tmpdir(), 'whereabouts-') : join(dirname(out), '.unfinished-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}

export function destination(out: string | undefined): Destination {
  if (out !== undefined && existsSync(out))
    throw new UserError(`${out} already exists: remove it, or give another --out.`);
  if (out !== undefined && !existsSync(dirname(out))) throw new UserError(`${dirname(out)}: no such folder.`);
  let folder: string | undefined;
  const scratchFolder = (): string => {
    folder ??= makeScratch(out);
    return folder;
  };
  return {
    scratchFolder,
    async write(chunks) {
      if (out === undefined) return printChunks(chunks);
      await writeFile(join(scratchFolder(), 'output'), chunks, { mode: 0o600 });
      await rename(join(scratchFolder(), 'output'), out);
    },
  };
}
