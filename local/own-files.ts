import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ERASED_FILE } from '../shared/erasure/exclusions.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { wroteFile } from '../shared/stored/checked-storage.ts';

// Which files of a folder of results Whereabouts wrote. Any other is the user's, whatever its name.

/** The file that marks a folder as one of results, which may be replaced. */
export type Marker = 'run.json' | 'evaluation.json';

export const EVALUATION_FILES = ['evaluation.json', 'curves.csv', 'breakdowns.csv', 'report.html'] as const;

/** In a folder of format 1, it says that `erased.jsonl` has been made and must not be missing. */
export const HAS_ERASED_MARK = 'lookup/has-erased';
/** Both exist only while erased people are being taken out of the files, or if that was interrupted. */
export const [ERASING_LOCK, ERASING_DRAFTS] = ['.erasing.lock', '.erasing'];

const ERASURE_FILES = [ERASED_FILE, HAS_ERASED_MARK, ERASING_LOCK, ERASING_DRAFTS];

/** The marker's content, if the folder has one that Whereabouts wrote. */
export function readMarker(folder: string, marker: Marker): Partial<RunRecord> | undefined {
  try {
    const content = JSON.parse(readFileSync(join(folder, marker), 'utf8'));
    return content.product === 'whereabouts' ? content : undefined;
  } catch {
    return undefined;
  }
}

/** Tells of a path within the folder, written with slashes, whether it is one of the results. */
export function ownFilesOf(folder: string): (name: string) => boolean {
  const record = readMarker(folder, 'run.json');
  if (record) return (name) => ERASURE_FILES.includes(name) || wroteFile(record, name);
  const names: readonly string[] = readMarker(folder, 'evaluation.json') ? EVALUATION_FILES : [];
  return (name) => names.includes(name);
}
