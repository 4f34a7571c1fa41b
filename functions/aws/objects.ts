import {
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectVersionsCommand,
  type ListObjectVersionsCommandOutput,
  type ObjectIdentifier,
  paginateListObjectsV2,
  type S3Client,
} from '@aws-sdk/client-s3';
import { UserError } from '../../shared/errors.ts';
import type { ByteRange } from '../../shared/input/source.ts';
import { unless } from './connect.ts';
import { backOff } from './pace.ts';

export interface ObjectAddress {
  readonly Bucket: string;
  readonly Key: string;
  readonly VersionId?: string;
}

function request(address: ObjectAddress, range?: ByteRange): GetObjectCommand {
  return new GetObjectCommand({ ...address, Range: range && `bytes=${range.start}-${range.end - 1}` });
}

/** HTTP cannot ask for no bytes: S3 would ignore the range and send the whole object. */
const isEmpty = (range?: ByteRange): boolean => range !== undefined && range.end <= range.start;

export async function* streamObject(
  s3: S3Client,
  address: ObjectAddress,
  range?: ByteRange,
): AsyncIterable<Uint8Array> {
  if (isEmpty(range)) return;
  const answer = await unless(['InvalidRange'], s3.send(request(address, range)));
  if (answer !== undefined) yield* answer.Body as AsyncIterable<Uint8Array>;
}

/** Fills one buffer as the body arrives, so a large object is never held twice. */
export async function readObject(s3: S3Client, address: ObjectAddress, range?: ByteRange): Promise<Uint8Array> {
  if (isEmpty(range)) return new Uint8Array();
  const { Body, ContentLength = 0 } = await s3.send(request(address, range));
  const bytes = new Uint8Array(ContentLength);
  let filled = 0;
  for await (const chunk of Body as AsyncIterable<Uint8Array>) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  if (filled !== bytes.length) throw new Error(`Got ${filled} bytes of ${address.Key}, expected ${bytes.length}.`);
  return bytes;
}

export async function readJson<T>(s3: S3Client, address: ObjectAddress): Promise<T> {
  return JSON.parse(new TextDecoder().decode(await readObject(s3, address)));
}

/** Undefined if there is no such object. */
export async function objectBytes(s3: S3Client, address: ObjectAddress): Promise<number | undefined> {
  return (await unless(['NotFound'], s3.send(new HeadObjectCommand(address))))?.ContentLength;
}

/** The objects under a prefix, in order, named without it. */
export async function listObjects(
  s3: S3Client,
  { Bucket, Key: Prefix }: ObjectAddress,
): Promise<{ name: string; bytes: number }[]> {
  const objects: { name: string; bytes: number }[] = [];
  for await (const { Contents = [] } of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix })) {
    for (const { Key = '', Size = 0 } of Contents) objects.push({ name: Key.slice(Prefix.length), bytes: Size });
  }
  return objects;
}

export interface ObjectVersion {
  readonly name: string;
  readonly version: string;
  readonly bytes: number;
  readonly uploadedAt: Date;
  /** Neither overwritten nor deleted, nor itself the marker of a deletion. */
  readonly isCurrent: boolean;
}

/** Every version of the objects under a prefix, named without it. */
export async function* listVersions(
  s3: S3Client,
  { Bucket, Key: Prefix }: ObjectAddress,
): AsyncIterable<ObjectVersion> {
  let page: ListObjectVersionsCommandOutput | undefined;
  do {
    const after = { KeyMarker: page?.NextKeyMarker, VersionIdMarker: page?.NextVersionIdMarker };
    page = await s3.send(new ListObjectVersionsCommand({ Bucket, Prefix, ...after }));
    const markers = (page.DeleteMarkers ?? []).map((marker) => ({ ...marker, Size: 0, IsLatest: false }));
    for (const { Key = '', VersionId = 'null', Size = 0, LastModified, IsLatest } of [
      ...(page.Versions ?? []),
      ...markers,
    ]) {
      const uploadedAt = LastModified as Date;
      yield {
        name: Key.slice(Prefix.length),
        version: VersionId,
        bytes: Size,
        uploadedAt,
        isCurrent: IsLatest === true,
      };
    }
  } while (page.IsTruncated);
}

const DELETIONS_A_REQUEST = 1000;

/** S3 reports these for single keys inside a success, so the SDK does not try again. */
const PASSING_ERRORS = ['InternalError', 'ServiceUnavailable', 'SlowDown', 'OperationAborted'];
const MOST_ATTEMPTS = 12;

async function deleteKeys(s3: S3Client, Bucket: string, keys: ObjectIdentifier[]): Promise<void> {
  for (let [Objects, attempt] = [keys, 1]; ; attempt++) {
    const { Errors = [] } = await s3.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } }));
    if (Errors.length === 0) return;
    const refused = Errors.find(({ Code = '' }) => attempt === MOST_ATTEMPTS || !PASSING_ERRORS.includes(Code));
    if (refused) throw new UserError(`S3 did not delete ${refused.Key} (${refused.Code}): try again.`);
    // By key alone, since an error need not name the version, and deleting a version twice does no harm.
    const left = new Set(Errors.map(({ Key }) => Key));
    Objects = Objects.filter(({ Key }) => left.has(Key));
    await backOff(attempt);
  }
}

/** Deletes objects under a prefix, or versions of them, and pauses after each thousand. */
export async function* deleteObjects(
  s3: S3Client,
  { Bucket, Key: prefix }: ObjectAddress,
  objects: readonly { readonly name: string; readonly version?: string }[],
): AsyncGenerator<void> {
  const keys = objects.map(({ name, version }) => ({ Key: prefix + name, VersionId: version }));
  for (let first = 0; first < keys.length; first += DELETIONS_A_REQUEST) {
    await deleteKeys(s3, Bucket, keys.slice(first, first + DELETIONS_A_REQUEST));
    yield;
  }
}

export async function* emptyFolder(s3: S3Client, folder: ObjectAddress): AsyncGenerator<void> {
  yield* deleteObjects(s3, folder, await listObjects(s3, folder));
}
