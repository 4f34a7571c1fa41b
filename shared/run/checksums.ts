import { crc32 } from 'node:zlib';

/**
 * The CRC-32 of each result file, in hexadecimal, by name. While an erasure replaces a file it has two, the old and
 * the new, so that the folder is sound wherever the erasure stops.
 */
export type Checksums = Readonly<Record<string, string | readonly string[]>>;

const inHex = (sum: number): string => sum.toString(16).padStart(8, '0');

export const checksumOf = (bytes: Uint8Array): string => inHex(crc32(bytes));

/** Passes the chunks on, and then tells their checksum. */
export async function* summing(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  onEnd: (checksum: string) => void,
): AsyncIterable<Uint8Array> {
  let sum = 0;
  for await (const chunk of chunks) {
    // An empty chunk may have no address, which zlib takes as a request to start again.
    if (chunk.length > 0) sum = crc32(chunk, sum);
    yield chunk;
  }
  onEnd(inHex(sum));
}
