import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Errors, JitterType, TaskInput, Timeout } from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import { FUNCTION_SECONDS, THROTTLING_ERRORS } from '../functions/deployment.ts';

/** Lambda never began the call. CDK's default list lacks the first, which is the common one. */
const NOT_STARTED = [
  'Lambda.TooManyRequestsException',
  'Lambda.ServiceException',
  'Lambda.AWSLambdaException',
  'Lambda.SdkClientException',
  'Lambda.ClientExecutionTimeoutException',
];

const BACKOFF = { interval: Duration.seconds(2), maxDelay: Duration.minutes(2), jitterStrategy: JitterType.FULL };

/** A state that calls a function. A user's mistake is never retried, throttling for many minutes, the rest thrice. */
export function call(
  scope: Construct,
  stateName: string,
  lambdaFunction: IFunction,
  { payload, resultPath }: { readonly payload?: Record<string, unknown>; readonly resultPath?: string } = {},
): LambdaInvoke {
  const task = new LambdaInvoke(scope, stateName, {
    lambdaFunction,
    payload: payload && TaskInput.fromObject(payload),
    resultPath,
    payloadResponseOnly: true,
    retryOnServiceExceptions: false,
    taskTimeout: Timeout.duration(Duration.seconds(FUNCTION_SECONDS + 60)),
  });
  task.addRetry({ errors: ['UserError'], maxAttempts: 0 });
  task.addRetry({ errors: [...NOT_STARTED, ...THROTTLING_ERRORS], maxAttempts: 30, ...BACKOFF });
  task.addRetry({ errors: [Errors.ALL], maxAttempts: 3, ...BACKOFF });
  return task;
}
