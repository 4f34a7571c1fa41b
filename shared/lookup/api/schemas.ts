import * as z from 'zod';
import { MAX_ID_BYTES } from '../../input/records.ts';
import { SOURCES } from '../../run/shards.ts';
import type { Reasoning, UnseenAnswer, UserRow, WordRow } from '../answers.ts';
import type { Erasure } from '../erasures.ts';

export const MAX_BODY_BYTES = 2 ** 20;
export const MAX_IDS = 1000;
const MAX_TEXT_LENGTH = 20_000;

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
export const wordParameters = z.strictObject({ word: z.string().min(1).max(200).describe('In any letter case.') });
export const runParameters = z.strictObject({ run: z.string().max(200).describe("The run's name.") });

export const usersRequest = z.strictObject({ ids, layer, explain: z.boolean().optional().describe(EXPLAIN) });
export const locateRequest = z
  .strictObject({
    text: z.string().max(MAX_TEXT_LENGTH).optional().describe('What the person wrote, a post a line.'),
    friends: ids.optional().describe('Ids of their friends. Those whom the run has not located are passed over.'),
    layer,
  })
  .refine(({ text, friends }) => text?.trim() || friends?.length, { error: 'expected text, friends or both' });

const name = z.string().nullable();
const flag = z.literal([0, 1]);
const share = z.number().min(0).max(1);
const radiusKm = z.number().nullable().describe('Holds the true home for 68% of such users. Null if not known.');
const spot = { lat: z.number(), lon: z.number(), place: name, region: name, country: name };

const reasoning = z.object({
  probability: share.describe("The belief in the answer's area."),
  runners_up: z.array(z.object({ ...spot, probability: share })),
  weights: z.object({ ties: share, words: share, places: share, profile: share }),
  words: z.array(z.object({ word: z.string(), weight: share })),
}) satisfies z.ZodType<Reasoning>;

export const userAnswer = z.object({
  user_id: z.string(),
  ...spot,
  lat: z.number().nullable().describe('Null for a user who is in the run but not located.'),
  lon: z.number().nullable(),
  source: z.enum(SOURCES).nullable().describe('What placed the user.'),
  radius_km: radiusKm,
  support: z.int().nullable().describe('The neighbours and words behind the answer.'),
  posts: z.int(),
  author: flag.describe('0 for an account that was only mentioned.'),
  feed: flag.describe('1 for a bot or feed.'),
  country_code: name,
  region_code: name,
  county: name,
  county_code: name,
  layer: name.optional().describe('Only in runs whose inputs are tagged.'),
  alias: flag.optional().describe('Likewise; 1 where the person counts under another of their accounts.'),
  area: name.optional().describe('Only in runs with --areas.'),
  round: z.int().nullable().optional().describe('The round that first placed the user.'),
  explanation: reasoning.nullable().optional().describe('Null unless fusion placed the user.'),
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
}) satisfies z.ZodType<WordRow>;

export const locateAnswer = z.object({
  estimate: z
    .object({ ...spot, radius_km: radiusKm, source: z.string(), support: z.int(), explanation: reasoning })
    .nullable()
    .describe('Null when there is no evidence.'),
  friends_located: z.int(),
}) satisfies z.ZodType<UnseenAnswer>;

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
