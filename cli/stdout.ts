import { fstatSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { UserError } from '../shared/errors.ts';

// `console.log` hides every failure, and to a file `process.stdout` passes over a write that was only partly done.

const STDOUT = 1;
const stats = fstatSync(STDOUT);
const isStream = isatty(STDOUT) || stats.isFIFO() || stats.isSocket();

function explain(cause: NodeJS.ErrnoException): UserError {
  const reason = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(cause.code ?? '') ? 'the disk is full' : cause.message;
  return new UserError(`The output is incomplete: ${reason}.`, { cause });
}

if (isStream) {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early, which is no fault.
    if (error.code === 'EPIPE') process.exit();
    console.error(`whereabouts: ${explain(error).message}`);
    process.exit(1);
  });
}

/** Writes all of it to stdout, or makes the command fail with a message. False if a slow reader is behind. */
export function print(output: string | Uint8Array): boolean {
  if (isStream) return process.stdout.write(output);
  try {
    writeFileSync(STDOUT, output);
    return true;
  } catch (error) {
    throw explain(error as NodeJS.ErrnoException);
  }
}

export function printLine(line: string): void {
  print(`${line}\n`);
}

/** For output too large to hold: it goes at the reader's pace. */
export async function printChunks(
  chunks: AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>,
): Promise<void> {
  for await (const chunk of chunks) {
    if (!print(chunk)) await new Promise((resolve) => process.stdout.once('drain', resolve));
  }
}
