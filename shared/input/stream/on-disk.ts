import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Source } from '../source.ts';
import type { Backlog } from './backlog.ts';

type Lender = (use: (path: string) => Promise<void>) => Promise<void>;

export interface OnDisk {
  readonly path: string;
  release(): Promise<void>;
}

/** Writes a decompressed file to a private folder, for as long as `use` runs. */
async function withCopy(bytes: Backlog, use: (path: string) => Promise<void>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'whereabouts-'));
  try {
    await pipeline(bytes.rest(), createWriteStream(join(folder, 'input')));
    await use(join(folder, 'input'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Keeps a path that is lent to a callback until `release` is called. */
function borrow(lend: Lender): Promise<OnDisk> {
  return new Promise((resolve, reject) => {
    const returned = lend(
      (path) =>
        new Promise((done) => {
          const release = (): Promise<void> => {
            done();
            return returned;
          };
          resolve({ path, release });
        }),
    );
    returned.catch(reject);
  });
}

/** Gives a path to a library that reads nothing else: the file's own if these are its very bytes, else a copy's. */
export async function onDisk(bytes: Backlog, verbatim: boolean, source: Source): Promise<OnDisk> {
  // The caller hashes what passes through the stream.
  if (verbatim) for await (const _ of bytes.rest());
  return borrow((use) => (verbatim ? source.withPath(use) : withCopy(bytes, use)));
}
