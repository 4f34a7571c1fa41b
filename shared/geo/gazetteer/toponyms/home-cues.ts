import { IntList } from '../../../bytes/growing.ts';
import type { StringTable } from '../../../bytes/string-table.ts';
import { PHRASES } from './cues.ts';

/** The phrases as they stand in UTF-8, a character for each byte, so that no text need be decoded to look for them. */
function homePattern(): RegExp {
  const phrases = PHRASES.home
    .split(',')
    .map((phrase) => Buffer.from(phrase.replace('_', '').trim()).toString('latin1'));
  return new RegExp(phrases.join('|'), 'gi');
}

/** The positions of the texts that may say where their author lives, ascending. It is many times quicker than `readProse`. */
export function textsWithHomeCue({ bytes, offsets }: StringTable): Int32Array {
  const all = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  const [pattern, found] = [homePattern(), new IntList()];
  for (let text = 0; pattern.test(all); pattern.lastIndex = offsets[text + 1]) {
    while (offsets[text + 1] < pattern.lastIndex) text++;
    found.push(text);
  }
  return found.view();
}
