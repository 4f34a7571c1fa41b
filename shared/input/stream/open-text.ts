import { UserError } from '../../errors.ts';
import { EXPANDS_TOO_FAR, FREE_EXPANSION_BYTES, MAX_EXPANSION, MEGABYTE } from '../limits.ts';
import type { ReadOptions, Source } from '../source.ts';
import { Backlog } from './backlog.ts';
import { bunzip2 } from './bzip2.ts';
import { refuseForeign } from './foreign.ts';
import { gunzip } from './gzip.ts';
import { CR, LF } from './lines.ts';
import { isZstd, unzstd } from './zstd.ts';

type Chunks = AsyncIterable<Uint8Array>;

/** The bytes from which a file's format is decided. */
export const HEAD_BYTES = MEGABYTE;

/** Stops a decompression bomb. All that comes out of one file counts, however deep it lay. */
export class Expansion {
  #room: number;
  readonly #file: string;

  constructor({ name, bytes }: Source) {
    this.#room = Math.max(FREE_EXPANSION_BYTES, MAX_EXPANSION * bytes);
    this.#file = name;
  }

  async *limit(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      this.#room -= chunk.length;
      if (this.#room < 0) throw new UserError(`${this.#file} ${EXPANDS_TOO_FAR}.`);
      yield chunk;
    }
  }
}

/** Gives the same backlog back if it is not compressed. */
export async function decompressed(raw: Backlog, file: string, expansion: Expansion): Promise<Backlog> {
  await raw.fill(10);
  const start = raw.bytes.toString('latin1', 0, 10);
  const isBzip2 = /^BZh\d(1AY&SY|\p{Cc}rE8P)/u.test(start);
  const decompress = start.startsWith('\x1f\x8b') ? gunzip : isZstd(raw.bytes) ? unzstd : isBzip2 ? bunzip2 : undefined;
  return decompress ? new Backlog(expansion.limit(decompress(raw, file))) : raw;
}

/** What Windows and Python call the encodings that the Encoding Standard knows by other names. */
const LABELS: Readonly<Record<string, string>> = { cp949: 'euc-kr', cp932: 'shift_jis', cp936: 'gbk', cp950: 'big5' };

/** Node's own decoder lacks most of the Korean syllables that Windows writes. */
async function decoderFor(encoding: string): Promise<InstanceType<typeof TextDecoder>> {
  const { TextDecoder } = await import('@exodus/bytes/encoding.js');
  try {
    return new TextDecoder(LABELS[encoding.toLowerCase()] ?? encoding);
  } catch {
    throw new UserError(`--encoding: expected a name like utf-16le, windows-1252 or cp949, got "${encoding}".`);
  }
}

/** What the decoder could not read becomes broken UTF-8, so that its line is reported like any other. */
async function* toUtf8(chunks: Chunks, decoder: InstanceType<typeof TextDecoder>): Chunks {
  const encode = (text: string): Buffer => {
    const bytes = Buffer.from(text);
    for (let at = bytes.indexOf('\ufffd'); at >= 0; at = bytes.indexOf('\ufffd', at)) bytes[at] = 0xff;
    return bytes;
  };
  for await (const chunk of chunks) yield encode(decoder.decode(chunk, { stream: true }));
  yield encode(decoder.decode());
}

/** Spreadsheets on a Mac can end lines with a carriage return alone, and keep line feeds in quoted text. */
function endsLinesWithReturn(head: Buffer): boolean {
  const text = head.toString('latin1', 0, 64 * 1024).replace(/(?<=[,;\t])"[^"]*"/g, '"');
  return (text.match(/\r(?=[^\r\n])/g)?.length ?? 0) > (text.match(/\n/g)?.length ?? 0);
}

async function* returnsToLineFeeds(chunks: Chunks): Chunks {
  for await (const chunk of chunks) yield chunk.map((byte) => (byte === CR ? LF : byte));
}

/** Turns a decompressed file into UTF-8 with line feeds. Gives the same backlog back if it is that already. */
export async function openText(bytes: Backlog, source: Source, options: ReadOptions): Promise<Backlog> {
  const { name } = source;
  refuseForeign(bytes.bytes, source);
  const decoder = options.encoding === undefined ? undefined : await decoderFor(options.encoding);
  const text = decoder && decoder.encoding !== 'utf-8' ? new Backlog(toUtf8(bytes.rest(), decoder)) : bytes;
  await text.fill(HEAD_BYTES);
  const head = text.bytes.subarray(0, HEAD_BYTES);
  if (/^(\xff\xfe|\xfe\xff|\0?[^\0]\0[^\0]\0)/.test(head.toString('latin1', 0, 5))) {
    const order = head[0] === 0xfe || head[0] === 0 ? 'be' : 'le';
    throw new UserError(`${name} is not UTF-8 text; if it is UTF-16, as it seems, say --encoding utf-16${order}.`);
  }
  return endsLinesWithReturn(head) ? new Backlog(returnsToLineFeeds(text.rest())) : text;
}
