import { createGunzip } from 'node:zlib';
import { UserError } from '../../errors.ts';
import { type Backlog, CutOff } from './backlog.ts';
import { feedOf } from './feed.ts';

/** Deflate expands at most about a thousandfold, so this bounds what one write can give. */
const SLICE_BYTES = 64 * 1024;

/** zlib reads member after member, but takes a zero byte after one for the end of the file. */
async function* membersUpToPadding(input: Backlog, file: string): AsyncGenerator<Uint8Array> {
  const stream = createGunzip({ chunkSize: 256 * 1024 });
  const feed = feedOf(stream);
  try {
    for (let isAllRead = true; isAllRead && !feed.failure && (await input.fill(1)); ) {
      const [slice, before] = [input.bytes.subarray(0, SLICE_BYTES), stream.bytesWritten];
      await feed.write(slice);
      isAllRead = input.take(stream.bytesWritten - before).length === slice.length;
      yield* feed.output.splice(0);
    }
    await feed.end();
    yield* feed.output.splice(0);
  } finally {
    feed.close();
  }
  if (feed.failure?.code === 'Z_BUF_ERROR') throw new CutOff('the gzip file is cut off here');
  if (feed.failure) throw new UserError(`${file} is a damaged gzip file (${feed.failure.message}).`);
}

export async function* gunzip(input: Backlog, file: string): AsyncGenerator<Uint8Array> {
  while (await input.fill(1)) {
    const start = input.bytes.findIndex((byte) => byte !== 0);
    input.take(start < 0 ? input.bytes.length : start);
    if (start >= 0) yield* membersUpToPadding(input, file);
  }
}
