import type { LatLon } from '../geo/vectors.ts';
import { DAY_MS } from '../input/values/time.ts';
import { createWordDraw } from './local-words.ts';
import { moveKm } from './population.ts';
import { Draws } from './random.ts';
import { activity } from './ties.ts';
import { VOCABULARIES } from './vocabulary.ts';
import type { World } from './world.ts';

export interface WorldPost {
  /** A user's number, as `World.userOf` gives it. */
  readonly user: number;
  readonly timeMs: number;
  readonly text: string;
  readonly gps?: LatLon;
}

const START_MS = Date.UTC(2024, 0, 1);
/** A seed's first posts are at home and carry GPS, so that the posts alone make them a seed. */
const HOME_POSTS = 6;
const SEED_GPS_SHARE = 0.6;
/** Other users have a GPS post or two, too few to make a home. */
const STRAY_GPS_SHARE = 0.02;
const STRAY_GPS_POSTS = 2;
const TRAVEL_SHARE = 0.04;
const ERRAND_SHARE = 0.2;
const MENTION_SHARE = 0.3;
const ANSWER_SHARE = 0.5;
const LOCAL_ACCOUNT_SHARE = 0.04;

export const handleOf = (user: number): string => `u${user}`;

/** Every post: each user's own, and the answers that make some of their mentions reciprocal. */
export function* worldPosts(world: World): Generator<WorldPost> {
  const { settings, population, ties, userOf } = world;
  const { users, townOf, homeOf } = population;
  const vocabulary = VOCABULARIES[settings.language];
  const drawWords = createWordDraw(population, world.words);
  const draws = new Draws(settings.seed, 'posts');
  const [{ name }] = population.towns;
  const talk = [` Stay safe ${name}`, ` flooding in ${name}`, ` #${name.replaceAll(' ', '')}`, ' via @desk0_0'];
  const friends = new Int32Array(ties.most);
  const around = (point: LatLon, km: number): LatLon =>
    moveKm(point, (draws.next() - draws.next()) * km, (draws.next() - draws.next()) * km);

  function write(town: number, place: LatLon): string {
    const words = Array.from({ length: 5 + draws.below(8) }, () => vocabulary.common(draws.zipf(settings.vocabulary)));
    for (const word of drawWords(town, place, draws)) words.splice(draws.below(words.length + 1), 0, word);
    return words.map((word) => word + vocabulary.endings[draws.below(vocabulary.endings.length)]).join(' ');
  }

  for (let row = 0; row < users; row++) {
    const resident = world.residentAt(row);
    const [user, home, isSeed] = [userOf(resident), homeOf(resident), world.isSeed(resident) && !settings.boxSeeds];
    const friendCount = ties.draw(resident, friends);
    const homePosts = isSeed ? HOME_POSTS : 0;
    // A third of the mean is flat, so that quiet users still write something.
    const count = Math.max(
      homePosts,
      draws.restart(resident).rounded((world.posts * (1 + 2 * activity(resident))) / 3),
    );
    for (let post = 0; post < count; post++) {
      const whereabouts = post < homePosts ? 1 : draws.next();
      const host = whereabouts < TRAVEL_SHARE ? draws.below(users) : resident;
      const place = around(host === resident ? home : homeOf(host), whereabouts < ERRAND_SHARE ? 8 : 0.5);
      // Two days apart, so that no journey is too fast for a person.
      const timeMs = START_MS + Math.floor((2 * post + draws.next() / 2) * DAY_MS);
      const gpsShare = isSeed ? SEED_GPS_SHARE : post < STRAY_GPS_POSTS ? STRAY_GPS_SHARE : 0;
      const gps = post < homePosts || draws.next() < gpsShare ? place : undefined;
      const friend = friendCount > 0 && draws.next() < MENTION_SHARE ? friends[draws.below(friendCount)] : -1;
      const to = friend < 0 ? '' : `@${handleOf(userOf(friend))} `;
      const about = draws.next() < LOCAL_ACCOUNT_SHARE ? ` @desk${townOf(host)}_${draws.zipf(4)}` : '';
      const event = settings.eventShare > 0 && draws.next() < settings.eventShare ? talk[draws.below(talk.length)] : '';
      yield { user, timeMs, gps, text: to + write(townOf(host), place) + about + event };
      if (friend >= 0 && !ties.isHub(friend) && draws.next() < ANSWER_SHARE) {
        const answer = write(townOf(friend), around(homeOf(friend), 0.5));
        yield { user: userOf(friend), timeMs: timeMs + DAY_MS / 24, text: `@${handleOf(user)} ${answer}` };
      }
    }
  }
}
