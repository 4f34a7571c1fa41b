import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { attributeReader } from '../../shared/ingest/attributes.ts';
import { INDEXED } from '../../shared/ingest/steps/index-shard.ts';
import { INPUT_STAGES } from '../../shared/pipeline/stages.ts';
import { POSTS, USER_ATTRIBUTES, USERS } from '../../shared/run/load.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';
import { jsonLines } from '../support/prepared.ts';

const LONG = 'sixteen letters and more, ';
const said = fc.constantFrom(undefined, '', 'Ames', 'Évora', LONG, `${LONG}a`, `${LONG}b`);
const copy = fc.record({
  user: fc.constantFrom('1', '1', '1', '2', '3'),
  post: fc.nat(20),
  day: fc.integer({ min: 1, max: 4 }),
  text: fc.constantFrom('b', 'é', 'ab', `${LONG}b`, `${LONG}a`),
  location: said,
  description: said,
});
const tweetOf = ({ user, post, day, text, location, description }) => ({
  id_str: `${user}0${post}`,
  created_at: `2024-03-0${day}T12:00:00Z`,
  text,
  user: { id_str: user, location, description },
});
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** What the last day that states a field says of it, and whether an earlier one said something else. */
function latestOf(copies, field) {
  const stating = copies.filter((one) => one[field] !== undefined);
  const last = Math.max(...stating.map(({ day }) => day));
  const texts = [...new Set(stating.flatMap((one) => (one.day === last && one[field]) || []))].sort(byBytes);
  return { texts, isReplaced: stating.some((one) => one[field] && !texts.includes(one[field])) };
}

function longestTexts(copies) {
  const richestFirst = copies.toSorted(
    (a, b) => Buffer.byteLength(b.text) - Buffer.byteLength(a.text) || byBytes(a.text, b.text),
  );
  return [...new Set(copies.map(({ post }) => post))].map((id) => richestFirst.find(({ post }) => post === id).text);
}

test('copies of posts and versions of profiles settle as by a plain reckoning', async () => {
  const settles = async (copies) => {
    const driver = await createMemoryDriver({ posts: jsonLines(copies.map(tweetOf)) }, { method: 'median', shards: 1 });
    await driver.walk(INPUT_STAGES);
    const run = driver.view();
    const [users, posts] = [await USERS.load(run, 0), await POSTS.load(run, 0)];
    const attributesOf = attributeReader(await USER_ATTRIBUTES.load(run, 0));
    const texts = Array.from(posts.offsets.subarray(1), (_, post) => stringReader(posts)(post));
    let replaced = 0;
    for (const row of users.flags.keys()) {
      const own = copies.filter(({ user }) => user === stringReader(users)(row));
      const [bio, location] = [latestOf(own, 'description'), latestOf(own, 'location')];
      replaced += Number(bio.isReplaced || location.isReplaced);
      expect(attributesOf(row)).toEqual([
        ...bio.texts.map((text) => ({ name: 'bio', text })),
        ...location.texts.map((text) => ({ name: 'location', text })),
      ]);
      expect(users.posts[row]).toBe(longestTexts(own).length);
      expect(texts.slice(posts.firstPost[row], posts.firstPost[row + 1]).sort()).toEqual(longestTexts(own).sort());
    }
    expect((await INDEXED.load(run, 0)).counts['skipped:profiles that were since replaced']).toBe(replaced);
  };
  await fc.assert(fc.asyncProperty(fc.array(copy, { minLength: 1, maxLength: 200, size: 'max' }), settles), {
    seed: 1,
    numRuns: 40,
  });
});
