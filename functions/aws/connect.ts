import { type ConsumedCapacity, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { type Usage, usageOf } from '../cost/prices.ts';
import { DEPLOYMENT_VARIABLE, type Deployment } from '../deployment.ts';

/** A deployment and the clients that reach it. */
export interface Cloud extends Deployment {
  readonly s3: S3Client;
  readonly dynamo: DynamoDBClient;
  /** The requests and capacity units of these clients since the last call. */
  takeUsage(): Usage;
}

// The SDK waits between attempts with jitter. By default it would give up after three, and never on a silent socket.
export function clientSettings({ region }: Deployment): object {
  return { region, maxAttempts: 8, requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 } };
}

export function connect<Known extends Deployment>(deployment: Known): Cloud & Known {
  const s3 = new S3Client(clientSettings(deployment));
  const dynamo = new DynamoDBClient(clientSettings(deployment));
  let used = { ...usageOf(() => 0) };

  // The `deserialize` step lies inside the SDK's retry loop, so every attempt counts.
  s3.middlewareStack.add(
    (next, { commandName = '' }) =>
      (call) => {
        if (/^(Get|Head)/.test(commandName)) used.s3Reads++;
        else if (!/^(Delete|Abort)/.test(commandName)) used.s3Writes++;
        return next(call);
      },
    { step: 'deserialize' },
  );
  dynamo.middlewareStack.add(
    (next, { commandName = '' }) =>
      async (call) => {
        const result = await next({ ...call, input: { ...call.input, ReturnConsumedCapacity: 'TOTAL' } });
        const consumed = (result.output as { ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[] })
          .ConsumedCapacity;
        const unit = /Get|Query|Scan/.test(commandName) ? 'readUnits' : 'writeUnits';
        for (const table of [consumed ?? []].flat()) used[unit] += table.CapacityUnits ?? 0;
        return result;
      },
    { step: 'initialize' },
  );

  const takeUsage = (): Usage => {
    const taken = used;
    used = { ...usageOf(() => 0) };
    return taken;
  };
  return { ...deployment, s3, dynamo, takeUsage };
}

export function connectFromEnvironment(): Cloud {
  return connect(JSON.parse(process.env[DEPLOYMENT_VARIABLE] as string));
}

/** The request's answer, or undefined if the service refuses it with one of these errors. */
export async function unless<T>(errors: readonly string[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (errors.includes((error as Error).name)) return undefined;
    throw error;
  }
}
