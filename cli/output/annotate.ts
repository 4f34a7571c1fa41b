import { extname } from 'node:path';
import { findLocalFiles } from '../../local/find-files.ts';
import { openRun } from '../../local/open-run.ts';
import { localSource } from '../../local/source.ts';
import { annotatePosts } from '../../shared/output/annotate/annotate.ts';
import type { Batch } from '../../shared/output/annotate/records.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, type Options, optionsSchema } from '../../shared/run/options.ts';
import { destination } from './destination.ts';

type Flags = Pick<Options, 'encoding' | 'columns'> & {
  readonly out?: string;
  readonly layer?: string;
  readonly slim: boolean;
};

const SEPARATORS: Readonly<Record<string, string>> = { '.csv': ',', '.tsv': '\t' };

export async function annotate(folder: string, posts: readonly string[], flags: Flags): Promise<void> {
  const { out, encoding, columns, slim } = flags;
  const output = destination(out);
  const run = await openRun(folder, console.error);
  const counts = { records: 0, known: 0, located: 0, withdrawn: 0 };
  const onBatch = ({ records, withdrawn, authors }: Batch): void => {
    counts.withdrawn += withdrawn;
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
    const scratchFolder = output.scratchFolder();
    const chunks = annotatePosts(
      run,
      inputs.map((file) => ({
        source: localSource(file, 'posts'),
        path: file.location,
        layer: file.layer || flags.layer,
      })),
      {
        options: { encoding, columns, skipBadRows: false },
        scratchFolder,
        slim,
        separator: SEPARATORS[extname(out ?? '').toLowerCase()],
        onBatch,
        onWarning: console.error,
      },
    );
    await output.write(chunks);
  } finally {
    await run.close();
  }
  console.error(`Records with a located author: ${counts.located} of ${counts.records}.`);
  if (counts.withdrawn > 0) console.error(`Left out as deleted, replaced or not public: ${counts.withdrawn}.`);
  if (counts.known === 0) console.error(`None of the authors is in ${folder}: are these the posts of that run?`);
}
