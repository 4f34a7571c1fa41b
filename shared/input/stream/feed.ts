import type { Writable } from 'node:stream';

/** A decompressor that is handed its input a slice at a time. */
export interface Feed {
  /** What has come out so far. It is collected as it comes, because a stream that fails drops what it still holds. */
  readonly output: Uint8Array[];
  failure?: NodeJS.ErrnoException;
  write(slice: Uint8Array): Promise<void>;
  end(): Promise<void>;
  close(): void;
}

/** Drives one of `node:zlib`'s streams. */
export function feedOf(stream: Writable): Feed {
  let wake = (): void => {};
  const until = (start: () => void): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (stream.destroyed) resolve();
      else start();
    });
  const feed: Feed = {
    output: [],
    write: (slice) => until(() => stream.write(slice, () => wake())),
    end: () => until(() => stream.end()),
    close: () => stream.destroy(),
  };
  stream.on('data', (chunk: Uint8Array) => feed.output.push(chunk));
  stream.on('error', (error) => {
    feed.failure = error;
  });
  stream.on('close', () => wake());
  return feed;
}
