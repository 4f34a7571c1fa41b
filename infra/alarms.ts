import { Stack } from 'aws-cdk-lib';
import { Alarm, type IMetric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import type { Workflows } from './workflows.ts';

/** The topic that every alarm goes to. */
export function createAlarms(scope: Construct, { run, cleanUp, deadLetters }: Workflows, email?: string): Topic {
  const topic = new Topic(scope, 'Alarms', { enforceSSL: true });
  // The TLS rule replaces the topic's default policy, which is what lets alarms publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  if (email !== undefined) topic.addSubscription(new EmailSubscription(email));

  const watch = (id: string, metric: IMetric, alarmDescription: string): void => {
    const onAny = { threshold: 1, evaluationPeriods: 1, treatMissingData: TreatMissingData.NOT_BREACHING };
    new Alarm(scope, id, { metric, alarmDescription, ...onAny }).addAlarmAction(new SnsAction(topic));
  };
  watch('RunFailed', run.metricFailed(), 'A run failed: `whereabouts cloud status DATASET` says why.');
  watch('RunTimedOut', run.metricTimedOut(), 'A run took more than a day.');
  watch(
    'CleanUpFailed',
    cleanUp.metricFailed(),
    "A run's working objects or replaced pages were not deleted. A later sweep tries again.",
  );
  watch(
    'EventLost',
    deadLetters.metricApproximateNumberOfMessagesVisible(),
    'An event could not start its state machine.',
  );
  return topic;
}
