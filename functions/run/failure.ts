import type { Cloud } from '../aws/connect.ts';
import { FUNCTION_SECONDS } from '../deployment.ts';
import { endRun } from '../stores/runs.ts';
import type { Caught, FanOut } from './state.ts';

const MAX_MESSAGE_LENGTH = 600;

function messageIn(cause: string): string {
  try {
    return JSON.parse(cause).errorMessage ?? cause;
  } catch {
    return cause;
  }
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [
    /OutOfMemory|out of memory|allocation failed|signal: (killed|aborted)/i,
    "a function was killed, most likely for want of memory: raise the job's shards or the stack's memoryMb",
  ],
  [
    /Timedout|timed out|States\.Timeout/i,
    `a part took over ${FUNCTION_SECONDS} s: raise the job's shards, or upload large compressed files in several parts`,
  ],
  [
    /TooManyRequests/,
    "Lambda kept refusing calls: lower the stack's maxConcurrency, or ask AWS for a higher concurrency quota",
  ],
  [
    /NoSuchKey|NoSuchVersion/,
    'a file that it needs has been deleted, or the stack is so new that S3 did not find it: submit the job again',
  ],
  [/ENOSPC/, "a function's temporary disk is full: upload large Parquet files in several parts"],
];

/** A user's mistake is told as it is. Any other failure says where it happened and what to do. */
export function describeFailure({ Error: error, Cause: cause }: Caught, where: string): string {
  const message = messageIn(cause ?? '').slice(0, MAX_MESSAGE_LENGTH);
  if (error === 'UserError') return message;
  const detail = [error, message].filter(Boolean).join(': ');
  const [
    ,
    advice = `${detail}. Submit the job again; the log group in the stack's output FunctionLogGroup has the details`,
  ] = ADVICE.find(([pattern]) => pattern.test(detail)) ?? [];
  return `The run failed ${where}: ${advice}.`;
}

/** A Distributed Map tells its parent only that something failed, so each lane records its own failure. */
export function recordFailure(cloud: Cloud, fanOut: FanOut, caught: Caught): Promise<void> {
  const where = `at step "${fanOut.step}"${fanOut.round > 0 ? `, round ${fanOut.round}` : ''}`;
  return endRun(cloud, fanOut, { stage: 'failed', message: describeFailure(caught, where) });
}
