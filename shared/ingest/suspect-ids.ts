import type { StringTable } from '../bytes/string-table.ts';
import { UserError } from '../errors.ts';

// Ids are opaque, so no single one is wrong. Over a whole run, though, some betray the program that saved them.

type SuspectIds = Record<'idsEndingInPointZero' | 'idsLikeEmptyCells', number>;

const [POINT, ZERO] = Buffer.from('.0');
const FIRST_OF_EMPTY_CELL = new Set(Buffer.from('Nn#\\-[<'));
const WHOLE_FLOAT = /^-?\d+\.0$/;
const EMPTY_CELL = /^(NA|#?N\/A|n\/a|NaN|nan|NULL|null|None|\\N|-|<NA>|\[deleted\])$/;
const LONGEST_EMPTY_CELL = 9;
/** One or two may be real ids. */
const FEWEST_FLOATS = 3;

/** Counts them among account keys, in which a layer follows the id after a zero byte. */
export function countSuspectIds({ bytes, offsets }: StringTable): SuspectIds {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const counts = { idsEndingInPointZero: 0, idsLikeEmptyCells: 0 };
  for (let key = 0; key < offsets.length - 1; key++) {
    const start = offsets[key];
    let end = start;
    while (end < offsets[key + 1] && bytes[end] !== 0) end++;
    const first = bytes[start];
    if (bytes[end - 2] === POINT && bytes[end - 1] === ZERO) {
      counts.idsEndingInPointZero += Number(WHOLE_FLOAT.test(text.toString('latin1', start, end)));
    } else if (end - start <= LONGEST_EMPTY_CELL && FIRST_OF_EMPTY_CELL.has(first)) {
      counts.idsLikeEmptyCells += Number(EMPTY_CELL.test(text.toString('latin1', start, end)));
    }
  }
  return counts;
}

/** Throws where one person has plainly become two; else gives warnings. */
export function judgeIds(
  { idsEndingInPointZero, idsLikeEmptyCells }: Readonly<Record<string, number>>,
  users: number,
): string[] {
  if (idsEndingInPointZero >= FEWEST_FLOATS && idsEndingInPointZero < users) {
    throw new UserError(
      `${idsEndingInPointZero} of ${users} ids end in .0 and the others do not, so 39.0 and 39 would be two people. A program has saved a column of ids as decimal numbers, as pandas does when it has gaps: export it again with ids as text.`,
    );
  }
  if (idsLikeEmptyCells === 0) return [];
  return [
    'A user has an id such as NA, NaN or null. If that stands for an empty cell, it ties strangers to one another: drop those rows, or list it in --exclude.',
  ];
}
