import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer, json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Call, describeCall } from './calls.ts';
import { type Listener, listen } from './listen.ts';
import type { Services } from './services.ts';
import type { Json } from './template.ts';
import type { Throughput } from './throughput.ts';

export type RequestFault =
  /** 503 from S3, or throttling from DynamoDB. */
  | 'slow-down'
  /** DynamoDB does half of a batch, or refuses a batch of one. */
  | 'unprocessed'
  /** S3 answers a deletion with a success in which every key has this error. */
  | 'InternalError'
  | 'AccessDenied'
  /** The caller dies with half of the request sent, or half of the batch done. */
  | 'kill-during'
  /** The request is done, and the caller dies before hearing so. */
  | 'kill-after';

export interface Caller {
  before(call: Call): RequestFault | undefined | Promise<RequestFault | undefined>;
  after?(call: Call, answer: IncomingMessage): void;
  kill?(): void;
}

/** All that lies behind an endpoint. */
export interface Backend extends Services {
  readonly throughput: Throughput;
  /** Answers a call to Step Functions, with a `__type` if it refuses. */
  stepFunctions(action: string, input: Json): Promise<Json>;
}

const agent = new Agent({ keepAlive: true });

function send(port: number, { method, url, headers }: IncomingMessage, length: number) {
  const { expect: _, 'transfer-encoding': __, ...kept } = headers;
  return request({ host: '127.0.0.1', port, method, path: url, agent, headers: { ...kept, 'content-length': length } });
}

function forward(port: number, incoming: IncomingMessage, body: Buffer): Promise<IncomingMessage> {
  return new Promise((resolve, reject) =>
    send(port, incoming, body.length).on('response', resolve).on('error', reject).end(body),
  );
}

function slowDown(isDynamo: boolean, response: ServerResponse): void {
  if (isDynamo) response.writeHead(400).end('{"__type":"com.amazonaws.dynamodb.v20120810#ThrottlingException"}');
  else response.writeHead(503).end('<Error><Code>SlowDown</Code><Message>Reduce your request rate.</Message></Error>');
}

const batchIn = (body: Buffer): Json[] => {
  const [requests] = Object.values<Json>(JSON.parse(body.toString()).RequestItems);
  return requests.Keys ?? requests;
};

/** The answer to a batch of which only the first `count` requests were done. */
async function doPartOfBatch(port: number, incoming: IncomingMessage, body: Buffer, count: number): Promise<string> {
  const batch = JSON.parse(body.toString());
  const [[table, requests]] = Object.entries<Json>(batch.RequestItems);
  const left = (requests.Keys ?? requests).splice(count);
  const done: Json = count === 0 ? {} : await json(await forward(port, incoming, Buffer.from(JSON.stringify(batch))));
  const unprocessed = requests.Keys
    ? { UnprocessedKeys: { [table]: { Keys: left } } }
    : { UnprocessedItems: { [table]: left } };
  return JSON.stringify({ ...done, ...unprocessed });
}

async function serve(services: Backend, caller: Caller, incoming: IncomingMessage, response: ServerResponse) {
  const body = await buffer(incoming);
  const call = describeCall(incoming, body);
  const isDynamo = call.action.startsWith('dynamodb:');
  const port = isDynamo ? services.dynamoPort : services.s3Port;
  const fault = await caller.before(call);
  if (call.action.startsWith('states:')) {
    const answer = await services.stepFunctions(call.action, JSON.parse(body.toString()));
    return void response.writeHead(answer.__type ? 400 : 200).end(JSON.stringify(answer));
  }
  if (fault === 'slow-down') return slowDown(isDynamo, response);
  if (fault === 'InternalError' || fault === 'AccessDenied') {
    const errors = `${body}`.match(/<Key>.*?<\/Key>/g)?.map((key) => `<Error>${key}<Code>${fault}</Code></Error>`);
    return void response.end(`<DeleteResult>${errors?.join('')}</DeleteResult>`);
  }
  if (fault === 'unprocessed' || (fault === undefined && call.action === 'dynamodb:BatchWriteItem')) {
    const batch = batchIn(body);
    const count = fault ? batch.length >> 1 : services.throughput.admit(batch);
    // Only a batch that was partly done has unprocessed items.
    if (count === 0) return slowDown(isDynamo, response);
    if (count < batch.length) return void response.end(await doPartOfBatch(port, incoming, body, count));
  }
  if (fault === 'kill-during') {
    if (call.action === 'dynamodb:BatchWriteItem') await doPartOfBatch(port, incoming, body, batchIn(body).length >> 1);
    else {
      const cut = send(port, incoming, body.length).on('error', () => {});
      await new Promise((sent) => cut.write(body.subarray(0, body.length >> 1), sent));
      cut.destroy();
    }
    return caller.kill?.();
  }
  const answer = await forward(port, incoming, body);
  caller.after?.(call, answer);
  if (fault === 'kill-after') return void (answer.resume() && caller.kill?.());
  await pipeline(answer, response.writeHead(answer.statusCode as number, answer.headers));
}

/** One caller's own address for the services, where its requests are seen and faults are put in. */
export function openEndpoint(services: Backend, caller: Caller): Promise<Listener> {
  return listen(
    createServer((incoming, response) => serve(services, caller, incoming, response).catch(() => response.destroy())),
  );
}
