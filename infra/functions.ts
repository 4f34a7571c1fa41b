import { Duration, Size, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { DEPLOYMENT_VARIABLE, FUNCTION_SECONDS, LIGHT_MEMORY_MB } from '../functions/deployment.ts';
import type { Step } from '../shared/run/step.ts';
import { type Actor, accessOf, OBJECTS_REASON } from './access.ts';
import { type Extra, functionCode } from './code.ts';
import type { Storage } from './storage.ts';

export type Functions = Readonly<Record<Step['host'] | 'control' | 'publish' | 'clean' | 'api', LambdaFunction>>;

/** API Gateway gives up after 30 s. */
const API_SECONDS = 29;

export interface FunctionSettings {
  readonly storage: Storage;
  readonly logGroup: ILogGroup;
  readonly memoryMb: number;
  /** A `Deployment`, as JSON. */
  readonly deployment: string;
}

export function createFunctions(
  scope: Construct,
  { storage, logGroup, memoryMb, deployment }: FunctionSettings,
): Functions {
  const create = (id: string, actor: Exclude<Actor, 'operator'>, extra: Extra, memorySize: number): LambdaFunction => {
    const group = new Construct(scope, id);
    const role = new Role(group, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    Validations.of(group).acknowledge(
      { id: 'AwsSolutions-IAM5', reason: OBJECTS_REASON },
      { id: 'AwsSolutions-L1', reason: 'Node.js 24 is the newest version that the product is tested on.' },
    );
    return new LambdaFunction(group, 'Function', {
      description: `Whereabouts: ${id.toLowerCase()}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.X86_64,
      code: functionCode(extra),
      handler: `${actor}.handler`,
      memorySize,
      timeout: Duration.seconds(actor === 'api' ? API_SECONDS : FUNCTION_SECONDS),
      // DuckDB reads and writes Parquet only as local files.
      ephemeralStorageSize: extra === 'duckdb' ? Size.gibibytes(10) : undefined,
      environment: { [DEPLOYMENT_VARIABLE]: deployment },
      initialPolicy: accessOf(actor, storage),
      role,
      logGroup,
    });
  };
  return {
    control: create('Control', 'control', 'nothing', memoryMb),
    parse: create('Parse', 'step', 'duckdb', memoryMb),
    words: create('Words', 'step', 'nothing', memoryMb),
    compute: create('Compute', 'step', 'nothing', memoryMb),
    publish: create('Publish', 'publish', 'nothing', LIGHT_MEMORY_MB),
    clean: create('Clean', 'clean', 'nothing', LIGHT_MEMORY_MB),
    api: create('Api', 'api', 'nothing', LIGHT_MEMORY_MB),
  };
}
