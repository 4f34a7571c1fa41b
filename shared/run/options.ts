import * as z from 'zod';
import { UserError } from '../errors.ts';
import { INPUT_KINDS } from '../input/records.ts';
import { METHODS } from './methods.ts';
import { MAX_SHARDS } from './sizing.ts';

const files = (help: string) =>
  z
    .union([z.string().transform((path) => [path]), z.array(z.string())])
    .default([])
    .meta({ description: help, value: 'file' });
const whole = (least: number, most: number) => z.int().min(least).max(most);
const instant = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'expected a date like 2024-03-01, or a time with its zone like 2024-03-01T12:00:00Z',
});

/** Each entry is a file, a folder or a glob (on AWS a key or a prefix), optionally tagged as `LAYER=path`. */
export const inputsSchema = z.object({
  posts: files("user_id with any of text, lat, lon, post_id, created_at, screen_name; or a platform's own format"),
  edges: files('undirected ties: source, target and optionally weight'),
  follows: files('directed ties: source follows target'),
  seeds: files('known homes: user_id, lat, lon'),
  profiles: files('what users say of themselves: user_id with location, description or time_zone'),
  exclude: files('ids or handles of people who opted out: they give no evidence and get no row'),
  identities: files('accounts on different layers that are one person'),
  areas: z.string().optional().meta({
    description: 'your own districts (GeoJSON, TopoJSON or a shapefile), for the `area` column',
    value: 'file',
  }),
  feedApps: z
    .string()
    .optional()
    .meta({ description: 'posting apps that mark a feed, one a line, in place of the built-in list', value: 'file' }),
});

/** Only `infer` on one machine takes it. */
export const modelSchema = z.object({
  model: z.string().optional().meta({
    description: "an earlier run's folder: its model places the users, and its users count as their friends",
    value: 'dir',
  }),
});

export const optionsSchema = z.object({
  method: z.enum(METHODS).default('fusion').describe('how to locate users'),
  rounds: whole(1, 50).optional().describe("rounds of propagation (default: the method's own)"),
  decimals: whole(0, 7).default(2).describe('decimal places in every coordinate written'),
  shards: whole(1, MAX_SHARDS).optional().describe("parts to cut the users into (default: by the input's size)"),
  seed: whole(0, 2 ** 31 - 1)
    .default(0)
    .describe('breaks ties and picks the seeds to hide'),
  minGpsPosts: whole(1, 1e6).default(5).describe('points within 15 km that make a home'),
  minHomeDays: whole(1, 1e4).default(1).describe('distinct days that those points must cover'),
  seedFrom: z
    .array(z.enum(['gps', 'profile']))
    .default(['gps'])
    .describe('what makes a home, besides --seeds'),
  mentions: z
    .enum(['reciprocal', 'any', 'shared'])
    .default('reciprocal')
    .describe("which mentions are ties for the papers' methods"),
  since: instant.optional().meta({ description: 'leave out posts before this time (UTC)', value: 'date' }),
  until: instant.optional().meta({ description: 'leave out posts from this time on (UTC)', value: 'date' }),
  pruneTimeZones: z.boolean().default(false).describe('drop ties between users with no time zone in common'),
  maxDispersion: z
    .number()
    .nonnegative()
    .optional()
    .meta({ description: "no label where the neighbours' median distance from it is greater", value: 'km' }),
  maxRadius: z
    .number()
    .positive()
    .optional()
    .meta({ description: 'leave users with a wider radius unlocated', value: 'km' }),
  localWords: whole(1, 1e6).default(1000).describe('how many words count as local'),
  format: z
    .array(z.enum(['csv', 'parquet', 'geojson', 'jsonl']))
    .default([])
    .describe('formats to write beside locations.csv'),
  encoding: z.string().optional().meta({ description: 'text encoding of the inputs (default: utf-8)', value: 'name' }),
  columns: z.partialRecord(z.enum(INPUT_KINDS), z.array(z.string())).optional().meta({
    description: "names a kind of input's columns in order, as in posts=user_id,lat,lon,text",
    value: 'kind=names',
  }),
  renamedLayers: z
    .array(z.string().regex(/^[\w-]+=[\w-]*$/, { error: 'expected OLD=NEW, as in twitter=x' }))
    .optional()
    .meta({
      description: 'what a layer that people were erased from is called now, as in twitter=x',
      value: 'old=new',
    }),
  skipBadRows: z.boolean().default(false).describe('list and skip bad rows among seeds and ties, rather than stop'),
});

/** The one schema behind the command's flags, the library's arguments and `job.json`. */
export const requestSchema = z.strictObject({ ...inputsSchema.shape, ...optionsSchema.shape });

export type Inputs = z.output<typeof inputsSchema>;
export type Options = z.output<typeof optionsSchema>;

/** Checks a value against a schema; `nameOf` spells a field as the user typed it. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  nameOf: (field: string) => string = (field) => field,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [{ path, message, input }] = parsed.error.issues;
  if (path.length === 0) throw new UserError(`${message}.`);
  const got = input === undefined ? '' : `, got ${JSON.stringify(input).slice(0, 80)}`;
  throw new UserError(`${nameOf(String(path[0]))}: ${message}${got}.`);
}
