import { createReadStream } from 'node:fs';
import type { InputKind } from '../shared/input/records.ts';
import type { Source } from '../shared/input/source.ts';
import type { StoredFile } from '../shared/run/job.ts';

/** A file on this machine, for commands that read it outside a run. */
export function localSource({ name, location, bytes }: StoredFile, kind: InputKind): Source {
  return {
    name,
    kind,
    bytes,
    open: (range) =>
      createReadStream(location, { highWaterMark: 2 ** 20, ...(range && { start: range.start, end: range.end - 1 }) }),
    withPath: (use) => use(location),
  };
}
