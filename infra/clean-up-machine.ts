import type { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import {
  Choice,
  Condition,
  type IChainable,
  JsonPath,
  Map as MapState,
  Succeed,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { CleanUpEvent } from '../functions/run/clean-up.ts';
import type { SweepEvent } from '../functions/run/sweep.ts';
import { call } from './call.ts';

/** From an execution's ending, in `$.detail`, until nothing is left of its run but the results. */
function afterEnding(scope: Construct, prefix: string, cleaner: IFunction, gracePeriod: Duration): IChainable {
  const task = (name: string, action: CleanUpEvent['action']): ReturnType<typeof call> =>
    call(scope, prefix + name, cleaner, {
      payload: { action, detail: JsonPath.objectAt('$.detail') },
      resultPath: '$.more',
    });
  const clean = task('Clean', 'clean');
  clean.next(
    new Choice(scope, `${prefix}More to clean?`)
      .when(Condition.booleanEquals('$.more', true), clean)
      .otherwise(new Succeed(scope, `${prefix}Cleaned`)),
  );
  const grace = new Wait(scope, `${prefix}Grace period`, { time: WaitTime.duration(gracePeriod) });
  return task('Settle', 'settle').next(grace).next(clean);
}

/**
 * Follows the end of every run. It is a machine of its own so that it also follows runs that were stopped by hand.
 * Started with no ending, it looks for those whose event was lost or whose clean-up failed.
 */
export function defineCleanUp(scope: Construct, cleaner: IFunction, gracePeriod: Duration): IChainable {
  const payload = { action: 'sweep', graceSeconds: gracePeriod.toSeconds() } satisfies SweepEvent;
  const sweep = call(scope, 'Sweep', cleaner, { payload });
  const each = new MapState(scope, 'Each ending', { resultPath: JsonPath.DISCARD });
  each.itemProcessor(afterEnding(scope, 'Sweep: ', cleaner, gracePeriod));
  return new Choice(scope, 'Has a run ended?')
    .when(Condition.isPresent('$.detail.executionArn'), afterEnding(scope, '', cleaner, gracePeriod))
    .otherwise(sweep.next(each));
}
