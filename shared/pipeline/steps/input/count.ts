import { UserError } from '../../../errors.ts';
import { joinReports, judgeFile } from '../../../input/judge-file.ts';
import type { Piece, PieceReport } from '../../../input/piece.ts';
import { nameInRowIds } from '../../../input/table/read-row.ts';
import type { InputFile } from '../../../run/job.ts';
import { CENSUS } from '../../../run/load.ts';
import { workingObject } from '../../../run/objects.ts';
import type { InputRecord } from '../../../run/record.ts';
import type { Census } from '../../../run/shards.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import { sumCounts } from '../../../sum-counts.ts';
import { judgeIds } from '../../../users/suspect-ids.ts';
import { INDEXED } from './index-shard.ts';
import { loadPlan, PEOPLE, SPLIT_FILES } from './pieces.ts';
import { READ_REPORTS } from './read.ts';

/** What became of the user's files. */
export interface Intake {
  readonly inputs: readonly InputRecord[];
  readonly warnings: readonly string[];
  /** The sums of what `index` counted. */
  readonly counts: Counts;
}

export const INTAKE = workingObject<Intake>('input', 'intake');

function skippedIn({ skipped, badLineCount }: PieceReport): Counts {
  return badLineCount > 0 ? { ...skipped, 'unreadable lines': badLineCount } : skipped;
}

/** Rows that are users of their own are named after their file, so two files of one name would merge strangers. */
function refuseNamesakes({ job }: Run, firstPieces: readonly Piece[]): void {
  const files = new Map<string, InputFile>();
  firstPieces.forEach(({ kind, table, keys }, position) => {
    const columns = table?.columns ?? keys;
    if (kind !== 'posts' || !columns || columns.user_id !== undefined || table?.twarcNames) return;
    const file = job.inputs[position];
    const name = `${file.layer}/${nameInRowIds(file.name)}`;
    const other = files.get(name) ?? file;
    files.set(name, other);
    if (other.location === file.location) return;
    throw new UserError(
      `${other.name} and ${file.name} have no user_id and the same name, so their rows would get the same ids. Rename one.`,
    );
  });
}

async function judgeInputs(run: Run): Promise<Omit<Intake, 'counts'>> {
  const { job } = run;
  const { batches } = await loadPlan(run);
  const read = await READ_REPORTS.loadAll(run, batches.length);
  const files = job.inputs.map(() => ({ pieces: [] as Piece[], reports: [] as PieceReport[] }));
  for (const [part, batch] of batches.entries()) {
    for (const [i, { file, piece }] of batch.entries()) {
      files[file].pieces.push(piece);
      files[file].reports.push(read[part].reports[i]);
    }
  }
  const warnings = files.flatMap(({ pieces, reports }) => judgeFile(pieces, reports));
  refuseNamesakes(
    run,
    files.map(({ pieces }) => pieces[0]),
  );
  const inputs = await readParts(files.length, async (file): Promise<InputRecord> => {
    const { name, kind, layer, bytes } = job.inputs[file];
    const { pieces, reports } = files[file];
    const { records, badLines } = joinReports(reports);
    return {
      ...{ name, kind, layer, bytes },
      sha256: (await SPLIT_FILES.load(run, file)).sha256,
      readAs: pieces[0]?.readAs ?? 'empty',
      records,
      skipped: sumCounts(reports.map(skippedIn)),
      badLines,
    };
  });
  return { inputs, warnings };
}

/** Judges each file as a whole, and numbers the users across the shards. */
export async function count(run: Run): Promise<Counts> {
  const judged = await judgeInputs(run);
  const { shards } = await loadPlan(run);
  const indexed = await INDEXED.loadAll(run, shards);
  const counts = sumCounts(indexed.map((shard) => shard.counts));
  const firstUser = [0];
  for (const shard of indexed) firstUser.push(firstUser[firstUser.length - 1] + shard.counts.users);
  const { users, homes, posts, postsWithText, postsWithPlace, references, profiles } = counts;
  const census: Census = {
    ...{ shards, firstUser, users, homes, posts, postsWithText, postsWithPlace, references, profiles },
    aliases: (await PEOPLE.load(run)).aliases.length,
    plainEdges: references === 0 && !indexed[0].hasMarks,
  };
  const warnings = [...judged.warnings, ...judgeIds(counts, users)];
  await INTAKE.save(run, { ...judged, warnings, counts });
  await CENSUS.save(run, census);
  return { users };
}
