import type { Adjacency } from '../../graph/adjacency.ts';
import type { Scratch } from './scratch.ts';

// Counting common friends exactly needs every other shard's ties. Instead each user publishes a sample of their
// friends as 16-bit tags, which a neighbour checks against their own friends. It is exact, but for a rare clash of
// tags, for users who have no more friends than the sample holds.

/** Never 0, which fills the rest of a sample. */
const tagOf = (user: number): number => Math.imul(user, 0x9e3779b1) >>> 16 || 1;

/** `width` values a row: the number of friends, then the tags of a sample of them. */
export function sketchFriends({ offsets, neighbours }: Adjacency, width: number): Uint16Array {
  const sketches = new Uint16Array((offsets.length - 1) * width);
  for (let row = 0; row < offsets.length - 1; row++) {
    const degree = offsets[row + 1] - offsets[row];
    const kept = Math.min(degree, width - 1);
    sketches[row * width] = Math.min(degree, 65535);
    for (let i = 0; i < kept; i++) {
      sketches[row * width + 1 + i] = tagOf(neighbours[offsets[row] + Math.floor((i * degree) / kept)]);
    }
  }
  return sketches;
}

function tagsOf(neighbours: Int32Array, tags: Int32Array): Int32Array {
  for (let tie = 0; tie < tags.length; tie++) tags[tie] = tagOf(neighbours[tie]);
  return tags;
}

/** For each tie, an estimate of how many friends its two users share, up to 255. `sketches` covers the whole run, and lies in a room of the scratch. */
export function countCommonFriends(
  { loops, room, addressOf }: Scratch,
  { offsets, neighbours }: Adjacency,
  sketches: Uint16Array,
  width: number,
): Uint8Array {
  // The kernel writes each tie's count over its tag.
  const tags = tagsOf(neighbours, room('tags', neighbours.length));
  const [starts, friends] = [addressOf('offsets', offsets), addressOf('neighbours', neighbours)];
  loops.countCommonFriends(
    offsets.length - 1,
    starts,
    friends,
    tags.byteOffset,
    sketches.byteOffset,
    width,
    room('friend tags', 2 ** 14).byteOffset,
  );
  return new Uint8Array(tags);
}
