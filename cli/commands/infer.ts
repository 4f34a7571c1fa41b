import type { Command } from 'commander';
import { machineSchema } from '../../local/machine.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, modelSchema, optionsSchema } from '../../shared/run/options.ts';
import { addFlags, readFlags } from '../flags.ts';
import { onTerminal } from '../terminal.ts';

const EXAMPLES = `
A file may be a folder or a glob, gzipped or zstd, and tagged with a platform as LAYER=FILE.

Examples:
  whereabouts infer --posts tweets.jsonl.gz --out run
  whereabouts infer --edges friends.csv --seeds homes.csv --method median --out run
  whereabouts infer --posts today.jsonl --model run --out today
  whereabouts infer --posts 'capture/*.jsonl' --max-radius 50 --format parquet --out run
  whereabouts infer --posts twitter=tweets.jsonl --edges foursquare=friends.tsv --identities people.csv --out run`;

export function registerInfer(program: Command): void {
  const command = program
    .command('infer')
    .description('locate every user in the inputs, and write a run folder')
    .requiredOption('--out <dir>', 'the run folder: new, empty, or an earlier run to replace')
    .addHelpText('after', EXAMPLES);
  for (const schema of [inputsSchema, modelSchema, optionsSchema, machineSchema]) addFlags(command, schema);
  command.action(async (flags: { out: string }) => {
    const [inputs, options] = [readFlags(inputsSchema, flags), readFlags(optionsSchema, flags)];
    const own = { ...readFlags(machineSchema, flags), ...readFlags(modelSchema, flags) };
    const [{ findLocalFiles }, { inferLocally }, { printSummary }] = await Promise.all([
      import('../../local/find-files.ts'),
      import('../../local/infer.ts'),
      import('../summary.ts'),
    ]);
    const findJob = (): ReturnType<typeof resolveJob> => resolveJob(inputs, options, findLocalFiles);
    const record = await onTerminal((settings) => inferLocally(findJob, flags.out, { ...settings, ...own }));
    printSummary(record, flags.out, process.uptime());
  });
}
