import zlib from 'node:zlib';
import { MEGABYTE } from '../limits.ts';
import { type Feed, feedOf } from './feed.ts';

// Both are the reference library, libzstd, and both verify a frame's checksum. Node has it from 22.15 on. Node 20 gets
// it as WebAssembly, whose 32-bit build cannot keep a window of 2 GB.

const WINDOW_LOG_MAX = 100;
const createNative = (zlib as { createZstdDecompress?: (options: object) => zlib.Gunzip }).createZstdDecompress;

export const DECODER_WINDOW_BYTES: number = (createNative ? 2048 : 128) * MEGABYTE;

/** The library pulls its input, and gives one chunk for each whole block. On an error it stops pulling. */
async function openWasm(): Promise<Feed> {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  const blocks: Uint8Array[] = [];
  const chunks = decoder.decodeStreaming(
    (function* () {
      while (blocks.length > 0) yield blocks.pop() as Uint8Array;
    })(),
  );
  const fail = (): void => {
    feed.failure = new Error('its data or its checksum is wrong');
  };
  const feed: Feed = {
    output: [],
    async write(block) {
      blocks.push(block);
      feed.output.push(chunks.next().value);
      if (blocks.length > 0) fail();
    },
    async end() {
      try {
        if (!chunks.next().done) fail();
      } catch {
        fail();
      }
    },
    close() {},
  };
  return feed;
}

/** A decoder for one frame. */
export const openDecoder = async (): Promise<Feed> =>
  createNative ? feedOf(createNative({ chunkSize: 256 * 1024, params: { [WINDOW_LOG_MAX]: 31 } })) : openWasm();
