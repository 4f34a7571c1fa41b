import {
  type AttributeValue,
  BatchGetItemCommand,
  BatchWriteItemCommand,
  type DynamoDBClient,
  type WriteRequest,
} from '@aws-sdk/client-dynamodb';
import { readParts } from '../../shared/run/store.ts';
import { THROTTLING_ERRORS } from '../deployment.ts';
import { unless } from './connect.ts';
import { backOff, type Pace } from './pace.ts';

export type Item = Record<string, AttributeValue>;

const WRITES_A_BATCH = 25;
const READS_A_BATCH = 100;

/** Enough for the largest batch, even if only one of its items is done each time. */
const MOST_ATTEMPTS = READS_A_BATCH;

/** Sends requests a few batches at a time. `send` returns what DynamoDB left undone, which goes again after a wait. */
async function inBatches<T>(requests: readonly T[], size: number, send: (batch: T[]) => Promise<T[]>): Promise<void> {
  await readParts(Math.ceil(requests.length / size), async (batch) => {
    let left = await send(requests.slice(batch * size, (batch + 1) * size));
    for (let attempt = 1; left.length > 0; attempt++) {
      if (attempt === MOST_ATTEMPTS) {
        throw Object.assign(new Error(`DynamoDB kept refusing ${left.length} items.`), { name: THROTTLING_ERRORS[0] });
      }
      await backOff(attempt);
      left = await send(left);
    }
  });
}

/** The requests' keys must be distinct. DynamoDB hands back part of a batch as unprocessed, but a whole one as an error. */
export function writeItems(
  dynamo: DynamoDBClient,
  table: string,
  requests: readonly WriteRequest[],
  pace?: Pace,
): Promise<void> {
  return inBatches(requests, WRITES_A_BATCH, async (batch) => {
    await pace?.waitFor(batch.length);
    const command = new BatchWriteItemCommand({ RequestItems: { [table]: batch } });
    const answer = await unless(THROTTLING_ERRORS, dynamo.send(command));
    const left = answer === undefined ? batch : (answer.UnprocessedItems?.[table] ?? []);
    // The SDK sends a refused batch again by itself.
    pace?.learn(batch.length, left.length > 0 || answer?.$metadata.attempts !== 1);
    return left;
  });
}

/** The items that exist under these distinct keys, in no order, with every finished write in them. */
export async function readItems(dynamo: DynamoDBClient, table: string, keys: readonly Item[]): Promise<Item[]> {
  const items: Item[] = [];
  await inBatches(keys, READS_A_BATCH, async (Keys) => {
    const answer = await dynamo.send(
      new BatchGetItemCommand({ RequestItems: { [table]: { Keys, ConsistentRead: true } } }),
    );
    items.push(...(answer.Responses?.[table] ?? []));
    return answer.UnprocessedKeys?.[table]?.Keys ?? [];
  });
  return items;
}

export function deleteItems(dynamo: DynamoDBClient, table: string, keys: readonly Item[], pace?: Pace): Promise<void> {
  const deletions = keys.map((Key) => ({ DeleteRequest: { Key } }));
  return writeItems(dynamo, table, deletions, pace);
}
