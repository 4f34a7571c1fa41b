import { ListObjectVersionsCommand, type ListObjectVersionsCommandOutput } from '@aws-sdk/client-s3';
import { UserError } from '../../shared/errors.ts';
import type { FindFiles, StoredFile } from '../../shared/run/job.ts';
import type { Cloud } from '../aws/connect.ts';
import { JOB_FILE } from './layout.ts';

const MAX_VERSIONS = 200_000;

/** A dataset's files as they are now, each pinned to its version and named from the dataset's folder. */
export async function listUploads(cloud: Cloud, dataset: string): Promise<StoredFile[]> {
  const Prefix = `${dataset}/`;
  const files: StoredFile[] = [];
  let page: ListObjectVersionsCommandOutput | undefined;
  let versions = 0;
  do {
    const after = { KeyMarker: page?.NextKeyMarker, VersionIdMarker: page?.NextVersionIdMarker };
    page = await cloud.s3.send(new ListObjectVersionsCommand({ Bucket: cloud.uploadsBucket, Prefix, ...after }));
    for (const { Key = '', VersionId = 'null', Size = 0, IsLatest } of page.Versions ?? []) {
      if (++versions > MAX_VERSIONS) {
        throw new UserError(`${Prefix} holds over ${MAX_VERSIONS} objects and versions: join or delete some.`);
      }
      if (!IsLatest || Key.endsWith('/')) continue;
      files.push({ name: Key.slice(Prefix.length), location: Key, bytes: Size, version: VersionId });
    }
  } while (page.IsTruncated);
  return files;
}

/** Hidden files, a folder's markers and its notes, as when the command reads a folder. */
const NOT_DATA = /(^|\/)(\..*|_SUCCESS|_[^/]*metadata|(README|readme|LICENSE)[^/]*|Thumbs\.db|desktop\.ini)$/;

const isData = ({ name }: StoredFile): boolean => name !== JOB_FILE && !NOT_DATA.test(name);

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
    const prefix = path.endsWith('*') ? path.slice(0, -1) : path.replace(/\/?$/, '/');
    return files.filter((other) => other.name.startsWith(prefix) && isData(other));
  };
}
