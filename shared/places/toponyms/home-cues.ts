import { IntList } from '../../bytes/growing.ts';
import type { StringTable } from '../../bytes/string-table.ts';
import { PHRASES } from './cues.ts';

/** The phrases in UTF-8, so that no text need be decoded to look for them. */
const phrases = (): Buffer[] => PHRASES.home.split(',').map((phrase) => Buffer.from(phrase.replace('_', '').trim()));

const WINDOW_BYTES = 4;
const inLowerCase = (window: number): number => window | 0x20202020;
const slotOf = (window: number): number => Math.imul(inLowerCase(window), 0x9e3779b1) >>> 16;

/** Wherever a phrase stands, one of its two windows stands at an even position: its first four bytes, and those one byte on, or for a short phrase one byte back. */
function windowsOf(phrase: Buffer): number[] {
  if (phrase.length > WINDOW_BYTES) return [phrase.readInt32BE(0), phrase.readInt32BE(1)];
  const head = phrase.readUIntBE(0, 3);
  return Array.from({ length: 256 }, (_, other) => [(head << 8) | other, (other << 24) | head]).flat();
}

/** The first even position from `from` on whose window is marked; or, since the last bytes fill no window, one among them. */
function nextMarked(view: DataView, marks: Uint8Array, from: number): number {
  const last = view.byteLength - WINDOW_BYTES;
  let at = from;
  while (at <= last && marks[slotOf(view.getInt32(at))] === 0) at += 2;
  return at;
}

/** The positions of the texts that may say where their author lives, ascending. It is many times quicker than `readProse`. */
export function textsWithHomeCue({ bytes, offsets }: StringTable): Int32Array {
  const cues = phrases();
  const [windows, marks] = [new Set(cues.flatMap(windowsOf).map(inLowerCase)), new Uint8Array(2 ** 16)];
  for (const window of windows) marks[slotOf(window)] = 1;
  const longest = Math.max(...cues.map(({ length }) => length));
  const pattern = new RegExp(`^[^]{0,2}?(?:${cues.map((phrase) => phrase.toString('latin1')).join('|')})`, 'i');
  const all = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const found = new IntList();
  let text = 0;
  for (let at = nextMarked(view, marks, 0); at < bytes.length; at = nextMarked(view, marks, at + 2)) {
    if (at + WINDOW_BYTES <= bytes.length && !windows.has(inLowerCase(view.getInt32(at)))) continue;
    // A phrase has three bytes at least, so it holds the byte after the window's first.
    while (text < offsets.length - 2 && offsets[text + 1] <= at + 1) text++;
    if (found.length > 0 && found.values[found.length - 1] === text) continue;
    const near = all.toString('latin1', Math.max(offsets[text], at - 1), Math.min(offsets[text + 1], at + 1 + longest));
    if (pattern.test(near)) found.push(text);
  }
  return found.view();
}
