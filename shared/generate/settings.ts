import * as z from 'zod';

const share = () => z.number().min(0).max(1);

/** The defaults follow Jurgens' network: 5.3 ties a user, and 5.34% of users with a known home. */
export const worldSchema = z.strictObject({
  users: z.int().min(2).max(1e9).default(10_000).describe('how many users'),
  ties: z.number().min(0).max(200).default(5.3).describe('ties for each user; a tie has two ends'),
  seedShare: share().default(0.0534).describe('share of users whose home is in seeds.tsv'),
  profileShare: share().default(0).describe('share of users with a self-reported town and time zone'),
  hubShare: share().default(0.02).describe('share of ties that go to a hub; 0.3 makes a hub-heavy world'),
  noiseShare: share().default(0.15).describe('share of the other ties that join users at random'),
  triangleShare: share().default(0.25).describe("share of ties that try a friend's friend first"),
  ruralShare: share().default(0).describe('share of users who live in small towns and villages'),
  seedRegion: z
    .string()
    .optional()
    .meta({ description: 'bunch the seeds: only the users of this region have a known home', value: 'code' }),
  boxSeeds: z
    .boolean()
    .default(false)
    .describe(
      'seeds give five posts in tags.jsonl, tagged with a box around their home, in place of seeds.tsv and GPS',
    ),
  stateTagShare: share()
    .default(0)
    .describe('share of the other users with a post in tags.jsonl that is tagged with their whole region'),
  eventShare: share()
    .default(0)
    .describe(
      'share of posts that are about an event in the largest town, and name it or its news desk, wherever their author lives',
    ),
  country: z
    .string()
    .regex(/^[A-Za-z]{2}$/, 'expected a two-letter country code like KR')
    .optional()
    .meta({ description: 'use the towns of one country only', value: 'code' }),
  cities: z.int().min(1).max(5000).optional().describe('use only this many of the largest towns; 1 is one dense city'),
  posts: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .describe('posts for each user (default: 8 up to 100,000 users, else none)'),
  words: z.int().min(0).max(10_000).optional().describe('local words to plant (default: by the number of users)'),
  vocabulary: z.int().min(100).max(5e6).default(20_000).describe('common words, which say nothing of place'),
  language: z.enum(['latin', 'korean']).default('latin').describe('what the posts are written in'),
  ids: z.enum(['numeric', 'long']).default('numeric').describe('user ids, as numbers or as 32 characters'),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0)
    .describe('the same seed gives the same world'),
});

export type WorldSettings = z.output<typeof worldSchema>;
export type WorldRequest = z.input<typeof worldSchema>;
