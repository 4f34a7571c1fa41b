import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import type { StoredFile } from '../../shared/run/job.ts';
import type { Store } from '../../shared/run/store.ts';
import type { Cloud } from '../aws/connect.ts';
import { type ObjectAddress, objectBytes, readObject, streamObject } from '../aws/objects.ts';
import { uploadObject } from '../aws/upload.ts';
import { type RunRef, resultAddress, workAddress } from './layout.ts';

/** An input is an upload at a pinned version or, with no version, a working object that the run made for itself. */
export function inputAddress(cloud: Cloud, { location, version }: StoredFile): ObjectAddress {
  return version === ''
    ? { Bucket: cloud.workBucket, Key: location }
    : { Bucket: cloud.uploadsBucket, Key: location, VersionId: version };
}

const SCRATCH = join(tmpdir(), 'whereabouts-scratch');

/** A function's disk outlasts its process, so one that was killed leaves users' files to the next. */
export const clearScratch = (): Promise<void> => rm(SCRATCH, { recursive: true, force: true });

async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(SCRATCH, { recursive: true });
  const folder = await mkdtemp(join(SCRATCH, 'part-'));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function createS3Store(cloud: Cloud, ref: RunRef): Store {
  const { s3 } = cloud;
  return {
    put: async (key, chunks) => {
      await s3.send(new PutObjectCommand({ ...workAddress(cloud, ref, key), Body: Buffer.concat(chunks) }));
    },
    get: (key, range) => readObject(s3, workAddress(cloud, ref, key), range),
    has: async (key) => (await objectBytes(s3, workAddress(cloud, ref, key))) !== undefined,
    openInput: (file, range) => streamObject(s3, inputAddress(cloud, file), range),
    withInputPath: (file, use) =>
      withScratch(async (folder) => {
        const path = join(folder, 'input');
        await pipeline(streamObject(s3, inputAddress(cloud, file)), createWriteStream(path));
        return use(path);
      }),
    withScratch,
    putResult: (name, chunks) => uploadObject(s3, resultAddress(cloud, ref, name), chunks),
  };
}
