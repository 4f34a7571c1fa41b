import type { Command } from 'commander';
import * as z from 'zod';
import { aggregateSchema } from '../../shared/counts/request.ts';
import { addFlags, readFlags } from '../flags.ts';

export const aggregateFlags = aggregateSchema.extend({
  json: z.boolean().default(false).describe('the same as --format jsonl'),
  out: z.string().optional().meta({
    description: 'a new file to write, in the format that its name ends in (default: CSV on stdout)',
    value: 'file',
  }),
});

export type AggregateFlags = z.output<typeof aggregateFlags>;

const EXAMPLES = `
Examples:
  whereabouts aggregate run --by region
  whereabouts aggregate run --by county --within US-IA --out iowa.html
  whereabouts aggregate run --by area --areas districts.topojson
  whereabouts aggregate run --by region --values support.csv > support-by-state.csv
  whereabouts aggregate run --by county --posts tweets.jsonl.gz --match '\\bflu\\b|fever' --per week`;

export function registerAggregate(program: Command): void {
  const command = program
    .command('aggregate')
    .description("estimate a run's authors, or a rate among them, by country, region, county, metro, place or area")
    .argument('<dir>', "the run's folder");
  addFlags(command, aggregateFlags)
    .addHelpText('after', EXAMPLES)
    .action(async (folder, flags) =>
      (await import('../output/aggregate.ts')).printAggregate(folder, readFlags(aggregateFlags, flags)),
    );
}
