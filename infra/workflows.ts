import { Duration, Validations } from 'aws-cdk-lib';
import { EventField, Match, Rule, type RuleProps, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { DefinitionBody, type IChainable, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { checkDatasetName, INBOX, JOB_FILE } from '../functions/stores/layout.ts';
import { onExecutions } from './access.ts';
import { defineCleanUp } from './clean-up-machine.ts';
import type { Functions } from './functions.ts';
import { defineRun } from './run-machine.ts';

export interface Workflows {
  readonly run: StateMachine;
  readonly cleanUp: StateMachine;
  /** Events that could not start their state machine. */
  readonly deadLetters: Queue;
}

export interface WorkflowSettings {
  readonly functions: Functions;
  readonly uploads: IBucket;
  readonly gracePeriod: Duration;
  readonly inboxDelay: Duration;
  readonly schedules: Readonly<Record<string, Schedule>>;
}

function createMachine(
  scope: Construct,
  id: string,
  define: (scope: Construct) => IChainable,
  timeout: Duration,
): StateMachine {
  const group = new Construct(scope, id);
  const definitionBody = DefinitionBody.fromChainable(define(new Construct(group, 'States')));
  const machine = new StateMachine(group, 'Machine', { definitionBody, timeout });
  Validations.of(group).acknowledge(
    { id: 'AwsSolutions-SF1', reason: 'A standard workflow keeps its whole history for 90 days without a log group.' },
    {
      id: 'AwsSolutions-SF2',
      reason: 'run.json has the time of each step, and traces would add a charge to each call.',
    },
    {
      id: 'AwsSolutions-IAM5',
      reason: "The wildcards are for the functions' versions and the machine's own child executions.",
    },
  );
  return machine;
}

/** The two state machines, and the rules that start them. */
export function createWorkflows(scope: Construct, settings: WorkflowSettings): Workflows {
  const { functions, uploads, gracePeriod, inboxDelay, schedules } = settings;
  const run = createMachine(scope, 'Run', (states) => defineRun(states, functions, inboxDelay), Duration.days(1));
  const cleanUp = createMachine(
    scope,
    'CleanUp',
    (states) => defineCleanUp(states, functions.clean, gracePeriod),
    Duration.days(4),
  );
  const deadLetters = new Queue(scope, 'DeadLetters', {
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
    retentionPeriod: Duration.days(14),
  });
  Validations.of(deadLetters).acknowledge({ id: 'AwsSolutions-SQS3', reason: 'This is the dead-letter queue.' });

  const addRule = (id: string, when: RuleProps, machine: StateMachine, input?: RuleTargetInput): Rule =>
    new Rule(scope, id, { ...when, targets: [new SfnStateMachine(machine, { input, deadLetterQueue: deadLetters })] });

  const key = Match.anyOf(Match.suffix(`/${JOB_FILE}`), Match.wildcard(`*/${INBOX}*`));
  const uploaded = { bucket: { name: [uploads.bucketName] }, object: { key } };
  addRule('OnUpload', { eventPattern: { source: ['aws.s3'], detailType: ['Object Created'], detail: uploaded } }, run);

  for (const [dataset, schedule] of Object.entries(schedules)) {
    const input = RuleTargetInput.fromObject({ dataset: checkDatasetName(dataset), time: EventField.time });
    addRule(`Schedule-${dataset}`, { schedule }, run, input);
  }

  const ended = { stateMachineArn: [run.stateMachineArn], status: ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'ABORTED'] };
  const detailType = ['Step Functions Execution Status Change'];
  addRule('OnRunEnd', { eventPattern: { source: ['aws.states'], detailType, detail: ended } }, cleanUp);
  addRule('Sweep', { schedule: Schedule.rate(Duration.hours(1)) }, cleanUp);
  functions.clean.addToRolePolicy(onExecutions(run, 'DescribeExecution'));
  return { run, cleanUp, deadLetters };
}
