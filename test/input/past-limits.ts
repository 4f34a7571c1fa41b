// Run by limits.test.ts in a process with a small heap.
import { gzipSync } from 'node:zlib';
import { QUIET_SINK } from '../../shared/input/quiet-sink.ts';
import { readPiece } from '../../shared/input/read-piece.ts';
import type { Source } from '../../shared/input/source.ts';
import { splitFile } from '../../shared/input/split.ts';
import { zstdFrame } from './packed.ts';
import { sourceOf } from './read.ts';

function endless(start: string, filler: string): Source {
  async function* open() {
    yield Buffer.from(start);
    for (const chunk = Buffer.alloc(2 ** 20, filler); ; ) yield chunk;
  }
  return { ...sourceOf('posts', ''), open };
}

const HEADER = 'user_id,text\n';
const cases = {
  endlessFirstLine: () => endless('', 'a'),
  endlessRow: () => endless(`${HEADER}a,b\n`, 'a'),
  endlessQuote: () => endless(`${HEADER}a,"`, 'a,'),
  endlessArray: () => endless('[{"a":', '['),
  deep: () => sourceOf('posts', `{"a":${'['.repeat(8e6)}`),
  crowded: () => sourceOf('posts', `{"a":[${'{},'.repeat(3e6)}1]}`),
  wideHeader: () => sourceOf('posts', `${'"a,b",'.repeat(2e6)}\n`),
  wideRow: () => sourceOf('edges', `source,target\n${'"a,b",'.repeat(2e6)}\n`),
  gzipBomb: () =>
    sourceOf('posts', Buffer.concat([gzipSync(HEADER), ...Array(100).fill(gzipSync(Buffer.alloc(2 ** 22, '\n')))])),
  zstdBomb: () => sourceOf('posts', zstdFrame([HEADER, ...Array(20_000).fill(2 ** 17)])),
  zstdWindow: () => sourceOf('posts', zstdFrame([HEADER], 32)),
};

const options = { skipBadRows: false };
const messages: Record<string, string> = {};
for (const [name, source] of Object.entries(cases)) {
  try {
    for await (const { piece, bytes } of splitFile(source(), options, 2 ** 20)) {
      await readPiece(piece, bytes, QUIET_SINK, options);
    }
  } catch (error) {
    messages[name] = (error as Error).message;
  }
}
console.log(JSON.stringify({ messages, peakMegabytes: process.resourceUsage().maxRSS / 1024 }));
