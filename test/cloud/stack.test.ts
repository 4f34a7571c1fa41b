import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import validateDefinition from 'asl-validator';
import { App, CloudFormationValidatePlugin, Duration, Stack } from 'aws-cdk-lib';
import { Schedule } from 'aws-cdk-lib/aws-events';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BEFORE_FIRST_STAGE, nextTurn } from '../../functions/run/cursor.ts';
import { END, fanOutState } from '../../functions/run/state.ts';
import { Whereabouts } from '../../infra/index.ts';
import { MAX_CONCURRENCY } from '../../infra/settings.ts';
import { STAGES, STEPS } from '../../shared/pipeline/stages.ts';
import { MAX_HISTORY_EVENTS, MAX_STATE_BYTES, startExecution, statesOf } from './rig/executions.ts';
import { listen } from './rig/listen.ts';
import { offlineEnvironment } from './rig/offline.ts';
import { isAllowed, OPERATOR } from './rig/permissions.ts';
import { createApp, readTemplate, type Template } from './rig/template.ts';

const folder = mkdtempSync(join(tmpdir(), 'whereabouts-stack-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let template: Template;
let app: App;
let findings: unknown;
const nag = (app: App) => new AwsSolutionsChecks(app).validateScope(app).violations;
beforeAll(() => {
  app = createApp(folder, {
    schedules: { study: Schedule.expression('rate(7 days)') },
    alarmEmail: 'alarms@example.org',
  });
  app.synth();
  findings = nag(app);
  template = readTemplate(folder, 'Whereabouts');
});

const resource = (type, path) => template.resources(type).find((found) => found.path.startsWith(path));
const lambda = (name) => resource('AWS::Lambda::Function', name);
const runMachine = () => resource('AWS::StepFunctions::StateMachine', 'Run');
const definitionOf = (machine) => JSON.parse(machine.properties.DefinitionString);

test('cdk-nag finds nothing that is not acknowledged with a reason, though it would find a careless bucket', () => {
  expect(findings).toEqual([]);
  const careless = new App({ outdir: join(folder, 'careless') });
  new Bucket(new Stack(careless, 'Careless'), 'Bucket');
  expect(nag(careless)).not.toEqual([]);
});

test("the CDK's template validator finds nothing, though it would find a function with too much memory", () => {
  const validator = new CloudFormationValidatePlugin();
  const violationsIn = (templatePath) =>
    validator
      .validate({
        appConstruct: app,
        templatePaths: [templatePath],
        stackTemplates: [{ stackConstructPath: 'Whereabouts', templatePath }],
      })
      .violations.map(({ ruleName, description }) => `${ruleName}: ${description}`);
  const [sound, broken] = ['Whereabouts.template.json', 'broken.json'].map((name) => join(folder, name));
  expect(violationsIn(sound)).toEqual([]);
  writeFileSync(broken, readFileSync(sound, 'utf8').replace('"MemorySize": 3008', '"MemorySize": 99999'));
  expect(violationsIn(broken).join()).toMatch(/99999/);
});

test('both state machines are valid, and their roles allow the calls in them', async () => {
  for (const machine of template.resources('AWS::StepFunctions::StateMachine')) {
    const definition = definitionOf(machine);
    expect(validateDefinition(definition).errorsText()).toBe('');
    const called = new Set(statesOf(definition).flatMap(([, state]) => state.Resource ?? []));
    const calls = [...called].map((arn) => ({ action: 'lambda:InvokeFunction', resource: arn }));
    if (machine.id === runMachine().id) calls.push({ action: 'states:StartExecution', resource: machine.arn });
    for (const call of calls)
      expect(await isAllowed(template, machine.properties.RoleArn, call), call.resource).toBe(true);
  }
});

test("every step of the list is a Distributed Map on its host's function, retried with jitter", () => {
  const { States } = definitionOf(runMachine());
  for (const { name, host } of STEPS) {
    const { ProcessorConfig, StartAt, States: lane } = States[name].ItemProcessor;
    expect(ProcessorConfig.Mode).toBe('DISTRIBUTED');
    expect(lane[StartAt].Resource).toBe(lambda(host[0].toUpperCase() + host.slice(1)).arn);
    expect(lane[StartAt].Retry.map((retry) => retry.JitterStrategy ?? retry.MaxAttempts)).toEqual([0, 'FULL', 'FULL']);
  }
});

test('the largest plan keeps within the limits on payloads and history', async () => {
  // Every step of every method, each with 100,000 parts, and each loop at the 50 rounds that a job may ask for.
  const atMost = (step) => ({ ...step, parts: () => 100_000 });
  const stages = STAGES.map((stage) =>
    'steps' in stage ? { ...stage, steps: stage.steps.map(atMost), rounds: () => 50 } : atMost(stage),
  );
  const ref = { dataset: 'd'.repeat(40), run: 'f'.repeat(16) };
  let [turns, shifts] = [0, 0];
  const invoke = async (_, { action, state, fanOut, part }) => {
    if (action === undefined) {
      // Every lane needs a second shift.
      shifts++;
      return { fanOut, part: part < fanOut.laneCount ? part + fanOut.laneCount : fanOut.parts };
    }
    const turn = await nextTurn(stages, state?.cursor ?? BEFORE_FIRST_STAGE, () => undefined);
    if (turn === undefined) return { step: END };
    // A Map's children have histories of their own, so one step at full width shows the largest payload.
    const width = turns++ === 0 ? MAX_CONCURRENCY : 1;
    return fanOutState({ ...ref, step: turn.step.name, round: turn.round, parts: turn.parts }, turn.cursor, width);
  };
  const outcome = await startExecution(runMachine(), {}, invoke, {}).outcome;
  expect(outcome.status).toBe('SUCCEEDED');
  expect(turns).toBe(STAGES.reduce((sum, stage) => sum + ('steps' in stage ? 50 * stage.steps.length : 1), 0));
  expect(shifts).toBe(2 * (MAX_CONCURRENCY + turns - 1));
  expect(outcome.historyEvents).toBeLessThan(MAX_HISTORY_EVENTS / 2);
  expect(outcome.largestStateBytes).toBeLessThan(MAX_STATE_BYTES / 2);
  expect(runMachine().properties.DefinitionString.length).toBeLessThan(2 ** 20 / 2);
  expect(statSync(join(folder, 'Whereabouts.template.json')).size).toBeLessThan(2 ** 20 / 2);
});

test('a role is denied what is not its business', async () => {
  const may = (name, action, target, overTls?) =>
    isAllowed(template, lambda(name).properties.Role, { action, resource: target }, overTls);
  const object = (bucket) => `${resource('AWS::S3::Bucket', bucket).arn}/study/run/key`;
  const table = (name) => resource('AWS::DynamoDB::Table', name).arn;
  expect(await may('Api', 's3:GetObject', object('Results'))).toBe(true);
  expect(await may('Api', 's3:GetObject', object('Results'), false)).toBe(false);
  expect(await may('Api', 's3:GetObject', object('Work'))).toBe(false);
  expect(await may('Api', 's3:GetObjectVersion', object('Uploads'))).toBe(false);
  expect(await may('Api', 'dynamodb:UpdateItem', table('Runs'))).toBe(false);
  expect(await may('Parse', 's3:PutObject', object('Uploads'))).toBe(false);
  expect(await may('Compute', 'dynamodb:BatchWriteItem', table('Pages'))).toBe(false);
  expect(await may('Clean', 's3:DeleteObject', object('Results'))).toBe(false);
});

test('the operator may read the logs, executions and queue that messages name, but no working object', async () => {
  const may = (action, target) => isAllowed(template, OPERATOR, { action, resource: target });
  const output = (name) => Object.entries(template.outputs).find(([key]) => key.includes(name))[1];
  const logs = template.resources('AWS::Logs::LogGroup').find(({ id }) => id === output('FunctionLogGroup'));
  expect(await may('logs:GetLogEvents', logs.arn.replace(/\*$/, 'log-stream:any'))).toBe(true);
  expect(await may('logs:FilterLogEvents', logs.arn)).toBe(true);
  const queue = template.resources('AWS::SQS::Queue').find(({ id }) => id === output('DeadLetterQueueUrl'));
  expect(await may('sqs:ReceiveMessage', queue.arn)).toBe(true);
  expect(await may('states:StopExecution', `${runMachine().arn.replace('stateMachine', 'execution')}:any`)).toBe(true);
  expect(await may('s3:GetObject', `${resource('AWS::S3::Bucket', 'Work').arn}/study/run/key`)).toBe(false);
});

test('data is private, encrypted and kept when the stack is deleted but not when its first deploy fails, and logs expire', () => {
  const buckets = template.resources('AWS::S3::Bucket');
  for (const { properties } of buckets) {
    expect(Object.values(properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(properties.BucketEncryption).toBeDefined();
  }
  const stores = [...buckets, ...template.resources('AWS::DynamoDB::Table')];
  expect(stores.map((store) => store.deletionPolicy)).toEqual(Array(7).fill('RetainExceptOnCreate'));
  for (const logs of template.resources('AWS::Logs::LogGroup'))
    expect(logs.deletionPolicy).toBe('RetainExceptOnCreate');
  expect(template.resources('AWS::Logs::LogGroup').map(({ properties }) => properties.RetentionInDays)).toEqual([
    30, 30,
  ]);
  for (const { properties } of template.resources('AWS::Lambda::Function'))
    expect(properties.LoggingConfig.LogGroup).toBeDefined();
});

test('the API is signed and throttled, a failed run raises an alarm, and every rule has a dead-letter queue', () => {
  const each = (type, pick) => template.resources(type).map(({ properties }) => pick(properties));
  expect(each('AWS::ApiGatewayV2::Route', (route) => route.AuthorizationType)).toEqual(Array(3).fill('AWS_IAM'));
  expect(each('AWS::ApiGatewayV2::Stage', (stage) => stage.DefaultRouteSettings.ThrottlingRateLimit)).toEqual([50]);
  expect(each('AWS::DynamoDB::Table', (table) => table.BillingMode)).toEqual(Array(3).fill('PAY_PER_REQUEST'));
  expect(resource('AWS::CloudWatch::Alarm', 'RunFailed').properties).toMatchObject({
    MetricName: 'ExecutionsFailed',
    Dimensions: [{ Value: runMachine().arn }],
  });
  const [queue] = template.resources('AWS::SQS::Queue');
  expect(each('AWS::Events::Rule', (rule) => rule.Targets[0].DeadLetterConfig.Arn)).toEqual(Array(4).fill(queue.arn));
});

test("only the function that needs DuckDB carries it, within Lambda's 250 MB", () => {
  const functions = template.resources('AWS::Lambda::Function');
  const carrying = (name) =>
    functions.filter(({ assetFolder }) => existsSync(join(assetFolder, 'node_modules', name))).map(({ path }) => path);
  expect(carrying('@duckdb/node-bindings-linux-x64/duckdb.node')).toEqual(['Parse/Function']);
  const { assetFolder } = lambda('Parse');
  const bytes = readdirSync(assetFolder, { recursive: true }).reduce(
    (sum, name) => sum + statSync(join(assetFolder, name)).size,
    0,
  );
  expect(bytes).toBeLessThan(250e6);
});

test('a setting out of range is refused', () => {
  const create = (props) => () =>
    new Whereabouts(new Stack(new App({ outdir: join(folder, 'refused') })), 'System', props);
  expect(create({ memoryMb: 20_000 })).toThrow('memoryMb: expected a whole number from 1024 to 10240, got 20000.');
  expect(create({ gracePeriod: Duration.minutes(1) })).toThrow(/gracePeriod/);
});

test('`cdk synth` builds the app of cdk.json, with settings from its context, and files that Lambda can read', async () => {
  // The CDK command asks AWS who its user is, and goes on when it is refused.
  const noAws = await listen(createServer((_, response) => response.writeHead(403).end()));
  const env = { ...process.env, ...offlineEnvironment(noAws.url), CDK_HOME: folder };
  const output = join(folder, 'cli');
  const flags = [
    '--quiet',
    '--no-notices',
    '--no-lookups',
    '--output',
    output,
    '-c',
    'memoryMb=10240',
    '-c',
    'schedules={"a":"rate(1 day)"}',
  ];
  const synth = [process.execPath, 'node_modules/aws-cdk/bin/cdk', 'synth', ...flags];
  await promisify(execFile)('sh', ['-c', 'umask 027 && exec "$@"', 'sh', ...synth], { env }).finally(noAws.close);
  const bundled = readdirSync(output, { recursive: true }).filter((name) => /^asset\.\w+\//.test(name));
  expect(bundled.length).toBeGreaterThan(10);
  expect(bundled.filter((name) => (statSync(join(output, name)).mode & 0o004) === 0)).toEqual([]);
  const text = readFileSync(join(output, 'Whereabouts.template.json'), 'utf8');
  expect(text).toMatch(/"MemorySize": 10240/);
  expect(text).toMatch(/"ScheduleExpression": "rate\(1 day\)"/);
});
