import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findLocalFiles } from '../../local/find-files.ts';
import { openRun } from '../../local/open-run.ts';
import { localSource } from '../../local/source.ts';
import { UserError } from '../../shared/errors.ts';
import { annotatePosts } from '../../shared/output/annotate/annotate.ts';
import type { Batch } from '../../shared/output/annotate/records.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, type Options, optionsSchema } from '../../shared/run/options.ts';
import { printChunks } from '../stdout.ts';

type Flags = Pick<Options, 'encoding' | 'columns'> & { readonly out?: string; readonly layer?: string };

/** A private folder beside `--out`, so that the file can move into place whole. It goes however the command ends. */
function makeScratch(out: string | undefined): string {
  if (out !== undefined && !existsSync(dirname(out))) throw new UserError(`${dirname(out)}: no such folder.`);
  const folder = mkdtempSync(out === undefined ? join(tmpdir(), 'whereabouts-') : join(dirname(out), '.unfinished-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}

export async function annotate(folder: string, posts: readonly string[], flags: Flags): Promise<void> {
  const { out, encoding, columns } = flags;
  if (out !== undefined && existsSync(out)) {
    throw new UserError(`${out} already exists: remove it, or give another --out.`);
  }
  const run = await openRun(folder);
  const counts = { records: 0, known: 0, located: 0 };
  const onBatch = ({ records, authors }: Batch): void => {
    for (const { authorIds } of records) {
      if (authorIds.length === 0) continue;
      const author = authors.get(authorIds[0]);
      counts.records++;
      if (author !== undefined) counts.known++;
      if (typeof author?.lat === 'number') counts.located++;
    }
  };
  try {
    const { inputs } = await resolveJob(inputsSchema.parse({ posts }), optionsSchema.parse({}), findLocalFiles);
    const scratchFolder = makeScratch(out);
    const chunks = annotatePosts(
      run,
      inputs.map((file) => ({
        source: localSource(file, 'posts'),
        path: file.location,
        layer: file.layer || flags.layer,
      })),
      { options: { encoding, columns, skipBadRows: false }, scratchFolder, onBatch, onWarning: console.error },
    );
    if (out === undefined) await printChunks(chunks);
    else {
      await writeFile(join(scratchFolder, 'annotated'), chunks, { mode: 0o600 });
      await rename(join(scratchFolder, 'annotated'), out);
    }
  } finally {
    await run.close();
  }
  console.error(`Records with a located author: ${counts.located} of ${counts.records}.`);
  if (counts.known === 0) console.error(`None of the authors is in ${folder}: are these the posts of that run?`);
}
