import { GetItemCommand, paginateQuery, paginateScan, QueryCommand, UpdateItemCommand } from '@aws-sdk/client-dynamodb';
import { UserError } from '../../shared/errors.ts';
import { deleteItems, type Item } from '../aws/batches.ts';
import { type Cloud, unless } from '../aws/connect.ts';
import { type Usage, usageOf } from '../cost/prices.ts';
import { ITEM_FORMAT, type RunRef } from './layout.ts';

// The runs table holds, for each dataset, an entry for each run and two pointers: `published` and `latest`.

export const EXECUTION_INDEX = 'byExecution';

export interface RunEntry extends Partial<Usage> {
  /** The execution that claimed the run. Any other with the same run is a repeated event. */
  readonly execution: string;
  /** Sorts a dataset's runs by when their inputs were uploaded. */
  readonly rank: string;
  readonly startedAt: string;
  /**
   * A `complete` run is published for as long as the pointer names it. A `held` one is whole but was kept back. The
   * entry of a `deleted` one stays, so that a repeated event cannot bring it back.
   */
  readonly stage: 'running' | 'complete' | 'held' | 'failed' | 'deleted';
  /** When a clean-up last worked on it, and whether one has finished. */
  readonly settledAt?: string;
  readonly isCleaned?: number;
  readonly message?: string;
  readonly endedAt?: string;
  readonly estimatedUsd?: number;
  readonly title?: string;
  readonly round?: number;
  readonly parts?: number;
  readonly partsDone?: number;
  /** How many page files it began to write to the table, and how many have been deleted from there since. */
  readonly pageFiles?: number;
  readonly pageFilesDeleted?: number;
  /** It has answered lookups, so its pages stay until another run replaces it. */
  readonly wasPublished?: number;
  /** The run that was published when this one tried to take its place. */
  readonly replaces?: string;
}

export const meteredUsage = (entry: RunEntry): Usage => usageOf((unit) => entry[unit] ?? 0);

export interface Pointer {
  readonly run: string;
  readonly rank: string;
}

export interface PublishedPointer extends Pointer {
  readonly located: number;
  readonly coverage: number;
}

type Fields = Readonly<Record<string, string | number | undefined>>;

interface Change {
  readonly set?: Fields;
  readonly add?: Fields;
  /** A condition, in which `#name` is a field and `:name` one of `values` or of the fields being set. */
  readonly when?: string;
  readonly values?: Fields;
}

const keyOf = (dataset: string, entry: string): Item => ({ dataset: { S: dataset }, entry: { S: entry } });
const defined = (fields: Fields = {}): string[] => Object.keys(fields).filter((name) => fields[name] !== undefined);

async function read<T>(cloud: Cloud, dataset: string, entry: string): Promise<T | undefined> {
  const request = { TableName: cloud.runsTable, Key: keyOf(dataset, entry), ConsistentRead: true };
  const { Item } = await cloud.dynamo.send(new GetItemCommand(request));
  return Item && (Object.fromEntries(Object.entries(Item).map(([name, { S, N }]) => [name, S ?? Number(N)])) as T);
}

/** One atomic write; false if its condition does not hold. */
async function change(
  cloud: Cloud,
  dataset: string,
  entry: string,
  { set, add, when, values }: Change,
): Promise<boolean> {
  const assigned: Fields = { format: ITEM_FORMAT, ...set };
  const additions = defined(add).map((name) => `#${name} :${name}`);
  const assignments = defined(assigned).map((name) => `#${name} = :${name}`);
  const update = `SET ${assignments.join(', ')}${additions.length === 0 ? '' : ` ADD ${additions.join(', ')}`}`;
  const used = (pattern: RegExp): string[] => `${update} ${when ?? ''}`.match(pattern) ?? [];
  const all = { ...assigned, ...add, ...values };
  const typed = (value: Fields[string]): Item[string] => (typeof value === 'string' ? { S: value } : { N: `${value}` });
  const command = new UpdateItemCommand({
    TableName: cloud.runsTable,
    Key: keyOf(dataset, entry),
    UpdateExpression: update,
    ConditionExpression: when,
    ExpressionAttributeNames: Object.fromEntries(used(/#\w+/g).map((name) => [name, name.slice(1)])),
    ExpressionAttributeValues: Object.fromEntries(used(/:\w+/g).map((name) => [name, typed(all[name.slice(1)])])),
  });
  return (await unless(['ConditionalCheckFailedException'], cloud.dynamo.send(command))) !== undefined;
}

const entryOf = (run: string): string => `run/${run}`;
const runOf = ({ entry }: Item): string => (entry.S as string).slice(entryOf('').length);

export function readRun(cloud: Cloud, { dataset, run }: RunRef): Promise<RunEntry | undefined> {
  return read(cloud, dataset, entryOf(run));
}

/** A redriven execution takes up a run that has ended, and whose working objects may be gone. */
export function refuseEnded(entry: RunEntry | undefined): void {
  if (entry?.stage === 'running') return;
  const why = entry?.message ?? `Its state is "${entry?.stage ?? 'deleted'}".`;
  throw new UserError(`The run has ended and cannot be resumed: submit the job again. ${why}`);
}

/** Records a new run; false if another execution has it already. */
export async function claimRun(cloud: Cloud, ref: RunRef, execution: string, rank: string): Promise<boolean> {
  const set = { execution, rank, stage: 'running', startedAt: new Date().toISOString() };
  await change(cloud, ref.dataset, entryOf(ref.run), { set, when: 'attribute_not_exists(#execution)' });
  const entry = await readRun(cloud, ref);
  if (entry?.execution !== execution) return false;
  const latest = { run: ref.run, rank: entry.rank };
  await change(cloud, ref.dataset, 'latest', { set: latest, when: 'attribute_not_exists(#rank) OR #rank < :rank' });
  return true;
}

export async function updateRun(
  cloud: Cloud,
  { dataset, run }: RunRef,
  { set, add }: { readonly set?: Partial<RunEntry>; readonly add?: Partial<RunEntry> },
): Promise<void> {
  await change(cloud, dataset, entryOf(run), { set, add, when: 'attribute_exists(#execution)' });
}

/** The first ending stands, so a later and vaguer failure cannot replace its message. */
export async function endRun(
  cloud: Cloud,
  ref: RunRef,
  ending: Pick<RunEntry, 'stage' | 'message' | 'wasPublished'>,
): Promise<void> {
  const set = { ...ending, endedAt: new Date().toISOString() };
  await change(cloud, ref.dataset, entryOf(ref.run), {
    set,
    when: '#stage = :running',
    values: { running: 'running' },
  });
}

/** The runs that an execution claimed: none for a repeated event, and two if an inbox changed between two starts. */
export async function findRuns(cloud: Cloud, execution: string): Promise<RunRef[]> {
  const query = new QueryCommand({
    TableName: cloud.runsTable,
    IndexName: EXECUTION_INDEX,
    KeyConditionExpression: 'execution = :execution',
    ExpressionAttributeValues: { ':execution': { S: execution } },
  });
  const { Items = [] } = await cloud.dynamo.send(query);
  return Items.map((item) => ({ dataset: item.dataset.S as string, run: runOf(item) }));
}

/** The executions of all datasets' runs that are not cleaned up, and on which no clean-up has worked since this time. */
export async function* unattendedExecutions({ dynamo, runsTable }: Cloud, since: Date): AsyncIterable<string> {
  const scan = {
    TableName: runsTable,
    FilterExpression:
      'attribute_exists(execution) AND attribute_not_exists(isCleaned) AND (attribute_not_exists(settledAt) OR settledAt < :since)',
    ExpressionAttributeValues: { ':since': { S: since.toISOString() } },
  };
  for await (const { Items = [] } of paginateScan({ client: dynamo }, scan)) {
    for (const { execution } of Items) yield execution.S as string;
  }
}

/** The names of a dataset's runs. */
export async function listRuns({ dynamo, runsTable }: Cloud, dataset: string): Promise<string[]> {
  const query = {
    TableName: runsTable,
    KeyConditionExpression: 'dataset = :dataset AND begins_with(entry, :prefix)',
    ExpressionAttributeValues: { ':dataset': { S: dataset }, ':prefix': { S: entryOf('') } },
    ConsistentRead: true,
  };
  const runs: string[] = [];
  for await (const { Items = [] } of paginateQuery({ client: dynamo }, query)) runs.push(...Items.map(runOf));
  return runs;
}

/** Deletes the dataset's pointers, so that it answers nothing, and the entries of these runs. */
export function forgetDataset({ dynamo, runsTable }: Cloud, dataset: string, runs: readonly string[]): Promise<void> {
  const keys = ['published', 'latest', ...runs.map(entryOf)].map((entry) => keyOf(dataset, entry));
  return deleteItems(dynamo, runsTable, keys);
}

export function readLatest(cloud: Cloud, dataset: string): Promise<Pointer | undefined> {
  return read(cloud, dataset, 'latest');
}

export function readPublished(cloud: Cloud, dataset: string): Promise<PublishedPointer | undefined> {
  return read(cloud, dataset, 'published');
}

/** The one write that publishes a run; false if the pointer no longer names `from`. */
export function movePublished(
  cloud: Cloud,
  dataset: string,
  from: Pointer | undefined,
  to: PublishedPointer,
): Promise<boolean> {
  const when = from === undefined ? 'attribute_not_exists(#run)' : '#run = :from';
  return change(cloud, dataset, 'published', { set: { ...to }, when, values: { from: from?.run } });
}
