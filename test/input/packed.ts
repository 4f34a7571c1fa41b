import { crc32 } from 'node:zlib';

/** "source,target" and 20 rows of "ann,bob", compressed by the `zstd` command. */
export const ZSTD_EDGES = Buffer.from('KLUv/QRY5QAAqHNvdXJjZSx0YXJnZXQKYW5uLGJvYgEALaMKE8dCZjI=', 'base64');

/** A frame of stored blocks. A number stands for a block of that many line feeds, which takes four bytes. */
export function zstdFrame(blocks: (string | number)[], windowLog = 17): Buffer {
  const parts = blocks.map((block, at) => {
    const isRun = typeof block === 'number';
    const body = Buffer.from(isRun ? '\n' : block);
    const header = Buffer.alloc(3);
    header.writeUIntLE(8 * (isRun ? block : body.length) + (isRun ? 2 : 0) + (at === blocks.length - 1 ? 1 : 0), 0, 3);
    return Buffer.concat([header, body]);
  });
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3), ...parts]);
}

/** The row "ann,bob", compressed by libbzip2. */
export const BZIP2_EDGE = Buffer.from('QlpoOTFBWSZTWdLvViwAAAFRAAAQAAQwAaAAMMAIYaSssDC7kinChIaXerFg', 'base64');

/** Four million line feeds, likewise. */
export const BZIP2_FEEDS = Buffer.from(
  'QlpoOTFBWSZTWaD7fnoAHqNEAIAQEAAACCAAMMwJqmmipIbUKkh4u5IpwoSFB9vz0A==',
  'base64',
);

/** A zip archive whose members are stored. */
export function zipOf(files: Record<string, string | Buffer>): Buffer {
  const short = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  const long = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  let [members, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, content] of Object.entries(files)) {
    const [path, data] = [Buffer.from(name), Buffer.from(content)];
    const about = [short(20, 0, 0, 0, 33), long(crc32(data), data.length, data.length), short(path.length, 0)];
    directory = Buffer.concat([
      directory,
      long(0x02014b50),
      short(20),
      ...about,
      short(0, 0, 0),
      long(0, members.length),
      path,
    ]);
    members = Buffer.concat([members, long(0x04034b50), ...about, path, data]);
  }
  const count = Object.keys(files).length;
  return Buffer.concat([
    members,
    directory,
    long(0x06054b50),
    short(0, 0, count, count),
    long(directory.length, members.length),
    short(0),
  ]);
}
