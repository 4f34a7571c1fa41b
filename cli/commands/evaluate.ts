import type { Command } from 'commander';
import { machineSchema } from '../../local/machine.ts';
import { evaluationInputsSchema, evaluationSchema } from '../../shared/evaluate/settings.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { optionsSchema } from '../../shared/run/options.ts';
import { addFlags, readFlags } from '../flags.ts';
import { printLine } from '../stdout.ts';
import { onTerminal } from '../terminal.ts';

const EXAMPLES = `
Examples:
  whereabouts evaluate --posts tweets.jsonl.gz --out evaluation
  whereabouts evaluate --edges friends.csv --seeds homes.csv --methods fusion,median --json
  whereabouts evaluate --edges friends.csv --seeds homes.csv --seed-share 0.05
  whereabouts evaluate --edges world/edges.tsv --seeds world/seeds.tsv --truth world/truth.tsv`;

export function registerEvaluate(program: Command): void {
  const command = program
    .command('evaluate')
    .description('hide known homes, and measure how well each method finds them')
    .option('--out <dir>', 'a folder for evaluation.json, curves.csv, breakdowns.csv and report.html')
    .option('--json', 'print the whole evaluation as JSON in place of the table')
    .addHelpText('after', EXAMPLES);
  const runOptions = optionsSchema.omit({ method: true, format: true, renamedLayers: true });
  for (const schema of [evaluationSchema, evaluationInputsSchema, runOptions, machineSchema]) addFlags(command, schema);
  command.action(async (flags: { out?: string; json?: boolean }) => {
    const [inputs, options] = [readFlags(evaluationInputsSchema, flags), readFlags(optionsSchema, flags)];
    const [request, machine] = [
      { ...readFlags(evaluationSchema, flags), out: flags.out },
      readFlags(machineSchema, flags),
    ];
    const [{ findLocalFiles }, { evaluateLocally }, { formatEvaluation }] = await Promise.all([
      import('../../local/find-files.ts'),
      import('../../local/evaluate.ts'),
      import('../../shared/evaluate/table.ts'),
    ]);
    const findJob = (): ReturnType<typeof resolveJob> => resolveJob(inputs, options, findLocalFiles);
    const evaluation = await onTerminal((settings) => evaluateLocally(findJob, request, { ...settings, ...machine }));
    printLine(flags.json ? JSON.stringify(evaluation) : formatEvaluation(evaluation));
    for (const warning of evaluation.warnings) console.error(`Warning: ${warning}`);
    if (flags.out !== undefined) console.error(`Curves, breakdowns and report.html are in ${flags.out}.`);
  });
}
