import { CfnOutput, Duration, Stack, Validations } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { PRICES } from '../functions/cost/prices.ts';
import { DEFAULT_CAPACITY, type Deployment, FUNCTION_SECONDS, type StackOutputs } from '../functions/deployment.ts';
import { accessOf, OBJECTS_REASON, operating } from './access.ts';
import { createAlarms } from './alarms.ts';
import { createApi } from './api.ts';
import { createFunctions, type Functions } from './functions.ts';
import { inRange, MAX_CONCURRENCY, type WhereaboutsProps } from './settings.ts';
import { createStorage, KEPT, type Storage } from './storage.ts';
import { createWorkflows, type Workflows } from './workflows.ts';

/** The whole system: an upload starts a run, functions share its shards, and an HTTP API answers from the result. */
export class Whereabouts extends Construct {
  readonly storage: Storage;
  readonly functions: Functions;
  readonly workflows: Workflows;
  readonly api: HttpApi;
  readonly alarms: Topic;
  /** Attach it to whoever uses the `cloud` commands and the API. */
  readonly operatorPolicy: ManagedPolicy;

  constructor(scope: Construct, id: string, props: WhereaboutsProps = {}) {
    super(scope, id);
    const { gracePeriod = Duration.hours(1), inboxDelay = Duration.minutes(1), schedules = {} } = props;
    // A failed run's last functions may still be writing for as long as their timeout.
    inRange('gracePeriod in seconds', gracePeriod.toSeconds(), FUNCTION_SECONDS, Duration.days(3).toSeconds());
    const memoryMb = inRange('memoryMb', props.memoryMb ?? DEFAULT_CAPACITY.memoryMb, 1024, 10_240);
    const stack = Stack.of(this);
    const logs = (name: string): LogGroup =>
      new LogGroup(this, name, { retention: props.logRetention ?? RetentionDays.ONE_MONTH, removalPolicy: KEPT });
    const [functionLogs, apiLogs] = [logs('FunctionLogs'), logs('ApiLogs')];

    const storage = createStorage(this);
    const deployment: Deployment = {
      region: stack.region,
      uploadsBucket: storage.uploads.bucketName,
      workBucket: storage.work.bucketName,
      resultsBucket: storage.results.bucketName,
      runsTable: storage.runs.tableName,
      pagesTable: storage.pages.tableName,
      tombstonesTable: storage.tombstones.tableName,
      memoryMb,
      maxConcurrency: inRange(
        'maxConcurrency',
        props.maxConcurrency ?? DEFAULT_CAPACITY.maxConcurrency,
        1,
        MAX_CONCURRENCY,
      ),
      prices: { ...PRICES, ...props.prices },
    };
    const functions = createFunctions(this, {
      storage,
      logGroup: functionLogs,
      memoryMb,
      deployment: stack.toJsonString(deployment),
    });

    this.storage = storage;
    this.functions = functions;
    this.workflows = createWorkflows(this, { functions, uploads: storage.uploads, gracePeriod, inboxDelay, schedules });
    this.alarms = createAlarms(this, this.workflows, props.alarmEmail);
    this.api = createApi(this, functions.api, apiLogs, props.requestsPerSecond ?? 50);

    const { run, deadLetters } = this.workflows;
    const operated = { api: this.api, run, deadLetters, logGroups: [functionLogs, apiLogs] };
    this.operatorPolicy = new ManagedPolicy(this, 'OperatorPolicy', {
      statements: [...accessOf('operator', storage), ...operating(operated)],
    });
    Validations.of(this.operatorPolicy).acknowledge({ id: 'AwsSolutions-IAM5', reason: OBJECTS_REASON });

    const outputs: StackOutputs = { ...deployment, apiUrl: this.api.apiEndpoint, runMachineArn: run.stateMachineArn };
    new CfnOutput(this, 'Deployment', {
      value: stack.toJsonString(outputs),
      description: 'Read by the `whereabouts cloud` commands',
    });
    new CfnOutput(this, 'ApiUrl', { value: this.api.apiEndpoint });
    new CfnOutput(this, 'UploadsBucket', { value: storage.uploads.bucketName });
    new CfnOutput(this, 'FunctionLogGroup', { value: functionLogs.logGroupName });
    new CfnOutput(this, 'DeadLetterQueueUrl', { value: deadLetters.queueUrl });
    new CfnOutput(this, 'OperatorPolicyArn', { value: this.operatorPolicy.managedPolicyArn });
  }
}
