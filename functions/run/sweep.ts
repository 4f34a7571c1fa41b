import { DescribeExecutionCommand, SFNClient } from '@aws-sdk/client-sfn';
import { type Cloud, clientSettings, unless } from '../aws/connect.ts';
import { unattendedExecutions } from '../stores/runs.ts';
import type { Ending } from './clean-up.ts';

export interface SweepEvent {
  readonly action: 'sweep';
  readonly graceSeconds: number;
}

/** As many as an inline Map follows at once. The next sweep finds the rest. */
const MOST_ENDINGS = 40;
const LONGEST_CAUSE = 2000;

/** The endings whose clean-up failed, or never began: Step Functions does not promise to send their events. */
export async function findUncleanedEndings(
  cloud: Cloud,
  { graceSeconds }: SweepEvent,
): Promise<{ readonly detail: Ending }[]> {
  const states = new SFNClient(clientSettings(cloud));
  const endings: { detail: Ending }[] = [];
  for await (const executionArn of unattendedExecutions(cloud, new Date(Date.now() - 1000 * graceSeconds))) {
    // An execution is forgotten 90 days after its end.
    const found = await unless(['ExecutionDoesNotExist'], states.send(new DescribeExecutionCommand({ executionArn })));
    const { status = 'UNKNOWN', error, cause } = found ?? {};
    if (status === 'RUNNING') continue;
    endings.push({ detail: { executionArn, status, error, cause: cause?.slice(0, LONGEST_CAUSE) } });
    if (endings.length === MOST_ENDINGS) break;
  }
  return endings;
}
