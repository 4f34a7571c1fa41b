import { Command } from 'commander';
import { explainSystemError } from '../local/system-errors.ts';
import { UserError } from '../shared/errors.ts';
import { VERSION } from '../shared/version.ts';
import { registerAggregate } from './commands/aggregate.ts';
import { registerAnnotate } from './commands/annotate.ts';
import { registerCloud } from './commands/cloud.ts';
import { registerErase } from './commands/erase.ts';
import { registerEvaluate } from './commands/evaluate.ts';
import { registerGenerate } from './commands/generate.ts';
import { registerInfer } from './commands/infer.ts';
import { registerInspect } from './commands/inspect.ts';
import { registerLookup } from './commands/lookup.ts';
import { registerServe } from './commands/serve.ts';
import { print } from './stdout.ts';
import { Interrupted } from './terminal.ts';

const program = new Command('whereabouts')
  .description('Estimates where social-media users live, from their friends and their words.')
  .configureOutput({ writeOut: print })
  .version(VERSION);

// Each command's file declares its flags and imports its work only when it runs, which keeps start-up short.
for (const register of [
  registerInfer,
  registerEvaluate,
  registerInspect,
  registerLookup,
  registerServe,
  registerAnnotate,
  registerAggregate,
  registerErase,
  registerGenerate,
  registerCloud,
]) {
  register(program);
}

function fail(thrown: unknown): void {
  const error = explainSystemError(thrown);
  if (!(error instanceof UserError || error instanceof Interrupted)) throw error;
  console.error(`whereabouts: ${error.message}`);
  process.exitCode = error instanceof Interrupted ? error.exitCode : 1;
}

// A top-level await would stop the bundler from merging chunks. Without one, Node takes work that never ends for a success.
const stall = (): void => fail(new Error('The command stopped before its work was done.'));
process.once('beforeExit', stall);
program
  .parseAsync()
  .finally(() => process.off('beforeExit', stall))
  .catch(fail);
