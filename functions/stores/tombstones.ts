import { paginateQuery } from '@aws-sdk/client-dynamodb';
import type { Tombstones } from '../../shared/stored/storage.ts';
import { deleteItems, type Item, readItems, writeItems } from '../aws/batches.ts';
import type { Cloud } from '../aws/connect.ts';
import { ITEM_FORMAT } from './layout.ts';

const accountOf = ({ account }: Item): string => account.S as string;

export interface CloudTombstones extends Tombstones {
  remove(keys: readonly string[]): Promise<void>;
}

export function createTombstones({ dynamo, tombstonesTable }: Cloud, dataset: string): CloudTombstones {
  const itemOf = (account: string): Item => ({ dataset: { S: dataset }, account: { S: account } });
  return {
    among: async (keys) => {
      const items = await readItems(dynamo, tombstonesTable, keys.map(itemOf));
      return new Map(items.map((item) => [accountOf(item), item.found?.BOOL ?? false]));
    },
    add: (keys, found) => {
      const puts = [...new Set(keys)].map((key) => ({
        PutRequest: { Item: { ...itemOf(key), format: { N: `${ITEM_FORMAT}` }, found: { BOOL: found } } },
      }));
      return writeItems(dynamo, tombstonesTable, puts);
    },
    remove: (keys) => deleteItems(dynamo, tombstonesTable, keys.map(itemOf)),
    all: async () => {
      const erased = new Set<string>();
      const query = {
        TableName: tombstonesTable,
        KeyConditionExpression: 'dataset = :dataset',
        ExpressionAttributeValues: { ':dataset': { S: dataset } },
        ConsistentRead: true,
      };
      for await (const { Items = [] } of paginateQuery({ client: dynamo }, query)) {
        for (const item of Items) erased.add(accountOf(item));
      }
      return erased;
    },
  };
}
