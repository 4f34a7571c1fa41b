import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Whereabouts, type WhereaboutsProps } from '../../../infra/index.ts';
import { ACCOUNT, REGION } from './offline.ts';

// biome-ignore lint/suspicious/noExplicitAny: templates and events are free-form JSON.
export type Json = any;

export interface Resource {
  readonly id: string;
  /** Its place among the constructs, as in `Parse/Function`. */
  readonly path: string;
  readonly arn: string;
  readonly properties: Json;
  readonly deletionPolicy?: string;
  /** A function's code. */
  readonly assetFolder?: string;
}

/** The synthesised template, with every reference replaced by a name or an ARN, as if it were deployed. */
export interface Template {
  resources(type: string): Resource[];
  readonly outputs: Record<string, string>;
}

/** What the template's references to the API's address come to. */
export const API_URL = 'https://api.invalid';

const regional = (service: string, name: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${name}`;
const PSEUDO: Json = {
  'AWS::Region': REGION,
  'AWS::AccountId': ACCOUNT,
  'AWS::Partition': 'aws',
  'AWS::URLSuffix': 'invalid',
};

function identify(id: string, type: string): { ref: string; arn: string } {
  const machine = regional('states', `stateMachine:${id}`);
  const known: Json = {
    'AWS::S3::Bucket': { ref: id.toLowerCase(), arn: `arn:aws:s3:::${id.toLowerCase()}` },
    'AWS::DynamoDB::Table': { ref: id, arn: regional('dynamodb', `table/${id}`) },
    'AWS::Lambda::Function': { ref: id, arn: regional('lambda', `function:${id}`) },
    'AWS::StepFunctions::StateMachine': { ref: machine, arn: machine },
    'AWS::Logs::LogGroup': { ref: id, arn: regional('logs', `log-group:${id}:*`) },
    'AWS::IAM::Role': { ref: id, arn: `arn:aws:iam::${ACCOUNT}:role/${id}` },
  };
  return known[type] ?? { ref: id, arn: regional(type.split('::')[1].toLowerCase(), id) };
}

export function readTemplate(outdir: string, stackName: string): Template {
  const { Resources, Outputs } = JSON.parse(readFileSync(join(outdir, `${stackName}.template.json`), 'utf8'));
  const identity = (id: string) => identify(id, Resources[id]?.Type ?? 'AWS::SSM::Parameter');
  const resolve = (value: Json): Json => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(resolve);
    if ('Ref' in value) return PSEUDO[value.Ref] ?? identity(value.Ref).ref;
    if (value['Fn::GetAtt']?.[1] === 'Name') return value['Fn::GetAtt'][0];
    if (value['Fn::GetAtt']?.[1] === 'ApiEndpoint') return API_URL;
    if ('Fn::GetAtt' in value) return identity(value['Fn::GetAtt'][0]).arn;
    const [name, operands] = Object.entries(value)[0] ?? [];
    const [first, second] = name?.startsWith('Fn::') ? [resolve(operands)].flat() : [];
    if (name === 'Fn::Join') return second.join(first);
    if (name === 'Fn::Split') return second.split(first);
    if (name === 'Fn::Select') return second[first];
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, resolve(field)]));
  };
  const resources = (type: string): Resource[] =>
    Object.entries<Json>(Resources)
      .filter(([, { Type }]) => Type === type)
      .map(([id, { Properties, Metadata = {}, DeletionPolicy }]) => ({
        id,
        path: Metadata['aws:cdk:path'].split('/').slice(2, -1).join('/'),
        arn: identity(id).arn,
        properties: resolve(Properties),
        deletionPolicy: DeletionPolicy,
        assetFolder: Metadata['aws:asset:path'] && join(outdir, Metadata['aws:asset:path']),
      }));
  const outputs = Object.fromEntries(Object.entries<Json>(Outputs).map(([name, { Value }]) => [name, resolve(Value)]));
  return { resources, outputs };
}

/** An app with the construct in it, and the metadata that `cdk synth` would ask for. */
export function createApp(outdir: string, props: WhereaboutsProps = {}): App {
  const app = new App({
    outdir,
    // It takes seconds, so the stack's test does it once.
    builtinCloudFormationValidation: false,
    context: { 'aws:cdk:enable-path-metadata': true, 'aws:cdk:enable-asset-metadata': true },
  });
  new Whereabouts(new Stack(app, 'Whereabouts'), 'System', props);
  return app;
}

export function synthesise(outdir: string, props?: WhereaboutsProps): Template {
  createApp(outdir, props).synth();
  return readTemplate(outdir, 'Whereabouts');
}
