import { ArnFormat, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { EXECUTION_INDEX } from '../functions/stores/runs.ts';
import type { Storage } from './storage.ts';

/** Each kind of function, and the person who uses the `cloud` commands. */
export type Actor = 'control' | 'step' | 'publish' | 'clean' | 'api' | 'operator';

function allow(service: string, resource: string, actions: readonly string[]): PolicyStatement {
  return new PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources: [resource] });
}

const objects = (bucket: Bucket, ...actions: string[]): PolicyStatement =>
  allow('s3', bucket.arnForObjects('*'), actions);
const items = (arn: string, ...actions: string[]): PolicyStatement => allow('dynamodb', arn, actions);

/** Without `ListBucket`, S3 answers 403 for a missing object rather than 404. */
const reading = (bucket: Bucket): PolicyStatement[] => [
  objects(bucket, 'GetObject'),
  allow('s3', bucket.bucketArn, ['ListBucket']),
];

/** All that each may do. CDK's own grants would allow each of them several actions that it never takes. */
export function accessOf(
  actor: Actor,
  { uploads, work, results, runs, pages, tombstones }: Storage,
): PolicyStatement[] {
  const answering = [
    ...reading(results),
    items(runs.tableArn, 'GetItem'),
    items(pages.tableArn, 'BatchGetItem'),
    items(tombstones.tableArn, 'BatchGetItem', 'Query', 'BatchWriteItem'),
  ];
  const cleaning = [
    allow('s3', work.bucketArn, ['ListBucket']),
    objects(work, 'DeleteObject'),
    ...reading(results),
    items(pages.tableArn, 'BatchWriteItem'),
    items(runs.tableArn, 'GetItem', 'UpdateItem'),
  ];
  const access: Record<Actor, PolicyStatement[]> = {
    control: [
      allow('s3', uploads.bucketArn, ['ListBucketVersions']),
      objects(uploads, 'GetObjectVersion'),
      ...[work, results].flatMap((bucket) => [...reading(bucket), objects(bucket, 'PutObject')]),
      items(runs.tableArn, 'GetItem', 'UpdateItem'),
      items(tombstones.tableArn, 'Query'),
    ],
    step: [
      objects(uploads, 'GetObjectVersion'),
      ...reading(work),
      objects(work, 'PutObject'),
      objects(results, 'PutObject', 'AbortMultipartUpload'),
      items(runs.tableArn, 'GetItem', 'UpdateItem'),
    ],
    publish: [
      ...reading(results),
      objects(results, 'PutObject'),
      items(pages.tableArn, 'BatchWriteItem'),
      items(runs.tableArn, 'GetItem', 'UpdateItem'),
    ],
    clean: [...cleaning, items(runs.tableArn, 'Scan'), items(`${runs.tableArn}/index/${EXECUTION_INDEX}`, 'Query')],
    api: answering,
    operator: [
      ...answering,
      ...cleaning,
      objects(results, 'DeleteObject'),
      items(runs.tableArn, 'Query', 'BatchWriteItem'),
      allow('s3', uploads.bucketArn, ['ListBucket', 'ListBucketVersions']),
      objects(uploads, 'GetObjectVersion', 'PutObject', 'AbortMultipartUpload', 'DeleteObject', 'DeleteObjectVersion'),
    ],
  };
  return access[actor];
}

/** The wildcard follows the machine's name directly, so that it also covers the children of its Distributed Maps. */
export function onExecutions(machine: StateMachine, ...actions: string[]): PolicyStatement {
  const resourceName = `${machine.stateMachineName}*`;
  const parts = { service: 'states', resource: 'execution', resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME };
  return allow('states', Stack.of(machine).formatArn(parts), actions);
}

export interface Operated {
  readonly api: HttpApi;
  readonly run: StateMachine;
  readonly deadLetters: IQueue;
  readonly logGroups: readonly ILogGroup[];
}

/** What the operator may do besides: call the API, start and stop runs, and read all that messages and alarms name. */
export function operating({ api, run, deadLetters, logGroups }: Operated): PolicyStatement[] {
  const readingLogs = ['DescribeLogStreams', 'FilterLogEvents', 'GetLogEvents'];
  return [
    allow('execute-api', api.arnForExecuteApi(), ['Invoke']),
    allow('states', run.stateMachineArn, ['StartExecution', 'ListExecutions']),
    onExecutions(run, 'DescribeExecution', 'GetExecutionHistory', 'StopExecution'),
    allow('sqs', deadLetters.queueArn, ['GetQueueAttributes', 'ReceiveMessage', 'DeleteMessage', 'PurgeQueue']),
    ...logGroups.map(({ logGroupArn }) => allow('logs', logGroupArn, readingLogs)),
  ];
}

export const OBJECTS_REASON =
  "Objects' keys begin with a dataset's name, which is not known when the stack is deployed.";
