import { sumCounts } from '../stats/sums.ts';
import type { Survey } from './survey.ts';

/** What the files make when read as one run, with repeats and deleted posts gone. */
export interface Totals {
  readonly users: number;
  /** Those who are in the files, but opted out, closed their account or were excluded. */
  readonly excluded: number;
  readonly posts: number;
  readonly postsWithText: number;
  readonly postsWithPlace: number;
  readonly feeds: number;
  readonly seeds: number;
  readonly seedsForFusion: number;
  readonly usersWithProfilePlace: number;
  /** Pairs of users with any tie, as `infer` counts them. */
  readonly ties: number;
  /** Those that `median` would use. The next two count by these. */
  readonly tiesForMedian: number;
  readonly usersWithTies: number;
  readonly seedsWithTies: number;
  readonly reciprocalMentions: number;
  readonly oneWayMentions: number;
  readonly oneWayFollows: number;
}

const FEW_SEEDS = 100;

const some = (count: number, noun: string): string =>
  `${count === 0 ? 'No' : `Only ${count}`} ${noun}${count === 1 ? '' : 's'}`;

function adviseOnSeeds({ seeds, postsWithPlace, usersWithProfilePlace }: Totals, minGpsPosts: number): string[] {
  if (seeds >= FEW_SEEDS) return [];
  const mends = [
    'give homes with --seeds',
    ...(postsWithPlace > 0 && minGpsPosts > 1
      ? [`lower --min-gps-posts from ${minGpsPosts} (${postsWithPlace} posts have a place)`]
      : []),
    ...(usersWithProfilePlace > seeds
      ? [`try --seed-from gps,profile (${usersWithProfilePlace} profiles name a place)`]
      : []),
  ];
  const outcome = seeds === 0 ? "the papers' methods have nothing to start from" : "the papers' methods will be rough";
  return [
    `${some(seeds, 'seed')}: ${outcome}, and \`fusion\` will lean on tags, profiles, bios and place names. To get more, ${mends.join(', or ')}.`,
  ];
}

function adviseOnTies(totals: Totals): string[] {
  const { users, seeds, usersWithTies, seedsWithTies, reciprocalMentions, oneWayMentions, oneWayFollows } = totals;
  const ties = totals.tiesForMedian;
  if (ties > 0 && seeds > 0 && seedsWithTies === 0 && ties > reciprocalMentions) {
    return ['No seed has a tie, so nothing can spread. Do the files write the same ids in the same way?'];
  }
  if (usersWithTies >= users / 2) return [];
  if (oneWayMentions > reciprocalMentions) {
    return [
      `${some(reciprocalMentions, 'reciprocal mention')}: \`median\` will locate few users. \`fusion\` and --mentions any also use the ${oneWayMentions} that go one way.`,
    ];
  }
  if (oneWayFollows > ties) {
    return [
      `${some(ties, 'mutual tie')}: \`median\` will locate few users. \`fusion\` also uses the ${oneWayFollows} follows that go one way.`,
    ];
  }
  if (ties > 0) return [`Only ${usersWithTies} of ${users} users have a tie: \`median\` cannot locate the others.`];
  return totals.postsWithText > 0
    ? ['No ties: `median` will locate only the seeds. `fusion` and `words` use the text.']
    : ['No ties and no text: add --edges, --follows or --posts to locate anyone beyond the seeds.'];
}

function adviseOnTags(surveys: readonly Survey[]): string[] {
  const { postsWithBoxOnly: tagged, postsWithStateTagOnly: wide } = sumCounts(surveys.map(({ counts }) => counts));
  if (!(wide > tagged / 10)) return [];
  return [
    `${wide > tagged / 2 ? 'Most' : 'Many'} place tags (${wide} of ${tagged}) are whole states or countries. They make no seeds: \`fusion\` uses them as evidence, and the papers' methods not at all.`,
  ];
}

/** What a user should know before running `infer` on these files. */
export function advise(surveys: readonly Survey[], totals: Totals, minGpsPosts: number): string[] {
  const repeated = surveys.filter(({ kind, counts, users }) => kind === 'seeds' && counts.seeds > 2 * users);
  return [
    ...repeated.map(({ name }) => `${name} has several points a user. If they are check-ins, give it as --posts.`),
    ...adviseOnSeeds(totals, minGpsPosts),
    ...(totals.seedsForFusion < totals.seeds
      ? [
          `\`fusion\` takes no home from a day or two of posts, so it has ${totals.seedsForFusion} of the ${totals.seeds} seeds.`,
        ]
      : []),
    ...adviseOnTags(surveys),
    ...adviseOnTies(totals),
    ...(totals.feeds > 0 ? [`Accounts that look like bots or feeds, whose posts make no seeds: ${totals.feeds}.`] : []),
  ];
}
