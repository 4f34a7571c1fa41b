import { UserError } from '../../errors.ts';
import { joinReports, judgeFile } from '../../input/judge-file.ts';
import type { Piece, PieceReport } from '../../input/piece.ts';
import { nameInRowIds } from '../../input/table/post-fields.ts';
import { CENSUS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { InputRecord } from '../../run/record.ts';
import type { Census } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumCounts } from '../../stats/sums.ts';
import { judgeIds } from '../suspect-ids.ts';
import { BROADCASTS } from './broadcast.ts';
import { INDEXED, type Indexed } from './index-shard.ts';
import { loadPlan, loadSplitFiles, PEOPLE, type PlacedPiece } from './pieces.ts';
import { READ_REPORTS } from './read.ts';

/** What became of the user's files. */
export interface Intake {
  readonly inputs: readonly InputRecord[];
  readonly warnings: readonly string[];
  /** The sums of what `index` counted. */
  readonly counts: Counts;
  /** What the tables call the column that was read as `parent_id`. */
  readonly parentColumns: readonly string[];
  /** Whether any user goes by a name that `isWideHandle`. */
  readonly hasWideHandles: boolean;
}

export const INTAKE = workingObject<Intake>('input', 'intake');

const WARNINGS_SHOWN = 5;

/** The readers' warnings as lines to follow a failure, which they may well explain. */
export function listWarnings(warnings: readonly string[]): string {
  const more =
    warnings.length > WARNINGS_SHOWN
      ? [`and ${warnings.length - WARNINGS_SHOWN} more, which \`whereabouts inspect\` shows.`]
      : [];
  return [...warnings.slice(0, WARNINGS_SHOWN), ...more].map((warning) => `\nWarning: ${warning}`).join('');
}

function skippedIn({ skipped, badLineCount }: PieceReport): Counts {
  return badLineCount > 0 ? { ...skipped, 'unreadable lines': badLineCount } : skipped;
}

/** Rows that are users of their own are named after their file, so two files of one name would merge strangers. */
function refuseNamesakes({ job }: Run, pieces: readonly PlacedPiece[]): void {
  const files = new Map<string, { name: string; path: string }>();
  for (const { file, piece } of pieces) {
    const { kind, layout } = piece;
    if (kind !== 'posts' || !layout || layout.columns.user_id !== undefined || layout.isFlattened) continue;
    const { layer, location, name } = job.inputs[file];
    const own = { name: piece.file, path: location + piece.file.slice(name.length) };
    const other = files.get(`${layer}/${nameInRowIds(own.name)}`) ?? own;
    files.set(`${layer}/${nameInRowIds(own.name)}`, other);
    if (other.path === own.path) continue;
    throw new UserError(
      `${other.name} and ${own.name} have no user_id and the same name, so their rows would get the same ids. Rename one.`,
    );
  }
}

const FEWEST_TO_DOUBT = 50;

/** People write more than once, so a column that never repeats may hold the posts' keys. */
function judgeAuthors({ posts, posters }: Counts, pieces: readonly PlacedPiece[]): string[] {
  const tables = pieces.map(({ piece }) => piece).filter(({ kind }) => kind === 'posts');
  const areNamed = tables.every(
    ({ layout, warnings }) =>
      layout?.columns.user_id !== undefined &&
      (layout.collector ?? layout.columns.post_url) === undefined &&
      !warnings?.length,
  );
  if (posts < FEWEST_TO_DOUBT || posters < posts || !areNamed) return [];
  return [
    `Each of the ${posts} posts has a different author. If the column read as user_id holds the posts' own ids, name the columns with --columns.`,
  ];
}

/** An entry that names nobody may be a slip that leaves its person in, so it must not pass in silence. */
async function judgeExclusions(run: Run, indexed: readonly Indexed[]): Promise<string[]> {
  const broadcasts = await Promise.all(indexed[0].broadcasters.map((part) => BROADCASTS.load(run, part)));
  const unmatched = new Set(broadcasts.flatMap(({ entries }) => [...entries]));
  const { size } = unmatched;
  for (const { matchedEntries } of indexed) for (const entry of matchedEntries) unmatched.delete(entry);
  if (unmatched.size === 0) return [];
  return [
    `${unmatched.size} of ${size} entries in --exclude matched no one in these inputs. If those people are there, check how their ids or handles are written.`,
  ];
}

async function judgeInputs(run: Run): Promise<Pick<Intake, 'inputs' | 'warnings'>> {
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
  refuseNamesakes(run, batches.flat());
  const inputs = (await loadSplitFiles(run)).map(({ sha256 }, file): InputRecord => {
    const { name, kind, layer, bytes } = job.inputs[file];
    const { pieces, reports } = files[file];
    const { records, badLines } = joinReports(reports);
    return {
      ...{ name, kind, layer, bytes },
      sha256,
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
  const { shards, batches } = await loadPlan(run);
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
  const warnings = [
    ...judged.warnings,
    ...judgeIds(counts, users),
    ...judgeAuthors(counts, batches.flat()),
    ...(await judgeExclusions(run, indexed)),
  ];
  const parents = batches
    .flat()
    .flatMap(({ piece: { layout } }) => layout?.names?.[layout.columns.parent_id ?? -1] ?? []);
  await INTAKE.save(run, {
    ...judged,
    warnings,
    counts,
    parentColumns: [...new Set(parents)],
    hasWideHandles: indexed.some((shard) => shard.hasWideHandles),
  });
  await CENSUS.save(run, census);
  return { users };
}
