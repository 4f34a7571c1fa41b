import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { summing } from '../shared/run/checksums.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { wroteFile } from '../shared/stored/checked-storage.ts';
import { ERASURE_FILES } from './erasure/files.ts';

// Which files of a folder of results Whereabouts wrote. Any other is the user's, whatever its name.

/** The file that marks a folder as one of results, which may be replaced. */
export type Marker = 'run.json' | 'evaluation.json';

export const EVALUATION_FILES = ['evaluation.json', 'curves.csv', 'breakdowns.csv', 'report.html'] as const;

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

/** Whether a result that people can read differs from its checksum. A page or a model that differs is only damaged. */
export async function wasEdited(folder: string, name: string): Promise<boolean> {
  const written = /\.(pages|bin)$/.test(name) ? undefined : readMarker(folder, 'run.json')?.files?.[name];
  if (written === undefined) return false;
  let found = '';
  const chunks = createReadStream(join(folder, name), { highWaterMark: 2 ** 20 });
  for await (const _ of summing(chunks, (checksum) => (found = checksum)));
  return ![written].flat().includes(found);
}
