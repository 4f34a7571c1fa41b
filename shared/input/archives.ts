import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import type { Entry } from 'yauzl';
import { UserError } from '../errors.ts';
import { isData } from './not-data.ts';
import type { Source } from './source.ts';
import { type Backlog, CutOff } from './stream/backlog.ts';
import { foreignFile, PERSONAL_ARCHIVE, WORKBOOK } from './stream/foreign.ts';

/** A file in an archive. Its bytes can be read once, and only until the next member is asked for. */
export interface Member {
  readonly path: string;
  readonly chunks: AsyncIterable<Uint8Array>;
}

const TAR_BLOCK_BYTES = 512;
/** Other things that are zip files, by a member that they all have. */
const NOT_ARCHIVES: readonly [RegExp, string][] = [
  [/^xl\/workbook\.|^META-INF\/manifest\.xml$/, WORKBOOK],
  [/(^|\/)(Your archive\.html|data\/tweets?\.js)$/, PERSONAL_ARCHIVE],
];

export function archiveIn(head: Buffer): 'tar' | 'zip' | undefined {
  const start = head.toString('latin1', 0, 263);
  return /^PK\p{Cc}\p{Cc}/u.test(start) ? 'zip' : /^.{257}ustar[\0 ]/s.test(start) ? 'tar' : undefined;
}

function damaged({ name }: Source, format: string, error: unknown): unknown {
  const isOwn = error instanceof UserError || (error instanceof Error && 'syscall' in error);
  return isOwn ? error : new UserError(`${name} is a damaged ${format} archive (${(error as Error).message}).`);
}

async function* blaming(chunks: AsyncIterable<Uint8Array>, source: Source, format: string): AsyncIterable<Uint8Array> {
  try {
    yield* chunks;
  } catch (error) {
    throw damaged(source, format, error);
  }
}

/** A tar file ends in blocks of zeros. Nothing else shows that one was cut between two members. */
async function* untilTarEnd(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    tail = Buffer.concat([tail, chunk.subarray(-TAR_BLOCK_BYTES)]).subarray(-TAR_BLOCK_BYTES);
    yield chunk;
  }
  if (tail.some((byte) => byte !== 0)) throw new CutOff();
}

export async function* tarMembers(bytes: Backlog, source: Source): AsyncGenerator<Member> {
  const archive = (await import('tar-stream')).default.extract();
  const input = Readable.from(untilTarEnd(bytes.rest()));
  input.on('error', (error) => archive.destroy(error instanceof CutOff ? new Error('it is cut off') : error));
  input.pipe(archive);
  try {
    for await (const entry of archive) {
      const { name, type, size } = entry.header;
      // A reader that stopped early must not end the whole archive, so it is given no way to close its member.
      const { next } = entry[Symbol.asyncIterator]();
      const chunks = { [Symbol.asyncIterator]: () => ({ next }) };
      if (type === 'file' && size && isData(name)) yield { path: name, chunks: blaming(chunks, source, 'tar') };
      for await (const _ of chunks);
    }
  } catch (error) {
    throw damaged(source, 'tar', error);
  } finally {
    input.destroy();
  }
}

async function* verified(chunks: AsyncIterable<Uint8Array>, entry: Entry): AsyncIterable<Uint8Array> {
  let sum = 0;
  for await (const chunk of chunks) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}

export async function* zipMembers(path: string, source: Source): AsyncGenerator<Member> {
  const { openPromise } = (await import('yauzl')).default;
  const zip = await openPromise(path, { autoClose: false }).catch((error) =>
    Promise.reject(damaged(source, 'zip', error)),
  );
  try {
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    const other = NOT_ARCHIVES.find(([sign]) => entries.some(({ fileName }) => sign.test(fileName)));
    if (other) throw foreignFile(source, other[1]);
    for (const entry of entries.filter(({ fileName, uncompressedSize }) => uncompressedSize > 0 && isData(fileName))) {
      if (!entry.canDecodeFileData()) {
        throw foreignFile(source, 'a zip archive that is encrypted or not deflated (unpack it with: unzip FILE)');
      }
      yield {
        path: entry.fileName,
        chunks: blaming(verified(await zip.openReadStreamPromise(entry), entry), source, 'zip'),
      };
    }
  } catch (error) {
    throw damaged(source, 'zip', error);
  } finally {
    zip.close();
  }
}
