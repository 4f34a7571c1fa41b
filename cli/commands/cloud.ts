import type { Command } from 'commander';
import { jobFileSchema } from '../../functions/run/job-schema.ts';
import { addFlags, readFlags } from '../flags.ts';
import { aggregateFlags } from './aggregate.ts';
import { withLookupFlags } from './lookup.ts';

const EXAMPLES = `
Examples:
  whereabouts cloud check
  whereabouts cloud estimate --edges edges.csv --seeds seeds.csv
  whereabouts cloud submit study --edges edges.csv --seeds seeds.csv --max-cost-usd 2
  whereabouts cloud status study --wait
  whereabouts cloud lookup study 1234 5678
  whereabouts cloud aggregate study --by county --within US-IA
  whereabouts cloud download study --out run
  whereabouts cloud erase study 1234
  whereabouts cloud list study
  whereabouts cloud delete study --file inbox/bad.csv

The stack is found through the file that \`cdk deploy --outputs-file\` writes, and credentials as for any AWS tool.`;

export function registerCloud(program: Command): void {
  const cloud = program.command('cloud').description('run jobs on your own AWS stack').addHelpText('after', EXAMPLES);
  const command = (name: string, description: string): Command =>
    cloud
      .command(name)
      .description(description)
      .option('--stack <file>', "the stack's outputs (default: $WHEREABOUTS_STACK, or whereabouts-stack.json)")
      .addHelpText('after', EXAMPLES);
  const onDataset = (name: string, description: string): Command =>
    command(name, description).argument('<dataset>', "a name of your choice for one study's inputs and runs");

  command('check', 'try a newly deployed stack with a tiny job, and name the step that fails').action(async (flags) =>
    (await import('../cloud/check.ts')).check(flags),
  );

  addFlags(command('estimate', "predict a job's dollars and minutes; needs no account"), jobFileSchema)
    .option('--json', 'print the estimate as JSON')
    .action(async (flags) => (await import('../cloud/estimate.ts')).estimate(readFlags(jobFileSchema, flags), flags));

  addFlags(onDataset('submit', 'upload inputs, start a run and follow it'), jobFileSchema)
    .option('--no-wait', 'return once the run has been started')
    .option('--json', 'print the status as JSON')
    .action(async (dataset, flags) =>
      (await import('../cloud/submit.ts')).submit(dataset, readFlags(jobFileSchema, flags), flags),
    );

  onDataset('status', 'show how a run stands; the exit code is 1 if it failed or was held back')
    .option('--run <name>', 'which run (default: the latest)')
    .option('--wait', 'follow the run to its end')
    .option('--json', 'print the status as JSON')
    .action(async (dataset, flags) => (await import('../cloud/status.ts')).status(dataset, flags));

  withLookupFlags(onDataset('lookup', 'show where users of the published run live, or where a word is used')).action(
    async (dataset, ids, flags) => (await import('../cloud/lookup.ts')).lookup(dataset, ids, flags),
  );

  addFlags(
    onDataset('aggregate', "estimate the published run's authors, or a rate among them, by area"),
    aggregateFlags,
  ).action(async (dataset, flags) =>
    (await import('../cloud/lookup.ts')).aggregate(dataset, readFlags(aggregateFlags, flags), flags),
  );

  onDataset('download', "copy a run's folder to this machine, without erased users")
    .requiredOption('--out <dir>', 'a new or empty folder')
    .option('--run <name>', 'which run (default: the published one)')
    .action(async (dataset, flags) => (await import('../cloud/download.ts')).download(dataset, flags));

  onDataset('erase', 'take people out of every answer, download and later run')
    .argument('<user...>', "users' ids")
    .option('--layer <name>', "the platform's tag, in a run with several")
    .action(async (dataset, ids, flags) => (await import('../cloud/erase.ts')).erase(dataset, ids, flags));

  command('list', "list the datasets, or one dataset's files and runs")
    .argument('[dataset]', "a dataset's name")
    .option('--json', 'print the list as JSON')
    .action(async (dataset, flags) => (await import('../cloud/list.ts')).list(dataset, flags));

  onDataset('delete', 'delete files, runs or a whole dataset, for good')
    .option('--file <name...>', 'uploads, with all their versions: a file, a folder, or a prefix that ends in *')
    .option('--run <name...>', "runs' results; not those of the published run")
    .option('--all', 'every file and run of the dataset')
    .option('--forget-erased', 'with --all, the list of erased ids too')
    .action(async (dataset, flags) => (await import('../cloud/delete.ts')).remove(dataset, flags));
}
