import type { Command } from 'commander';
import { worldSchema } from '../../shared/generate/settings.ts';
import { addFlags, readFlags } from '../flags.ts';
import { printLine } from '../stdout.ts';

const EXAMPLES = `
Writes edges.tsv, seeds.tsv and truth.tsv (the homes of all other users), and with posts, posts.tsv and
planted-words.tsv; with --profile-share, profiles.tsv. It never replaces a file.

Examples:
  whereabouts generate --out world
  whereabouts generate --out jurgens --users 47700000
  whereabouts generate --out seoul --country KR --cities 1 --language korean --seed-share 0.8
  whereabouts generate --out hubs --users 1000000 --hub-share 0.3 --ids long`;

export function registerGenerate(program: Command): void {
  const command = program
    .command('generate')
    .description('write a synthetic world whose true homes are known')
    .requiredOption('--out <dir>', 'the folder to write into');
  addFlags(command, worldSchema)
    .addHelpText('after', EXAMPLES)
    .action(async (flags: { out: string }) => {
      const settings = readFlags(worldSchema, flags);
      const { writeWorld } = await import('../write-world.ts');
      await writeWorld(settings, flags.out, (path, rows) => printLine(`${path}: ${rows.toLocaleString('en')} rows`));
    });
}
