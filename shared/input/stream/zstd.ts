import { UserError } from '../../errors.ts';
import { MAX_ZSTD_WINDOW_BYTES, MEGABYTE } from '../limits.ts';
import { type Backlog, CutOff } from './backlog.ts';
import { DECODER_WINDOW_BYTES, openDecoder } from './zstd-decoders.ts';

const FRAME_MAGIC = 0xfd2fb528;
const MAX_BLOCK_BYTES = 128 * 1024;
const RUN_LENGTH_BLOCK = 1;

const isSkippable = (magic: number): boolean => magic >>> 4 === 0x184d2a5;

export function isZstd(head: Buffer): boolean {
  return head.length >= 4 && (head.readUInt32LE(0) === FRAME_MAGIC || isSkippable(head.readUInt32LE(0)));
}

async function take(input: Backlog, length: number): Promise<Buffer> {
  if (!(await input.fill(length))) throw new CutOff('the zstd file is cut off here');
  return input.take(length);
}

interface FrameHeader {
  readonly bytes: Buffer;
  /** How far back the frame may refer. */
  readonly windowBytes: number;
  readonly checksumBytes: number;
}

/**
 * The rest of a frame's header, after its magic number (RFC 8878, section 3.1.1.1). A window that the decoder cannot keep
 * is written smaller, which does no harm for as long as the frame itself is no larger.
 */
async function readHeader(input: Backlog): Promise<FrameHeader> {
  const [flags] = await take(input, 1);
  const singleSegment = (flags & 0x20) !== 0;
  const sizeBytes = [singleSegment ? 1 : 0, 2, 4, 8][flags >> 6];
  const rest = await take(input, (singleSegment ? 0 : 1) + [0, 1, 2, 4][flags & 3] + sizeBytes);
  const windowBytes = singleSegment
    ? rest.subarray(-sizeBytes).reduceRight((size, byte) => 256 * size + byte, 0)
    : 2 ** (10 + (rest[0] >> 3)) * (1 + (rest[0] & 7) / 8);
  const narrow = [flags & ~0x20, (Math.log2(DECODER_WINDOW_BYTES) - 10) << 3];
  const parts = windowBytes > DECODER_WINDOW_BYTES ? [narrow, rest.subarray(singleSegment ? 0 : 1)] : [[flags], rest];
  return { bytes: Buffer.concat(parts.map((part) => Buffer.from(part))), windowBytes, checksumBytes: flags & 4 };
}

/** The decoder gets one block at a time, as it would expand all that it is given. */
async function* readFrame(input: Backlog, magic: Buffer, file: string): AsyncGenerator<Uint8Array> {
  const { bytes, windowBytes, checksumBytes } = await readHeader(input);
  const damaged = (cause: string): UserError => new UserError(`${file} is a damaged zstd file (${cause}).`);
  if (windowBytes > MAX_ZSTD_WINDOW_BYTES)
    throw damaged(`it asks for a window of over ${MAX_ZSTD_WINDOW_BYTES / MEGABYTE} MB`);
  const decoder = await openDecoder();
  let room = windowBytes > DECODER_WINDOW_BYTES ? DECODER_WINDOW_BYTES : Number.POSITIVE_INFINITY;
  try {
    for (let [last, opening] = [false, [magic, bytes]]; !last; opening = []) {
      const header = await take(input, 3);
      const bits = header.readUIntLE(0, 3);
      last = (bits & 1) === 1;
      if (bits >> 3 > MAX_BLOCK_BYTES) throw damaged('a block is too large');
      const block = await take(input, ((bits >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : bits >> 3);
      await decoder.write(Buffer.concat([...opening, header, block, await take(input, last ? checksumBytes : 0)]));
      if (last) await decoder.end();
      if (decoder.failure) throw damaged(decoder.failure.message);
      for (const chunk of decoder.output) room -= chunk.length;
      if (room < MAX_BLOCK_BYTES) {
        throw new UserError(
          `${file} needs a zstd window of ${Math.ceil(windowBytes / MEGABYTE)} MB, and this Node keeps only ${DECODER_WINDOW_BYTES / MEGABYTE} MB. Use Node 22.15 or later, or unpack it with: zstd -d --long=31 ${file}`,
        );
      }
      yield* decoder.output.splice(0);
    }
  } finally {
    decoder.close();
  }
}

export async function* unzstd(input: Backlog, file: string): AsyncGenerator<Uint8Array> {
  while (await input.fill(1)) {
    const magic = await take(input, 4);
    if (magic.readUInt32LE(0) === FRAME_MAGIC) yield* readFrame(input, magic, file);
    else if (!isSkippable(magic.readUInt32LE(0))) throw new UserError(`${file} is a damaged zstd file (no frame).`);
    else {
      for (let left = (await take(input, 4)).readUInt32LE(0); left > 0; left -= MEGABYTE) {
        await take(input, Math.min(left, MEGABYTE));
      }
    }
  }
}
