import * as z from 'zod';
import { inputsSchema, optionsSchema } from '../run/options.ts';
import { areaQuerySchema } from './settings.ts';

export const TABLE_FORMATS = ['csv', 'jsonl', 'geojson', 'html'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

const files = (help: string) => inputsSchema.shape.posts.meta({ description: help, value: 'file' });

/** The flags of `aggregate`, and the library's request. */
export const aggregateSchema = areaQuerySchema.extend({
  values: files('user_id and value, and perhaps weight and created_at: adds the mean of the values in each area'),
  posts: files('posts in any format that infer reads, for --match'),
  match: z
    .string()
    .optional()
    .meta({ description: "adds the share of those posts' authors who wrote this, in any letter case", value: 'regex' }),
  areas: z.string().optional().meta({
    description: 'districts to count by (GeoJSON, TopoJSON or a shapefile), in place of any that the run has',
    value: 'file',
  }),
  population: z.string().optional().meta({
    description: "each area's code or name and its population, in place of the built-in figures",
    value: 'file',
  }),
  layer: z.string().optional().describe("the platform's tag of the values or the posts, in a run with several"),
  ...optionsSchema.pick({ encoding: true, columns: true }).shape,
  format: z.enum(TABLE_FORMATS).optional().describe('what to write'),
});

export type AggregateSettings = z.output<typeof aggregateSchema>;
