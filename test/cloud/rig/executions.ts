import { randomUUID } from 'node:crypto';
import { StateMachine } from 'aws-local-stepfunctions';
import type { Json, Resource } from './template.ts';

// The interpreter needs this, which Node has from version 22.
(Promise as Json).withResolvers ??= () => {
  const resolvers: Json = {};
  resolvers.promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return resolvers;
};

export const MAX_STATE_BYTES = 256 * 1024;
export const MAX_HISTORY_EVENTS = 25_000;

/** Entered and exited; for a call also scheduled, started and ended; for a Map also its and its run's start and end. */
const HISTORY_EVENTS: Json = { Task: 5, Map: 6 };

export interface Outcome {
  readonly status: 'SUCCEEDED' | 'FAILED' | 'ABORTED';
  readonly error?: string;
  readonly cause?: string;
  /** States entered and retried, and child executions started. */
  readonly transitions: number;
  /** Of the execution itself: a Distributed Map's children each have their own history. */
  readonly historyEvents: number;
  readonly largestStateBytes: number;
}

export interface Execution {
  readonly arn: string;
  readonly machine: Resource;
  readonly outcome: Promise<Outcome>;
  abort(): void;
  /** Goes on from the state that did not succeed, under the same name. A Map is done again whole. */
  redrive(): Execution;
}

export function statesOf(definition: Json): [string, Json][] {
  return Object.entries<Json>(definition.States).flatMap(([name, state]): [string, Json][] => [
    [name, state],
    ...(state.ItemProcessor ? statesOf(state.ItemProcessor) : []),
  ]);
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value ?? null));

async function observe(
  run: ReturnType<StateMachine['run']>,
  ownStates: Json,
  onEnter: (name: string, input: Json) => void,
): Promise<Outcome> {
  const ending = run.result.then(
    () => ({ status: 'SUCCEEDED' as const }),
    ({ cause }) =>
      cause ? { status: 'FAILED' as const, error: cause.name, cause: cause.message } : { status: 'ABORTED' as const },
  );
  let [transitions, historyEvents, largestStateBytes, mapResultBytes] = [0, 2, 0, 0];
  for await (const event of run.eventLogs) {
    if (event.type === 'MapIterationStarted') transitions++;
    if (!('state' in event)) continue;
    const { name, type, input, output } = event.state;
    if (event.type === 'StateEntered' || event.type === 'StateRetried') {
      transitions++;
      if (name in ownStates) historyEvents += HISTORY_EVENTS[type] ?? 2;
    }
    if (event.type === 'StateEntered' && name in ownStates) onEnter(name, input);
    // A Map's result, the list of its children's, meets the limit even though it is then thrown away.
    if (name in ownStates) mapResultBytes = 0;
    else if (type === 'Succeed' && event.type === 'StateExited') mapResultBytes += bytesOf(output) + 1;
    largestStateBytes = Math.max(largestStateBytes, bytesOf(input), bytesOf(output), mapResultBytes);
  }
  if (largestStateBytes > MAX_STATE_BYTES) throw new Error(`A state of ${largestStateBytes} bytes is over the limit.`);
  if (historyEvents > MAX_HISTORY_EVENTS) throw new Error(`A history of ${historyEvents} events is over the limit.`);
  return { ...(await ending), transitions, historyEvents, largestStateBytes };
}

const RETRY_WAIT_MS = 10;

/** Runs a state machine of the template, with its waits cut short. */
export function startExecution(
  machine: Resource,
  input: Json,
  invoke: (functionArn: string, event: Json) => Promise<Json>,
  waitsMs: Record<string, number>,
  { name = randomUUID(), StartAt }: { name?: string; StartAt?: string } = {},
): Execution {
  const definition = JSON.parse(machine.properties.DefinitionString);
  definition.StartAt = StartAt ?? definition.StartAt;
  const tasks = statesOf(definition).filter(([, state]) => state.Type === 'Task');
  const overrides = {
    taskResourceLocalHandlers: Object.fromEntries(
      tasks.map(([name, { Resource }]) => [name, (event: Json) => invoke(Resource, event)]),
    ),
    retryIntervalOverrides: Object.fromEntries(tasks.map(([name]) => [name, RETRY_WAIT_MS])),
    waitTimeOverrides: waitsMs,
  };
  const arn = `${machine.arn.replace(':stateMachine:', ':execution:')}:${name}`;
  // Validation takes seconds, so the stack's test does it once.
  const interpreter = new StateMachine(definition, { validationOptions: { noValidate: true } });
  const run = interpreter.run(input, { overrides, context: { Execution: { Id: arn } } });
  let last = { state: definition.StartAt, input };
  const outcome = observe(run, definition.States, (state, input) => {
    last = { state, input };
  });
  const redrive = () => startExecution(machine, last.input, invoke, waitsMs, { name, StartAt: last.state });
  return { arn, machine, abort: run.abort, redrive, outcome };
}
