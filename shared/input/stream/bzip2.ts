import { UserError } from '../../errors.ts';
import { type Backlog, CutOff } from './backlog.ts';

/** The decoder expands at once each whole block that it holds, so it is given little at a time. */
const SLICE_BYTES = 4 * 1024;

export async function* bunzip2(input: Backlog, file: string, room: () => number): AsyncGenerator<Uint8Array> {
  const stream = (await import('unbzip2-stream')).default();
  const output: Uint8Array[] = [];
  let [failure, held]: [Error | undefined, number] = [undefined, 0];
  stream.on('error', (error) => {
    failure ??= error;
  });
  stream.on('data', (chunk: Uint8Array) => {
    output.push(chunk);
    held += chunk.length;
    // Only an error stops the decoder. What is held by then is enough for the caller to refuse the file.
    if (held > room()) throw new Error('it expands too far');
  });
  for (let isLast = false; !isLast && !failure; held = 0) {
    isLast = !(await input.fill(1));
    if (isLast) stream.end();
    else stream.write(input.take(SLICE_BYTES));
    yield* output.splice(0);
  }
  const { message } = (failure ?? {}) as Partial<Error>;
  // Past the end of its input, the decoder trips over a buffer that is not there.
  if (failure && /prematurely|undefined/.test(`${message}`)) throw new CutOff('the bzip2 file is cut off here');
  if (failure) throw new UserError(`${file} is a damaged bzip2 file (${message}).`);
}
