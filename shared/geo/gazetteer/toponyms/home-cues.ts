import { IntList } from '../../../bytes/growing.ts';
import type { StringTable } from '../../../bytes/string-table.ts';
import { PHRASES } from './cues.ts';

/** The phrases in UTF-8, so that no text need be decoded to look for them. */
const phrases = (): Buffer[] => PHRASES.home.split(',').map((phrase) => Buffer.from(phrase.replace('_', '').trim()));

const [HEAD_BYTES, LOWER_CASE] = [4, 0x20];
const slotOf = (head: number): number => Math.imul(head | (LOWER_CASE * 0x01010101), 0x9e3779b1) >>> 16;

/** The positions of the texts that may say where their author lives, ascending. It is many times quicker than `readProse`. */
export function textsWithHomeCue({ bytes, offsets }: StringTable): Int32Array {
  // The pattern is tried only where the next four bytes may begin a phrase.
  const mayBegin = new Uint8Array(2 ** 16);
  for (const phrase of phrases()) {
    for (let next = 0; next < 256; next++) mayBegin[slotOf((phrase.readIntBE(0, 3) << 8) | (phrase[3] ?? next))] = 1;
  }
  const pattern = new RegExp(
    phrases()
      .map((phrase) => phrase.toString('latin1'))
      .join('|'),
    'iy',
  );
  const all = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  const found = new IntList();
  for (let text = 0; text < offsets.length - 1; text++) {
    for (let at = offsets[text], head = 0, end = offsets[text + 1]; at <= end; at++) {
      head = (head << 8) | (at < end ? bytes[at] : 0);
      if (mayBegin[slotOf(head)] === 0) continue;
      pattern.lastIndex = at + 1 - HEAD_BYTES;
      if (!pattern.test(all)) continue;
      found.push(text);
      break;
    }
  }
  return found.view();
}
