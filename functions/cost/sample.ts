import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Entry } from 'yauzl';
import { archiveIn } from '../../shared/input/archives.ts';
import { MEGABYTE } from '../../shared/input/limits.ts';
import type { Source } from '../../shared/input/source.ts';
import { Backlog } from '../../shared/input/stream/backlog.ts';
import { decompressed, Expansion } from '../../shared/input/stream/open-text.ts';

/** Some of what a file holds, once every wrapping is off. */
export interface Sample {
  readonly bytes: Buffer;
  /** Unpacked bytes for each stored one. */
  readonly expansion: number;
}

type File = Pick<Source, 'name' | 'bytes' | 'open'>;

/** Several of bzip2's blocks, of which only whole ones can be unpacked. */
const [PACKED_BYTES, UNPACKED_BYTES] = [2 * MEGABYTE, 8 * MEGABYTE];
const SLICE_BYTES = 4096;
/** Each entry of a zip file takes two requests. */
const ZIP_ENTRIES = 32;
const TAR_BLOCK_BYTES = 512;
/** As in a zip file of compressed tar files of compressed files. */
const MOST_WRAPPINGS = 5;

/** Undefined if the bytes are not compressed. */
async function decompress(head: Buffer, file: File): Promise<Sample | undefined> {
  const chunks: Uint8Array[] = [];
  let [taken, given] = [0, 0];
  async function* slices(): AsyncIterable<Uint8Array> {
    while (taken < head.length && given < UNPACKED_BYTES) {
      const slice = head.subarray(taken, taken + SLICE_BYTES);
      taken += slice.length;
      yield slice;
    }
  }
  const packed = new Backlog(slices());
  const text = await decompressed(packed, file.name, new Expansion({ ...file, bytes: 0 } as Source));
  if (text === packed) return undefined;
  try {
    for await (const chunk of text.rest()) given += chunks[chunks.push(chunk) - 1].length;
  } catch {
    // A sample breaks off. If the file is damaged, the run says where.
  }
  return { bytes: Buffer.concat(chunks), expansion: given / taken };
}

/** As much as there is of the largest member that begins in these bytes. A header gives its size in octal. */
function largestInTar(head: Buffer): Sample {
  let largest = head.subarray(0, 0);
  for (let at = 0; at < head.length; ) {
    const size = Math.max(0, Number.parseInt(head.toString('latin1', at + 124, at + 136), 8) || 0);
    const member = head.subarray(at + TAR_BLOCK_BYTES, at + TAR_BLOCK_BYTES + size);
    if (member.length > largest.length) largest = member;
    at += TAR_BLOCK_BYTES * (1 + Math.ceil(size / TAR_BLOCK_BYTES));
  }
  return { bytes: largest, expansion: 1 };
}

/** The start of the largest of the first members. A damaged archive gives nothing. */
async function largestInZip(file: File): Promise<Sample> {
  const { fromRandomAccessReaderPromise, RandomAccessReader } = (await import('yauzl')).default;
  const reader = new (class extends RandomAccessReader {
    override _readStreamForRange = (start: number, end: number): Readable =>
      Readable.from(file.open({ start, end }), { objectMode: false });
  })();
  const zip = await fromRandomAccessReaderPromise(reader, file.bytes, { autoClose: false });
  try {
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) if (entries.push(entry) === ZIP_ENTRIES) break;
    const [entry] = entries.sort((a, b) => b.uncompressedSize - a.uncompressedSize);
    const member = new Backlog(await zip.openReadStreamPromise(entry));
    await member.fill(PACKED_BYTES).finally(() => member.close());
    return { bytes: member.take(PACKED_BYTES), expansion: entry.uncompressedSize / entry.compressedSize };
  } finally {
    zip.close();
  }
}

/** Takes the wrappings off the start of a file. Undefined if that gives nothing: the run then says what is wrong. */
export async function sampleFile(file: File): Promise<Sample | undefined> {
  const read = (start: number): Promise<Buffer> =>
    buffer(file.open({ start, end: Math.min(file.bytes, start + PACKED_BYTES) }));
  const head = await read(0);
  let sample =
    archiveIn(head) === 'zip' ? await largestInZip(file).catch(() => undefined) : { bytes: head, expansion: 1 };
  for (let depth = 0; sample && depth < MOST_WRAPPINGS; depth++) {
    const inner = archiveIn(sample.bytes) === 'tar' ? largestInTar(sample.bytes) : await decompress(sample.bytes, file);
    if (inner === undefined) break;
    sample = { bytes: inner.bytes, expansion: sample.expansion * inner.expansion };
  }
  return sample?.bytes.length ? sample : undefined;
}
