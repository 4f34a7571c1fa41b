import { UserError } from '../../errors.ts';
import { EXPANDS_TOO_FAR, FREE_EXPANSION_BYTES, MAX_EXPANSION } from '../limits.ts';
import { type Backlog, CutOff } from './backlog.ts';

/** The decoder expands at once each whole block that it holds, so it is given little at a time. */
const SLICE_BYTES = 4 * 1024;
/** It keeps back this much of its input until the end. */
const HELD_BYTES = 925_000;

/** Unpacking is too slow to wait for the whole file's limit, so every stretch of the file is held to that ratio. */
export async function* bunzip2(input: Backlog, file: string): AsyncGenerator<Uint8Array> {
  const stream = (await import('unbzip2-stream')).default();
  const output: Uint8Array[] = [];
  let [failure, room] = ['', FREE_EXPANSION_BYTES];
  stream.on('error', (error) => {
    failure ||= error.message;
  });
  stream.on('data', (chunk: Uint8Array) => {
    output.push(chunk);
    room -= chunk.length;
    // Only an error stops the decoder.
    if (room < 0) throw new Error(EXPANDS_TOO_FAR);
  });
  for (let isLast = false, given = 0; !isLast && !failure; given += SLICE_BYTES) {
    isLast = !(await input.fill(1));
    room = Math.min(room + MAX_EXPANSION * SLICE_BYTES, FREE_EXPANSION_BYTES);
    if (isLast) room = Math.max(room, MAX_EXPANSION * Math.min(given, HELD_BYTES));
    if (isLast) stream.end();
    else stream.write(input.take(SLICE_BYTES));
    if (room < 0) throw new UserError(`${file} ${EXPANDS_TOO_FAR}.`);
    yield* output.splice(0);
  }
  // Past the end of its input, the decoder trips over a buffer that is not there.
  if (/prematurely|undefined/.test(failure)) throw new CutOff('the bzip2 file is cut off here');
  if (failure) throw new UserError(`${file} is a damaged bzip2 file (${failure}).`);
}
