import { Duration, RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import {
  BlockPublicAccess,
  Bucket,
  BucketEncryption,
  type BucketProps,
  type CfnBucket,
  type LifecycleRule,
} from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { EXECUTION_INDEX } from '../functions/stores/runs.ts';

export interface Storage {
  readonly uploads: Bucket;
  readonly work: Bucket;
  readonly results: Bucket;
  readonly runs: Table;
  readonly pages: Table;
  readonly tombstones: Table;
}

/** Plain `RETAIN` would also keep the empty resources of a first deploy that rolls back. */
export const KEPT = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;

function privateBucket(scope: Construct, id: string, lifecycle: LifecycleRule, props: BucketProps = {}): Bucket {
  return new Bucket(scope, id, {
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    encryption: BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    removalPolicy: KEPT,
    lifecycleRules: [{ abortIncompleteMultipartUploadAfter: Duration.days(1), ...lifecycle }],
    ...props,
  });
}

function table(scope: Construct, id: string, [partition, sort]: readonly string[], isBackedUp: boolean): Table {
  return new Table(scope, id, {
    partitionKey: { name: partition, type: AttributeType.STRING },
    sortKey: sort === undefined ? undefined : { name: sort, type: AttributeType.STRING },
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: isBackedUp },
    removalPolicy: KEPT,
  });
}

/** Three buckets, so that a run's own objects can start no run, and the API's role can reach no exact home. */
export function createStorage(scope: Construct): Storage {
  const accessLogs = privateBucket(scope, 'AccessLogs', { expiration: Duration.days(90) });
  // Written here, since CDK's own switch uses a legacy ACL in any app that lacks a feature flag.
  const logged = (bucket: Bucket): Bucket => {
    const logFilePrefix = `${bucket.node.id}/`;
    (bucket.node.defaultChild as CfnBucket).loggingConfiguration = {
      destinationBucketName: accessLogs.bucketName,
      logFilePrefix,
    };
    accessLogs.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('logging.s3.amazonaws.com')],
        actions: ['s3:PutObject'],
        resources: [accessLogs.arnForObjects(`${logFilePrefix}*`)],
        conditions: {
          ArnLike: { 'aws:SourceArn': bucket.bucketArn },
          StringEquals: { 'aws:SourceAccount': Stack.of(scope).account },
        },
      }),
    );
    return bucket;
  };
  // An overwritten upload stays for longer than any run that pinned it.
  const uploads = logged(
    privateBucket(scope, 'Uploads', { noncurrentVersionExpiration: Duration.days(7) }, { versioned: true }),
  );
  // `eventBridgeEnabled` would do the same through a custom resource with a Python function.
  (uploads.node.defaultChild as CfnBucket).notificationConfiguration = {
    eventBridgeConfiguration: { eventBridgeEnabled: true },
  };
  const results = logged(privateBucket(scope, 'Results', {}));
  // The expiry only catches what the clean-up missed.
  const work = privateBucket(scope, 'Work', { expiration: Duration.days(5) });
  Validations.of(work).acknowledge({
    id: 'AwsSolutions-S1',
    reason:
      "Only the stack's functions may reach it, and a run's millions of requests would make a log larger than its results.",
  });

  const runs = table(scope, 'Runs', ['dataset', 'entry'], true);
  runs.addGlobalSecondaryIndex({
    indexName: EXECUTION_INDEX,
    partitionKey: { name: 'execution', type: AttributeType.STRING },
    projectionType: ProjectionType.KEYS_ONLY,
  });
  const pages = table(scope, 'Pages', ['id'], false);
  Validations.of(pages).acknowledge({
    id: 'AwsSolutions-DDB3',
    reason: 'Each page is a copy of bytes in the results bucket.',
  });
  return { uploads, work, results, runs, pages, tombstones: table(scope, 'Tombstones', ['dataset', 'account'], true) };
}
