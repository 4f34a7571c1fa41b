import { createHash } from 'node:crypto';
import { detached } from '../../bytes/remembering.ts';
import { UserError } from '../../errors.ts';
import { accountKey } from '../../input/account-key.ts';
import { MEGABYTE } from '../../input/limits.ts';
import type { Piece } from '../../input/piece.ts';
import { QUIET_SINK } from '../../input/quiet-sink.ts';
import { readPiece } from '../../input/read-piece.ts';
import type { PlaceBox, RecordSink } from '../../input/records.ts';
import type { ReadOptions, Source } from '../../input/source.ts';
import { splitFile } from '../../input/split.ts';
import { LEAST_KEPT_SHARE, pieceBytesFor } from '../../run/sizing.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Sighting } from '../federation.ts';
import { type PlacedPiece, pieceKey, SPLIT_FILES, type SplitFile } from './pieces.ts';
import { hashedApart, splitBatches } from './split-batches.ts';

/** One key is kept for this much input, which gives each shard some hundreds to place its boundary by. */
const BYTES_PER_SAMPLE = 32 * 1024;
const MIN_SAMPLES = 64;
/** Besides its texts, a post or a profile weighs on a shard like this much of a plain table. */
const RECORD_BYTES = 80;

async function peek(piece: Piece, bytes: Uint8Array, sink: RecordSink, options: ReadOptions): Promise<void> {
  await readPiece(piece, bytes, sink, options).catch((error: unknown) => {
    // `read` meets the same fault, with the whole piece in view.
    if (!(error instanceof UserError)) throw error;
  });
}

/** How much of a piece a run keeps, by its head; and some of the ids there, each standing for its share of that. */
async function sampleHead(
  piece: Piece,
  bytes: Uint8Array,
  options: ReadOptions,
): Promise<Pick<SplitFile, 'keptBytes' | 'sample'>> {
  const wanted = Math.max(MIN_SAMPLES, bytes.length / BYTES_PER_SAMPLE);
  const decoder = new TextDecoder();
  let ids: string[] = [];
  let [seen, stride, kept] = [0, 1, 0];
  // Keeps every id, then every third, every ninth and so on. An odd stride meets both ends of ties alike.
  const offer = (id: () => string): void => {
    if (seen++ % stride === 0) ids.push(id());
    if (ids.length < 3 * wanted) return;
    ids = ids.filter((_, i) => i % 3 === 0);
    stride *= 3;
  };
  const sink: RecordSink = {
    ...QUIET_SINK,
    tie(_directed, text, from, fromEnd, to, toEnd) {
      offer(() => decoder.decode(text.subarray(from, fromEnd)));
      offer(() => decoder.decode(text.subarray(to, toEnd)));
    },
    seed: (text, id, idEnd) => offer(() => decoder.decode(text.subarray(id, idEnd))),
    post({ userId, text = '' }) {
      offer(() => detached(userId));
      kept += RECORD_BYTES + text.length;
    },
    profile({ userId, location = '', bio = '' }) {
      offer(() => detached(userId));
      kept += RECORD_BYTES + location.length + bio.length;
    },
  };
  await peek(piece, bytes.subarray(0, piece.headBytes), sink, options);
  const share = kept > 0 ? Math.min(1, Math.max(LEAST_KEPT_SHARE, kept / piece.headBytes)) : 1;
  return { keptBytes: share * bytes.length, sample: ids.map((id) => [id, (share * bytes.length) / ids.length]) };
}

/** Passes the chunks on, and then tells their hash. */
async function* hashing(chunks: AsyncIterable<Uint8Array>, onEnd: (sha256: string) => void): AsyncIterable<Uint8Array> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  onEnd(hash.digest('hex'));
}

async function hashOf(chunks: AsyncIterable<Uint8Array>): Promise<string | undefined> {
  let sha256: string | undefined;
  for await (const _ of hashing(chunks, (own) => (sha256 = own)));
  return sha256;
}

/** Cuts one file into pieces of whole records, hashing it and sampling its ids on the way. */
async function splitInput(run: Run, file: number, pieceBytes: number, isHashed: boolean): Promise<SplitFile> {
  const { store, job } = run;
  const input = job.inputs[file];
  // One read costs far less than a stream does.
  const whole = input.bytes > 0 && input.bytes <= MEGABYTE ? { start: 0, end: input.bytes } : undefined;
  let sha256: string | undefined;
  const readAndHash = (): AsyncIterable<Uint8Array> => hashing(store.openInput(input, whole), (own) => (sha256 = own));
  const source: Source = {
    ...input,
    open: (range) => (range || !isHashed ? store.openInput(input, range) : readAndHash()),
    withPath: (use) => store.withInputPath(input, use),
  };
  const pieces: PlacedPiece[] = [];
  const heads: Awaited<ReturnType<typeof sampleHead>>[] = [];
  const places = new Map<string, PlaceBox>();
  const sightings = new Map<string, Sighting>();
  const sight = (userId?: string, address?: string, isMention = false): void => {
    const key = `${userId} ${address} ${isMention}`;
    if (!userId || !address?.includes('@') || sightings.has(key)) return;
    // A copy, as a slice would keep its whole row alive.
    sightings.set(key, structuredClone([accountKey({ userId, layer: input.layer }), address, isMention]));
  };
  // What `read` must know of all files before it reads any.
  const gatherer: RecordSink = {
    ...QUIET_SINK,
    place: (id, box) => places.set(id, box),
    profile: ({ userId, address }) => sight(userId, address),
    post({ userId, address, references = [] }) {
      sight(userId, address);
      for (const { id, handle } of references) sight(id, handle, true);
    },
  };
  for await (const { piece, bytes } of splitFile(source, job.options, pieceBytes)) {
    const placed = { file, index: pieces.length, bytes: bytes.length, piece };
    pieces.push(placed);
    if (!piece.range) await store.put(pieceKey(placed), [bytes]);
    heads.push(await sampleHead(piece, bytes, job.options));
    if (piece.holdsPlaces || piece.isFederated) await peek(piece, bytes, gatherer, job.options);
  }
  // Parquet, and a file that is cut off, are not read through to their end.
  if (isHashed) sha256 ??= await hashOf(store.openInput(input));
  return {
    sha256,
    pieces,
    keptBytes: sumOf(heads, (head) => head.keptBytes),
    sample: heads.flatMap((head) => head.sample),
    places: [...places],
    sightings: [...sightings.values()],
  };
}

export async function split(run: Run, part: number): Promise<Counts> {
  const pieceBytes = pieceBytesFor(run.job);
  const files: SplitFile[] = [];
  const [batch, apart] = [splitBatches(run.job)[part], hashedApart(run.job)];
  for (const file of batch) files.push(await splitInput(run, file, pieceBytes, file !== apart));
  const sha256 = batch.length === 0 ? await hashOf(run.store.openInput(run.job.inputs[apart])) : undefined;
  await SPLIT_FILES.save(run, { files, sha256 }, part);
  return { pieces: files.reduce((sum, { pieces }) => sum + pieces.length, 0) };
}
