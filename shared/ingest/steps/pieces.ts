import { MEGABYTE } from '../../input/limits.ts';
import type { Piece } from '../../input/piece.ts';
import type { PlaceBox } from '../../input/records.ts';
import { asBuffer } from '../../input/stream/lines.ts';
import { workingObject } from '../../run/objects.ts';
import { pieceBytesFor } from '../../run/sizing.ts';
import type { Run } from '../../run/step.ts';
import type { Federation, Sighting } from '../federation.ts';
import type { SampledKey } from '../key-ranges.ts';
import { reuse } from './reuse.ts';
import { splitBatches } from './split-batches.ts';

/** A piece, and where it comes from. */
export interface PlacedPiece {
  /** A position in the job's inputs. */
  readonly file: number;
  readonly index: number;
  readonly bytes: number;
  readonly piece: Piece;
}

/** What `split` leaves for one file. */
export interface SplitFile {
  /** Missing, until it is loaded, for the file that is `hashedApart`. */
  readonly sha256?: string;
  readonly pieces: readonly PlacedPiece[];
  /** As in `RunSize`, by the sample. */
  readonly keptBytes: number;
  readonly sample: readonly SampledKey[];
  readonly places: Places['byId'];
  readonly sightings: readonly Sighting[];
}

/** The places that posts name only by id, from the files that list them. */
export interface Places {
  readonly byId: readonly (readonly [id: string, box: PlaceBox])[];
}

/** How the run is cut up. */
export interface Plan {
  /** As in `RunSize`. */
  readonly textBytes: number;
  readonly keptBytes: number;
  readonly shards: number;
  /** The account keys at which shards 1, 2 and on begin. */
  readonly boundaries: readonly string[];
  /** The pieces of each part of `read`. Small files share a part. */
  readonly batches: readonly (readonly PlacedPiece[])[];
}

/** Accounts that are one person. */
export interface People {
  /** Each further account, with the account under which the person's evidence is gathered. */
  readonly aliases: readonly (readonly [alias: string, person: string])[];
  readonly namesakes: Federation['namesakes'];
}

export const SPLIT_FILES = workingObject<{ readonly files: readonly SplitFile[]; readonly sha256?: string }>(
  'input',
  'split',
);
export const PLACES = workingObject<Places>('input', 'places');
export const PLAN = workingObject<Plan>('input', 'plan');
export const PEOPLE = workingObject<People>('input', 'people');

/** By position among the job's inputs. */
export async function loadSplitFiles(run: Run): Promise<Required<SplitFile>[]> {
  const parts = await SPLIT_FILES.loadAll(run, splitBatches(run.job).length);
  return parts.flatMap(({ files }) =>
    files.map((file) => ({ ...file, sha256: file.sha256 ?? (parts.at(-1)?.sha256 as string) })),
  );
}

export const loadPlan = (run: Run): Promise<Plan> => PLAN.recall(run);

export const pieceKey = ({ file, index }: PlacedPiece): string => `pieces/${file}-${index}`;

export async function joinChunks(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return all.length === 1 ? asBuffer(all[0]) : Buffer.concat(all);
}

/**
 * A plain file's pieces are read from the file itself; only decompressed or converted ones are in the store. The bytes
 * last until the next piece is loaded.
 */
export async function loadPieceBytes(run: Run, placed: PlacedPiece): Promise<Uint8Array> {
  const [{ store, job }, { range }] = [run, placed.piece];
  const room = Buffer.from(
    await reuse(run, 'piece-room', () => Buffer.allocUnsafeSlow(pieceBytesFor(job) + MEGABYTE).buffer),
  );
  if (range) return joinChunks(store.openInput(job.inputs[placed.file], range, room));
  return store.get(pieceKey(placed), undefined, room);
}
