import { UserError } from '../../shared/errors.ts';
import type { FindFiles, StoredFile } from '../../shared/run/job.ts';
import type { Cloud } from '../aws/connect.ts';
import { listVersions, type ObjectVersion } from '../aws/objects.ts';
import { JOB_FILE, uploadAddress } from './layout.ts';

const MAX_VERSIONS = 200_000;

/** A dataset's files as they are now, each pinned to its version and named from the dataset's folder. */
export async function listUploads(cloud: Cloud, dataset: string): Promise<StoredFile[]> {
  const folder = uploadAddress(cloud, dataset, '');
  const files: StoredFile[] = [];
  let versions = 0;
  for await (const { name, bytes, version, isCurrent } of listVersions(cloud.s3, folder)) {
    if (++versions > MAX_VERSIONS) {
      throw new UserError(`${folder.Key} holds over ${MAX_VERSIONS} objects and versions: join or delete some.`);
    }
    if (isCurrent && !/(^|\/)$/.test(name)) files.push({ name, location: folder.Key + name, bytes, version });
  }
  return files;
}

/** The dataset's `job.json` as it is now, or at an earlier version. */
export async function findJobFile(cloud: Cloud, dataset: string, version?: string): Promise<ObjectVersion | undefined> {
  for await (const found of listVersions(cloud.s3, uploadAddress(cloud, dataset, JOB_FILE))) {
    if (found.name === '' && (version === undefined ? found.isCurrent : found.version === version)) return found;
  }
  return undefined;
}

/** Hidden files, a folder's markers and its notes, as when the command reads a folder. */
const NOT_DATA = /(^|\/)(\..*|_SUCCESS|_[^/]*metadata|(README|readme|LICENSE)[^/]*|Thumbs\.db|desktop\.ini)$/;

const isData = ({ name }: StoredFile): boolean => name !== JOB_FILE && !NOT_DATA.test(name);

/** What the names in a folder begin with, or those that a pattern ending in `*` stands for. */
export const prefixOf = (path: string): string => (path.endsWith('*') ? path.slice(0, -1) : path.replace(/\/?$/, '/'));

/** Finds a key, a folder, or a prefix that ends in `*`, among one dataset's files. So a job can name no others. */
export function findAmong(files: readonly StoredFile[]): FindFiles {
  const byName = new Map(files.map((file) => [file.name, file]));
  return async (pattern) => {
    if (/^(s3:|\/|\.\.\/)/.test(pattern)) {
      throw new UserError(
        `${pattern}: a job reads only its own dataset, so give a path from the folder of ${JOB_FILE}.`,
      );
    }
    const path = pattern.replace(/^\.\//, '');
    const file = byName.get(path);
    if (file !== undefined) return [file];
    const prefix = prefixOf(path);
    return files.filter((other) => other.name.startsWith(prefix) && isData(other));
  };
}
