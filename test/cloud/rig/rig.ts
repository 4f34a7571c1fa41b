import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HeadObjectCommand } from '@aws-sdk/client-s3';
import { type Cloud, connect } from '../../../functions/aws/connect.ts';
import type { WhereaboutsProps } from '../../../infra/index.ts';
import type { Call } from './calls.ts';
import { type Backend, openEndpoint, type RequestFault } from './endpoint.ts';
import { endingEvent, eventTime, inputFor, matches, uploadEvent } from './events.ts';
import { type Execution, startExecution } from './executions.ts';
import { type GATEWAYS, openHttpApi } from './http-api.ts';
import { createLambda, functionError, type Invocation } from './lambda.ts';
import { offlineEnvironment } from './offline.ts';
import { clientsOf, startServices } from './services.ts';
import { API_URL, type Json, type Resource, synthesise } from './template.ts';
import { createThroughput } from './throughput.ts';

export type InvokeFault = 'throttle' | 'twice';

/** Each may also delay what it is asked about, by answering late. */
export interface Faults {
  readonly gateway?: keyof typeof GATEWAYS;
  /** Whether EventBridge never gets this event. */
  isLost?(event: Json): boolean;
  onInvoke?(name: string, event: Json): InvokeFault | undefined | Promise<InvokeFault | undefined>;
  onRequest?(call: Call, invocation: Invocation): RequestFault | undefined | Promise<RequestFault | undefined>;
}

export interface RigOptions {
  readonly props?: WhereaboutsProps;
  readonly inboxDelayMs?: number;
  readonly gracePeriodMs?: number;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** The synthesised stack, running on this machine: its rules, state machines and bundles over MinIO and dynalite. */
export async function startRig({ props, inboxDelayMs = 0, gracePeriodMs = 0 }: RigOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'whereabouts-rig-'));
  const template = synthesise(join(folder, 'cdk.out'), props);
  const services: Backend = {
    ...(await startServices(folder, template)),
    throughput: createThroughput(),
    stepFunctions,
  };
  const byArn = (type: string) => new Map(template.resources(type).map((resource) => [resource.arn, resource]));
  const [functions, machines] = [byArn('AWS::Lambda::Function'), byArn('AWS::StepFunctions::StateMachine')];
  const rules = template.resources('AWS::Events::Rule');
  const waitsMs = {
    'Wait for more files': inboxDelayMs,
    'Grace period': gracePeriodMs,
    'Sweep: Grace period': gracePeriodMs,
  };

  const invocations: Invocation[] = [];
  const operatorCalls: Call[] = [];
  const executions: Execution[] = [];
  const outcomes = new Map<string, Json>();
  const events: Json[] = [];
  const pending = new Set<Promise<unknown>>();
  let faults: Faults = {};
  const track = <T>(work: Promise<T>): Promise<T> => {
    const done = work.finally(() => pending.delete(done));
    pending.add(done);
    return done;
  };

  const lambda = createLambda({
    services,
    runtime: [...functions.values()][0].properties.Runtime,
    folder,
    log: invocations,
    onRequest: (call, from) => faults.onRequest?.(call, from),
  });
  async function invoke(arn: string, event: Json): Promise<Json> {
    const resource = functions.get(arn) as Resource;
    const fault = await faults.onInvoke?.(resource.path.split('/')[0], event);
    if (fault === 'throttle')
      throw functionError({ errorType: 'Lambda.TooManyRequestsException', errorMessage: 'Rate Exceeded.' });
    const calls = Array.from({ length: fault === 'twice' ? 2 : 1 }, () => lambda.invoke(resource, event));
    await track(Promise.allSettled(calls));
    return calls[0];
  }

  function follow(execution: Execution): Execution {
    executions.push(execution);
    const ending = execution.outcome.then((outcome) => {
      outcomes.set(execution.arn, outcome);
      emit(endingEvent(execution.arn, execution.machine.arn, outcome));
    });
    outcomes.set(execution.arn, { status: 'RUNNING' });
    track(ending);
    return execution;
  }
  async function stepFunctions(action: string, { stateMachineArn, executionArn, name, input }: Json): Promise<Json> {
    if (action === 'states:DescribeExecution') return outcomes.get(executionArn) ?? { __type: 'ExecutionDoesNotExist' };
    const machine = machines.get(stateMachineArn) as Resource;
    return { executionArn: follow(startExecution(machine, JSON.parse(input), invoke, waitsMs, { name })).arn };
  }
  function fire(rule: Resource, event: Json): Execution {
    const machine = machines.get(rule.properties.Targets[0].Arn) as Resource;
    return follow(startExecution(machine, inputFor(rule, event), invoke, waitsMs));
  }
  function emit(event: Json): void {
    events.push(event);
    if (faults.isLost?.(event)) return;
    for (const rule of rules)
      if (rule.properties.EventPattern && matches(rule.properties.EventPattern, event)) fire(rule, event);
  }

  const admin = await openEndpoint(services, { before: () => undefined });
  const direct = clientsOf(admin.url).s3;
  const operator = await openEndpoint(services, {
    before: (call) => void operatorCalls.push(call),
    after: ({ action, resource }, { headers }) => {
      const VersionId = headers['x-amz-version-id'] as string | undefined;
      if (action !== 's3:PutObject' || VersionId === undefined) return;
      const [, Bucket, Key] = /:::([^/]+)\/(.*)/s.exec(resource) ?? [];
      const stored = direct.send(new HeadObjectCommand({ Bucket, Key, VersionId }));
      track(stored.then(({ ContentLength = 0 }) => emit(uploadEvent(Bucket, Key, ContentLength, VersionId))));
    },
  });
  const api = await openHttpApi(template, {
    invoke,
    gateway: () => faults.gateway ?? 'lossy',
    onCall: (call) => operatorCalls.push(call),
  });

  const stackFile = join(folder, 'whereabouts-stack.json');
  writeFileSync(stackFile, JSON.stringify({ Whereabouts: template.outputs }).replaceAll(API_URL, api.url));
  const environment = { ...offlineEnvironment(operator.url), WHEREABOUTS_STACK: stackFile };
  Object.assign(process.env, environment);
  const cloud: Cloud = connect(
    JSON.parse(Object.entries(template.outputs).find(([name]) => name.includes('Deployment'))?.[1] as string),
  );

  return {
    folder,
    template,
    /** What the `cloud` commands, or any AWS tool, need to reach the rig. */
    environment,
    cloud,
    apiUrl: api.url,
    /** Reaches both services, raises no event, and is held to no policy. */
    adminUrl: admin.url,
    invocations,
    operatorCalls,
    executions,
    events,
    emit,
    batchWrites: services.throughput.totals,
    redrive: (execution: Execution) => follow(execution.redrive()),
    stopFunctions: lambda.stop,
    setFaults: (next: Faults) => {
      faults = next;
    },
    /** Fires every schedule, as if at this time. */
    tick: (time = eventTime()) =>
      rules.filter((rule) => rule.properties.ScheduleExpression).map((rule) => fire(rule, { time })),
    /** Waits until every execution, clean-ups included, has ended. */
    settled: async () => {
      while (pending.size > 0) await Promise.all(pending);
    },
    close: async () => {
      rules.length = 0;
      for (const execution of executions) execution.abort();
      lambda.stop();
      for (const listener of [api, operator, admin]) listener.close();
      await services.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
