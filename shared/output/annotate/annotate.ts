import { buffer } from 'node:stream/consumers';
import { UserError } from '../../errors.ts';
import { isParquet } from '../../input/parquet/open.ts';
import type { Piece } from '../../input/piece.ts';
import type { ReadOptions, Source } from '../../input/source.ts';
import { findWithdrawn } from '../../input/withdrawn.ts';
import { hasAreas } from '../../run/columns.ts';
import type { RunReader } from '../../stored/reader.ts';
import { fieldsToAdd } from './fields.ts';
import { annotateParquet } from './parquet.ts';
import { type Batch, readBatches } from './records.ts';
import { slimHeader, slimRows } from './slim.ts';
import { annotateText, headerOf } from './text.ts';

export interface PostsFile {
  readonly source: Source;
  readonly path: string;
  readonly layer?: string;
}

export interface AnnotateSettings {
  readonly options: ReadOptions;
  /** An empty private folder, for Parquet. */
  readonly scratchFolder: string;
  /** Whether the output is a slim table, whatever the input. */
  readonly slim: boolean;
  /** If the output is named like a table, its separator: posts that are no table then give a slim one. */
  readonly separator?: string;
  onBatch(batch: Batch): void;
  onWarning(warning: string): void;
}

const MAGIC_BYTES = 5;

async function holdsParquet(source: Source): Promise<boolean> {
  return source.bytes > MAGIC_BYTES && isParquet(await buffer(source.open({ start: 0, end: MAGIC_BYTES })));
}

const layoutOf = ({ table }: Piece): string => JSON.stringify(table && [table.separator, table.width, table.header]);

/** The posts of these files with their authors' locations added, as one file of the same format or as a slim table. */
export async function* annotatePosts(
  run: RunReader,
  files: readonly PostsFile[],
  settings: AnnotateSettings,
): AsyncIterable<Uint8Array> {
  const fields = fieldsToAdd(hasAreas(run.record));
  const { separator = ',' } = settings;
  let [first, isSlim]: [Piece | undefined, boolean | undefined] = [undefined, undefined];
  const isWithdrawn = await findWithdrawn(
    files.map(({ source, layer }) => ({ ...source, layer })),
    settings.options,
  );
  for (const { source, path, layer } of files) {
    const batches = readBatches(source, {
      ...settings,
      isWithdrawn: (post) => isWithdrawn(post, layer),
      findUsers: (ids) => run.users(ids, { layer }),
    });
    if (!settings.slim && !settings.separator && files.length === 1 && (await holdsParquet(source))) {
      yield* annotateParquet(path, batches, fields, settings.scratchFolder);
      return;
    }
    for await (const batch of batches) {
      const { piece } = batch;
      if (isSlim === undefined) {
        const isTable = piece.table !== undefined && !piece.readAs.startsWith('Parquet');
        isSlim = settings.slim || (settings.separator !== undefined && !isTable);
        if (isSlim) yield Buffer.from(slimHeader(fields, separator));
      }
      if (isSlim) {
        yield Buffer.from(slimRows(batch, fields, separator));
        continue;
      }
      if (piece.readAs.startsWith('Parquet')) {
        throw new UserError(`${piece.file}: Parquet is annotated one file at a time, and not inside gzip or zstd.`);
      }
      if (first === undefined) yield Buffer.from(headerOf(piece, fields));
      else if (layoutOf(first) !== layoutOf(piece)) {
        throw new UserError(`${piece.file} is not laid out like ${first.file}: annotate them one at a time.`);
      }
      first ??= piece;
      yield annotateText(batch, fields);
    }
  }
}
