import type { Command } from 'commander';

const EXAMPLES = `
Examples:
  whereabouts erase run 1234 5678
  whereabouts erase run alice --layer foursquare
  whereabouts erase run -- -an-id-with-a-dash
  whereabouts erase run

With no id, it finishes an erasure that was interrupted.
The exit code is 1 if any id is nobody's. A handle is not an id: give handles to infer, with --exclude.`;

export function registerErase(program: Command): void {
  program
    .command('erase')
    .description("take people out of a run's answers and files, and out of later runs in its folder")
    .argument('<dir>', "the run's folder")
    .argument('[user...]', "users' ids")
    .option('--layer <name>', "the platform's tag, in a run with several")
    .addHelpText('after', EXAMPLES)
    .action(async (folder, ids, flags) => (await import('../lookup/erase.ts')).erase(folder, ids, flags));
}
