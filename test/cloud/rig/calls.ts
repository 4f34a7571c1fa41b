import type { IncomingMessage } from 'node:http';
import { ACCOUNT, REGION } from './offline.ts';

/** A request in IAM's terms. */
export interface Call {
  readonly action: string;
  readonly resource: string;
}

function s3Action(method: string, hasKey: boolean, query: URLSearchParams, body: Buffer): string {
  if (query.has('delete')) return body.includes('<VersionId>') ? 'DeleteObjectVersion' : 'DeleteObject';
  if (!hasKey) return query.has('versions') ? 'ListBucketVersions' : 'ListBucket';
  if (method === 'DELETE') return query.has('uploadId') ? 'AbortMultipartUpload' : 'DeleteObject';
  if (method === 'PUT' || method === 'POST') return 'PutObject';
  return query.has('versionId') ? 'GetObjectVersion' : 'GetObject';
}

export function describeCall({ method = '', url = '', headers }: IncomingMessage, body: Buffer): Call {
  const target = headers['x-amz-target'] as string | undefined;
  if (target?.startsWith('AWSStepFunctions.')) {
    const { stateMachineArn, executionArn } = JSON.parse(body.toString());
    return { action: `states:${target.split('.')[1]}`, resource: stateMachineArn ?? executionArn };
  }
  if (target !== undefined) {
    const { TableName, IndexName, RequestItems } = JSON.parse(body.toString());
    const table = `${TableName ?? Object.keys(RequestItems)[0]}${IndexName ? `/index/${IndexName}` : ''}`;
    return {
      action: `dynamodb:${target.split('.')[1]}`,
      resource: `arn:aws:dynamodb:${REGION}:${ACCOUNT}:table/${table}`,
    };
  }
  const { pathname, searchParams } = new URL(url, 'http://s3');
  const [, bucket, path] = /^\/([^/]*)\/?(.*)$/.exec(pathname) ?? [];
  const key = searchParams.has('delete') ? /<Key>(.*?)</.exec(body.toString())?.[1] : decodeURIComponent(path);
  return {
    action: `s3:${s3Action(method, key !== '', searchParams, body)}`,
    resource: `arn:aws:s3:::${bucket}${key ? `/${key}` : ''}`,
  };
}
