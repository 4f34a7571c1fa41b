import type { InputKind } from '../shared/input/records.ts';
import type { Source } from '../shared/input/source.ts';
import type { StoredFile } from '../shared/run/job.ts';
import { readChunks } from './read-at.ts';

/** A file on this machine, for commands that read it outside a run. */
export function localSource({ name, location, bytes }: StoredFile, kind: InputKind): Source {
  return {
    name,
    kind,
    bytes,
    open: (range) => readChunks(location, range),
    withPath: (use) => use(location),
  };
}
