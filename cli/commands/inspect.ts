import type { Command } from 'commander';
import { machineSchema } from '../../local/machine.ts';
import { inputsSchema, optionsSchema } from '../../shared/run/options.ts';
import { addFlags, readFlags } from '../flags.ts';
import { printLine } from '../stdout.ts';

const EXAMPLES = `
Each file's kind is guessed, unless it is given with one of infer's input flags.
The exit code is 1 if infer would refuse a file.

Examples:
  whereabouts inspect tweets.jsonl.gz
  whereabouts inspect data/ --json
  whereabouts inspect --follows network.txt --seeds homes.csv
  whereabouts inspect dev.tsv --columns posts=lat,lon,text --min-gps-posts 1`;

/** The options that change what is read. */
const readingSchema = optionsSchema.pick({
  encoding: true,
  columns: true,
  skipBadRows: true,
  minGpsPosts: true,
  minHomeDays: true,
  seedFrom: true,
  mentions: true,
  since: true,
  until: true,
});

export function registerInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('show what input files hold, and how well they will serve')
    .argument('[files...]', 'files, folders or globs')
    .option('--json', 'print JSON')
    .addHelpText('after', EXAMPLES);
  for (const schema of [inputsSchema.omit({ areas: true }), readingSchema, machineSchema]) addFlags(command, schema);
  command.action(async (patterns: string[], flags: { json?: boolean }) => {
    const [inputs, options] = [readFlags(inputsSchema, flags), readFlags(optionsSchema, flags)];
    const [{ inspect }, { printInspection }] = await Promise.all([
      import('../inspect/inspect.ts'),
      import('../inspect/print.ts'),
    ]);
    const inspection = await inspect(patterns, inputs, options, readFlags(machineSchema, flags));
    if (flags.json) printLine(JSON.stringify(inspection, null, 2));
    else printInspection(inspection);
    for (const problem of inspection.problems) console.error(`whereabouts: ${problem}`);
    if (inspection.problems.length > 0 || inspection.files.some((file) => file.refusal)) process.exitCode = 1;
  });
}
