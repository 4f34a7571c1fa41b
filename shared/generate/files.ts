import type { WorldTown } from './population.ts';
import { handleOf, worldPosts } from './posts.ts';
import { Draws } from './random.ts';
import { idOf, RowWriter } from './row-writer.ts';
import { tagWriter } from './tags.ts';
import type { World } from './world.ts';

export const WORLD_FILES = [
  'edges.tsv',
  'seeds.tsv',
  'truth.tsv',
  'posts.tsv',
  'planted-words.tsv',
  'profiles.tsv',
  'tags.jsonl',
] as const;
export type WorldFileName = (typeof WORLD_FILES)[number];

const USERS_A_CHUNK = 1000;

/** Yields a file in chunks, and returns its number of rows. */
export type Chunks = Generator<Uint8Array, number>;

/** Calls `writeRows` for each resident in the files' order; it gives the number of rows that it wrote. */
function* byResident(world: World, header: string[], writeRows: (resident: number, out: RowWriter) => number): Chunks {
  const out = new RowWriter(world.settings.ids, header);
  let [row, written] = [0, 0];
  // The hot loop is a plain function, which the engine optimises better than a generator's body.
  const fill = (): void => {
    while (row < world.settings.users && !out.isFull) written += writeRows(world.residentAt(row++), out);
  };
  while (row < world.settings.users) {
    fill();
    yield out.take();
  }
  return written;
}

function edges(world: World): Chunks {
  const { ties, userOf } = world;
  const friends = new Int32Array(ties.most);
  return byResident(world, ['source', 'target'], (resident, out) => {
    const user = userOf(resident);
    const count = ties.draw(resident, friends);
    for (let tie = 0; tie < count; tie++) out.id(user).id(userOf(friends[tie])).endRow();
    return count;
  });
}

function homes(world: World, isListed: (resident: number) => boolean): Chunks {
  return byResident(world, ['user_id', 'lat', 'lon'], (resident, out) => {
    if (!isListed(resident)) return 0;
    out.id(world.userOf(resident)).point(world.population.homeOf(resident)).endRow();
    return 1;
  });
}

function* posts(world: World): Chunks {
  const out = new RowWriter(world.settings.ids, [
    'user_id',
    'screen_name',
    'post_id',
    'created_at',
    'lat',
    'lon',
    'text',
  ]);
  let written = 0;
  for (const { user, timeMs, gps, text } of worldPosts(world)) {
    out.id(user).text(handleOf(user)).text(`${++written}`).text(new Date(timeMs).toISOString());
    (gps ? out.point(gps) : out.text('').text('')).text(text).endRow();
    if (out.isFull) yield out.take();
  }
  yield out.take();
  return written;
}

/** The share of profiles that name another user's town, and again the share that give another user's time zone. */
const WRONG_PROFILE_SHARE = 0.15;

function profiles(world: World): Chunks {
  const { users, towns, townOf } = world.population;
  const draws = new Draws(world.settings.seed, 'profiles');
  const claimedTown = (resident: number): WorldTown =>
    towns[townOf(draws.next() < WRONG_PROFILE_SHARE ? draws.below(users) : resident)];
  return byResident(world, ['user_id', 'location', 'time_zone'], (resident, out) => {
    if (draws.restart(resident).next() >= world.settings.profileShare) return 0;
    const { name, countryCode } = claimedTown(resident);
    const hours = Math.round(claimedTown(resident).lon / 15);
    out
      .id(world.userOf(resident))
      .text(`${name}, ${countryCode}`)
      .text(`UTC${hours < 0 ? '' : '+'}${hours}`)
      .endRow();
    return 1;
  });
}

function* tags(world: World): Chunks {
  const [linesOf, { users, ids }] = [tagWriter(world), world.settings];
  let written = 0;
  for (let first = 0; first < users; first += USERS_A_CHUNK) {
    const lines = Array.from({ length: Math.min(USERS_A_CHUNK, users - first) }, (_, at) =>
      world.residentAt(first + at),
    ).flatMap((resident) => linesOf(resident, idOf(world.userOf(resident), ids)));
    written += lines.length;
    yield Buffer.from(lines.join(''));
  }
  return written;
}

function* plantedWords({ settings, words }: World): Chunks {
  const out = new RowWriter(settings.ids, ['word', 'lat', 'lon', 'alpha', 'c']);
  for (const word of words) out.text(word.word).point(word).text(`${word.alpha}`).text(`${word.c}`).endRow();
  yield out.take();
  return words.length;
}

/** A world's files, each made as it is read. `truth.tsv` holds the home of everyone who is no seed. */
export function worldFiles(world: World): [name: WorldFileName, chunks: Chunks][] {
  const files: [WorldFileName, Chunks][] = [
    ['edges.tsv', edges(world)],
    ...(world.settings.boxSeeds ? [] : [['seeds.tsv', homes(world, world.isSeed)] as [WorldFileName, Chunks]]),
    ['truth.tsv', homes(world, (resident) => !world.isSeed(resident))],
  ];
  if (world.posts > 0) files.push(['posts.tsv', posts(world)], ['planted-words.tsv', plantedWords(world)]);
  if (world.settings.profileShare > 0) files.push(['profiles.tsv', profiles(world)]);
  if (world.settings.boxSeeds || world.settings.stateTagShare > 0) files.push(['tags.jsonl', tags(world)]);
  return files;
}
