import { existsSync, readFileSync } from 'node:fs';
import type { StackOutputs } from '../../functions/deployment.ts';
import { UserError } from '../../shared/errors.ts';

export interface StackFlags {
  readonly stack?: string;
  readonly json?: boolean;
}

const DEFAULT_FILE = 'whereabouts-stack.json';

const chosenFile = (flags: StackFlags): string | undefined =>
  flags.stack ?? (process.env.WHEREABOUTS_STACK || undefined);

export const hasStack = (flags: StackFlags): boolean => chosenFile(flags) !== undefined || existsSync(DEFAULT_FILE);

/** The outputs' names depend on the construct's place in the user's app, so the deployment is known by its fields. */
export function readDeployment(flags: StackFlags): StackOutputs {
  const file = chosenFile(flags) ?? DEFAULT_FILE;
  const expected = `expected what "cdk deploy --outputs-file ${file}" writes`;
  let found: StackOutputs[];
  try {
    const stacks: Record<string, string>[] = Object.values(JSON.parse(readFileSync(file, 'utf8')));
    const outputs = stacks.flatMap((stack) => Object.values(stack));
    found = outputs.filter((output) => `${output}`.includes('"runMachineArn"')).map((output) => JSON.parse(output));
  } catch (cause) {
    throw new UserError(`${file} ${existsSync(file) ? 'cannot be read' : 'does not exist'}, ${expected}.`, { cause });
  }
  if (found.length === 1) return found[0];
  throw new UserError(`${file} describes ${found.length} deployments of Whereabouts, ${expected} for one.`);
}
