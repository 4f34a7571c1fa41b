import { createHash, createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { CREDENTIALS, REGION } from './offline.ts';

const sha256 = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');
const escaped = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

/** Signature Version 4, as API Gateway checks it: a path that is already escaped is escaped again. */
export function hasTrueSignature({ method, url = '', headers }: IncomingMessage, body: Buffer): boolean {
  const [, names = '', signature] = /SignedHeaders=(\S+), ?Signature=(\w+)/.exec(headers.authorization ?? '') ?? [];
  const [path, query = ''] = url.split('?');
  const canonical = [
    method,
    path.split('/').map(escaped).join('/'),
    [...new URLSearchParams(query)]
      .map((pair) => pair.map(escaped).join('='))
      .sort()
      .join('&'),
    ...names.split(';').map((name) => `${name}:${headers[name]}`),
    '',
    names,
    sha256(body),
  ];
  const time = `${headers['x-amz-date']}`;
  const scope = [time.slice(0, 8), REGION, 'execute-api', 'aws4_request'];
  const signed = ['AWS4-HMAC-SHA256', time, scope.join('/'), sha256(canonical.join('\n'))].join('\n');
  let key = Buffer.from(`AWS4${CREDENTIALS.secretAccessKey}`);
  for (const part of [...scope, signed]) key = createHmac('sha256', key).update(part).digest();
  return names.includes('host') && key.toString('hex') === signature;
}
