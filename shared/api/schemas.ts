import * as z from 'zod';
import { GROUPINGS, LAST_COLUMNS, MIN_SIZE } from '../counts/groupings.ts';
import { areaQuerySchema } from '../counts/settings.ts';
import { FIGURES } from '../counts/table/rows.ts';
import type { Erasure } from '../erasure/erasures.ts';
import { CAUSES, SELF_REPORTS } from '../fusion/reasons.ts';
import { MAX_ID_BYTES } from '../input/records.ts';
import { AREA_LEVELS } from '../places/area-levels.ts';
import type { Column, ColumnSpec, ResultRow } from '../run/columns.ts';
import { COLUMNS } from '../run/columns.ts';
import type { Reasoning, UnseenAnswer, UserRow, WordRow } from '../stored/answers.ts';

export const MAX_BODY_BYTES = 2 ** 20;
export const MAX_IDS = 1000;
const MAX_TEXT_LENGTH = 20_000;
const MAX_PROFILE_LENGTH = 5000;

const id = z
  .string({ error: 'expected an id as a string, since a long number loses digits in JSON' })
  .describe(`A user's id: 1 to ${MAX_ID_BYTES} bytes of UTF-8.`);
const ids = z.array(id).max(MAX_IDS, { error: `expected at most ${MAX_IDS} ids` });
const layer = z
  .string()
  .regex(/^([A-Za-z][\w-]{0,31})?$/, { error: "expected an input's tag, as in twitter" })
  .optional()
  .describe("The tag of the account's platform. Needed only where the run has several.");
const EXPLAIN = 'Adds `round` and `explanation`.';

export const accountParameters = z.strictObject({ id, layer });
export const userParameters = accountParameters.extend({ explain: z.stringbool().optional().describe(EXPLAIN) });
export const wordParameters = z.strictObject({
  word: z.string().min(1).max(200).describe('In any letter case.'),
});
export const runParameters = z.strictObject({ run: z.string().max(200).describe("The run's name.") });

export const usersRequest = z.strictObject({ ids, layer, explain: z.boolean().optional().describe(EXPLAIN) });
export const locateRequest = z
  .strictObject({
    text: z.string().max(MAX_TEXT_LENGTH).optional().describe('What the person wrote, a post a line.'),
    location: z.string().max(MAX_PROFILE_LENGTH).optional().describe("Their profile's location, as they typed it."),
    bio: z.string().max(MAX_PROFILE_LENGTH).optional().describe('What their profile says of them.'),
    friends: ids.optional().describe('Ids of their friends. Those whom the run has not located are passed over.'),
    layer,
  })
  .refine(({ friends, layer: _, ...texts }) => Object.values(texts).some((text) => text?.trim()) || friends?.length, {
    error: 'expected text, friends, a location or a bio',
  });

const areaParameters = {
  by: areaQuerySchema.shape.by.describe('By default `country`, or the level below `within`.'),
  within: areaQuerySchema.shape.within.describe('A country or region, such as US-IA, whose every area is listed.'),
  min_size: z.coerce
    .number()
    .int()
    .min(1)
    .default(MIN_SIZE)
    .describe('Areas of fewer authors are suppressed, and counts are rounded to multiples of this.'),
  max_radius: z.coerce
    .number()
    .positive()
    .optional()
    .describe('Leaves out authors with a wider radius in km, or none.'),
  format: z.enum(['csv', 'jsonl', 'geojson']).optional().describe('A file of the rows, in place of the JSON answer.'),
};
export const areasParameters = z.strictObject(areaParameters);
const valueRow = z.strictObject({
  user_id: id,
  value: z.union([z.number(), z.boolean(), z.null()]),
  weight: z.number().nullish(),
  created_at: z.string().max(64).nullish(),
  layer,
});
export const areasRequest = z.strictObject({
  ...areaParameters,
  ...areaQuerySchema.pick({ per: true, since: true, until: true }).shape,
  time_zone: areaQuerySchema.shape.timeZone,
  weight_by: areaQuerySchema.shape.weightBy.optional(),
  per_capita: areaQuerySchema.shape.perCapita.optional(),
  values: z.array(valueRow).min(1),
  layer,
});

const CELLS = { VARCHAR: z.string(), DOUBLE: z.number(), BIGINT: z.int(), INTEGER: z.literal([0, 1]) };

function cellOf({ type, required, only, about }: ColumnSpec): z.ZodType {
  const cell = required ? CELLS[type] : CELLS[type].nullable();
  const present = only ? cell.optional() : cell;
  return about ? present.describe(about) : present;
}

const row = Object.fromEntries(Object.entries(COLUMNS).map(([column, spec]) => [column, cellOf(spec)])) as {
  [Name in Column]: z.ZodType<ResultRow[Name]>;
};
const { place, county, region, country, radius_km, p_place, p_county, p_region, p_country } = row;
const flag = CELLS.INTEGER;
const share = z.number().min(0).max(1);
const spot = { lat: z.number(), lon: z.number(), place, region, country };
const likelyArea = z.object({ level: z.enum(AREA_LEVELS), ...spot, county, probability: share });

const reasoning = z.object({
  probability: share.describe("Of the answer's own area, at the finest level at which that is the likeliest."),
  runners_up: z
    .array(likelyArea.partial({ level: true, county: true }))
    .describe('The next likeliest areas of that level.'),
  areas: z.array(likelyArea).describe('The posterior: the likely areas of every level, each before those inside it.'),
  unseeded: share.describe('The probability of living where no seed does.'),
  weights: z
    .object({ ties: share, words: share, places: share, profile: share })
    .describe('All 0 where the evidence is too weak to explain the answer.'),
  words: z.array(z.object({ word: z.string(), weight: share })),
  self_reports: z
    .array(z.object({ kind: z.enum(SELF_REPORTS), area: z.string(), weight: share }))
    .describe('For each kind of evidence, what the user said of themselves that spoke most for the answer.'),
}) satisfies z.ZodType<Reasoning>;

export const userAnswer = z.object({
  ...row,
  round: z.int().nullable().optional().describe('The round that first placed the user.'),
  explanation: reasoning.nullable().optional().describe('Null unless fusion has a posterior for the user.'),
  cause: z
    .enum(CAUSES)
    .optional()
    .describe(
      'Why the user is not located: a radius over --max-radius; no tie, text or profile; too weak a sign of a place; ties that lead to nobody who is located; or, for the papers’ methods, no chain of ties or local word.',
    ),
}) satisfies z.ZodType<UserRow>;

export const usersAnswer = z.object({
  users: z.array(userAnswer).describe('In the order asked.'),
  missing: z.array(z.string()).describe('The ids that the run does not have.'),
});

export const wordAnswer = z.object({
  word: z.string(),
  ...spot,
  alpha: z.number().describe('A post d km from the centre holds the word with probability c * d ** -alpha.'),
  c: z.number(),
  users: z.int(),
  posts: z.int(),
  local: flag,
  usage: z
    .object({
      places: z.array(z.object({ ...spot, users: z.int() })).describe('The towns of its users, most users first.'),
      groups: z.array(z.object({ lat: z.number(), lon: z.number(), users: z.int(), reach_degrees: z.number() })),
      rings: z.array(
        z.object({
          from_km: z.number(),
          to_km: z.number(),
          mean_km: z.number(),
          posts: z.number(),
          with_word: z.number(),
        }),
      ),
    })
    .optional()
    .describe('Where it was really used, by groups of at least 5 users. The centre may lie where nobody used it.'),
}) satisfies z.ZodType<WordRow>;

export const locateAnswer = z.object({
  estimate: z
    .object({
      ...spot,
      county,
      radius_km,
      source: z.string(),
      support: z.int(),
      explanation: reasoning,
      p_place,
      p_county,
      p_region,
      p_country,
    })
    .nullable()
    .describe('Null when there is no evidence.'),
  friends_located: z.int(),
}) satisfies z.ZodType<UnseenAnswer>;

const areaNames = [...new Set([...Object.values(GROUPINGS).flat(), ...Object.values(LAST_COLUMNS), 'period'])].map(
  (name) => [name, z.string().nullable().optional()],
);
const areaFigures = Object.entries(FIGURES).map(([name, about]) => [
  name,
  z.number().nullable().optional().describe(about),
]);

export const areasAnswer = z.object({
  by: z.string(),
  within: z.string().optional(),
  min_size: z.int(),
  max_radius: z.number().optional(),
  basis: z.enum(['estimate', 'count']).describe('`count` for a run without posteriors.'),
  columns: z.array(z.string()).describe('The fields that every row has.'),
  rows: z.array(z.object(Object.fromEntries([...areaNames, ...areaFigures]))).describe('The largest first.'),
  overall: z
    .array(z.object(Object.fromEntries([...areaNames, ...areaFigures])))
    .optional()
    .describe('With `per`, all areas together.'),
  totals: z.record(z.string(), z.int()).describe('Where the authors went, shown or not.'),
  notes: z.array(z.string()),
});

export const statusAnswer = z.looseObject({
  run: z.string(),
  state: z.string().describe('`published` for the run that answers lookups.'),
  message: z.string().optional().describe('Why the run failed or was not published.'),
});

export const erasedAnswer = z.object({
  erased: z.int().describe("The account, and the same person's accounts on other layers. 0 if the id is nobody's."),
  warning: z.string().optional().describe('Why nobody was erased.'),
}) satisfies z.ZodType<Erasure>;

export const errorAnswer = z.object({ error: z.string().describe('One sentence that says what is wrong.') });
