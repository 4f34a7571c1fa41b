import type { Command } from 'commander';
import * as z from 'zod';
import { optionsSchema } from '../../shared/run/options.ts';
import { addFlags, readFlags } from '../flags.ts';

const flagsSchema = optionsSchema.pick({ encoding: true, columns: true }).extend({
  out: z.string().optional().meta({ description: 'a new file to write (default: stdout)', value: 'file' }),
  slim: z
    .boolean()
    .default(false)
    .describe("write a table of only each post's id, time and author, with the author's columns"),
  layer: z.string().optional().describe("the posts' platform tag, in a run with several"),
});

const EXAMPLES = `
Examples:
  whereabouts annotate run posts.csv > located-posts.csv
  whereabouts annotate run tweets.jsonl.gz --out located-tweets.jsonl
  whereabouts annotate run tweets.jsonl.gz --out located-tweets.csv
  whereabouts annotate run twitter=tweets.parquet --out located-tweets.parquet

The posts keep their format and all their fields, and gain author_lat, author_lon, author_place and so on.
JSON or Parquet that goes to a .csv or .tsv file becomes a slim table, as with --slim.`;

export function registerAnnotate(program: Command): void {
  const command = program
    .command('annotate')
    .description("add each author's location to their posts")
    .argument('<dir>', "the run's folder")
    .argument('<posts...>', 'posts in any format that infer reads: files of one layout, a folder or a glob');
  addFlags(command, flagsSchema)
    .addHelpText('after', EXAMPLES)
    .action(async (folder, posts, flags) =>
      (await import('../output/annotate.ts')).annotate(folder, posts, readFlags(flagsSchema, flags)),
    );
}
