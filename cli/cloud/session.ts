import { type Cloud, connect } from '../../functions/aws/connect.ts';
import type { StackOutputs } from '../../functions/deployment.ts';
import { checkDatasetName } from '../../functions/stores/layout.ts';
import { UserError } from '../../shared/errors.ts';
import { readDeployment, type StackFlags } from './stack.ts';

/** The stack as the commands know it. */
export type Stack = Cloud & StackOutputs;

/** A refusal by AWS, missing credentials or a dead network is one line, not a trace. */
export function explainAwsError(cause: unknown): unknown {
  const { name, message, code } = cause as NodeJS.ErrnoException;
  if (name === 'CredentialsProviderError') {
    return new UserError('Found no AWS credentials: set AWS_PROFILE, or sign in with the AWS command line.', { cause });
  }
  if (!('$metadata' in (cause as object))) return cause;
  return new UserError(`A request to AWS failed (${code ?? name}): ${message}`, { cause });
}

export async function withStack(flags: StackFlags, work: (cloud: Stack) => Promise<void>): Promise<void> {
  // The SDK warns at length of the Node versions that its later releases will need.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const cloud = connect(readDeployment(flags));
  try {
    await work(cloud);
  } catch (error) {
    throw explainAwsError(error);
  } finally {
    cloud.s3.destroy();
    cloud.dynamo.destroy();
  }
}

/** Works on one dataset of the stack. */
export function withCloud(dataset: string, flags: StackFlags, work: (cloud: Stack) => Promise<void>): Promise<void> {
  checkDatasetName(dataset);
  return withStack(flags, work);
}
