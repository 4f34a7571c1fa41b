import { IntList } from '../bytes/growing.ts';
import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';
import type { Tokens } from './tokens.ts';
import { SITE, type TrainingPosts } from './training.ts';
import { MIN_WORD_USERS } from './word-table.ts';

/** Marks a use whose user is that of the use before it. */
export const SAME_USER = -2;

/** Where one word was used. Uses come in the order of their users' numbers, so sums over them ignore the sharding. */
export interface Uses {
  /** `SITE` numbers a use: a unit vector, and how many of one user's posts there hold the word. */
  readonly sites: Float32Array;
  /** For a user's first use, their held-out group or -1; for their others, `SAME_USER`. */
  readonly marks: Int8Array;
}

/** The uses of many words, which are the table's strings. Word `i` has those from `firstUse[i]` to `firstUse[i + 1]`. */
export interface WordUses extends StringTable, Uses {
  readonly firstUse: Uint32Array;
}

/** Turns a shard's training posts from words by post into uses by word, sent to `parts` by the word's hash. */
export function partitionUses(tokens: Tokens, training: TrainingPosts, parts: number): WordUses[] {
  const { useWords, useSites, usePosts, counts } = listUses(tokens, training);
  const wordsOfPart = Array.from({ length: parts }, (): number[] => []);
  counts.forEach((count, word) => {
    if (count > 0) wordsOfPart[(tokens.hashes[word] >>> 0) % parts].push(word);
  });
  const sites = new Float32Array(useWords.length * SITE);
  const marks = new Int8Array(useWords.length);
  const next = new Uint32Array(counts.length);
  const wordAt = stringReader(tokens);
  let end = 0;
  const sent = wordsOfPart.map((words) => {
    const start = end;
    const firstUse = new Uint32Array(words.length + 1);
    words.forEach((word, at) => {
      next[word] = end;
      end += counts[word];
      firstUse[at + 1] = end - start;
    });
    const uses = { sites: sites.subarray(start * SITE, end * SITE), marks: marks.subarray(start, end) };
    return { ...toStringTable(words.map(wordAt)), firstUse, ...uses };
  });
  const lastRow = new Int32Array(counts.length).fill(-1);
  for (let use = 0; use < useWords.length; use++) {
    const word = useWords[use];
    const site = useSites[use];
    const to = next[word]++;
    for (let axis = 0; axis < 3; axis++) sites[to * SITE + axis] = training.sites[site * SITE + axis];
    sites[to * SITE + 3] = usePosts[use];
    marks[to] = lastRow[word] === training.rows[site] ? SAME_USER : training.groups[site];
    lastRow[word] = training.rows[site];
  }
  return sent;
}

function listUses(
  { firstToken, tokens, hashes }: Tokens,
  { siteOfPost }: TrainingPosts,
): Record<'useWords' | 'useSites' | 'usePosts' | 'counts', Int32Array> {
  const [useWords, useSites, usePosts] = [new IntList(), new IntList(), new IntList()];
  const counts = new Int32Array(hashes.length);
  const lastPost = new Int32Array(hashes.length).fill(-1);
  const lastUse = new Int32Array(hashes.length);
  for (let post = 0; post < siteOfPost.length; post++) {
    const site = siteOfPost[post];
    if (site < 0) continue;
    for (let token = firstToken[post]; token < firstToken[post + 1]; token++) {
      const word = tokens[token];
      const before = lastPost[word];
      if (before === post) continue;
      lastPost[word] = post;
      if (before >= 0 && siteOfPost[before] === site) usePosts.values[lastUse[word]]++;
      else {
        lastUse[word] = useWords.length;
        counts[word]++;
        useWords.push(word);
        useSites.push(site);
        usePosts.push(1);
      }
    }
  }
  return { useWords: useWords.view(), useSites: useSites.view(), usePosts: usePosts.view(), counts };
}

export function countUsers(marks: Int8Array): number {
  let users = 0;
  for (let use = 0; use < marks.length; use++) if (marks[use] !== SAME_USER) users++;
  return users;
}

/** Joins what the shards sent to one part, and gives each wanted word that has enough users. */
export function* joinUses(
  sent: readonly WordUses[],
  isWanted: (word: string) => boolean = () => true,
): Generator<[word: string, uses: Uses]> {
  /** For each word, pairs of a shard and the word's position in what that shard sent. */
  const entries = new Map<string, number[]>();
  sent.forEach((part, shard) => {
    const wordAt = stringReader(part);
    for (let at = 0; at < part.firstUse.length - 1; at++) {
      const word = wordAt(at);
      const known = entries.get(word);
      if (known) known.push(shard, at);
      else if (isWanted(word)) entries.set(word, [shard, at]);
    }
  });
  for (const [word, pairs] of entries) {
    let count = 0;
    for (let pair = 0; pair < pairs.length; pair += 2) {
      const { firstUse } = sent[pairs[pair]];
      count += firstUse[pairs[pair + 1] + 1] - firstUse[pairs[pair + 1]];
    }
    if (count < MIN_WORD_USERS) continue;
    const uses = { sites: new Float32Array(count * SITE), marks: new Int8Array(count) };
    for (let pair = 0, to = 0; pair < pairs.length; pair += 2) {
      const from = sent[pairs[pair]];
      const end = from.firstUse[pairs[pair + 1] + 1];
      for (let use = from.firstUse[pairs[pair + 1]]; use < end; use++) copyUse(from, use, uses, to++);
    }
    if (countUsers(uses.marks) >= MIN_WORD_USERS) yield [word, uses];
  }
}

function copyUse(from: Uses, use: number, into: Uses, to: number): void {
  for (let field = 0; field < SITE; field++) into.sites[to * SITE + field] = from.sites[use * SITE + field];
  into.marks[to] = from.marks[use];
}

/** A word's uses as if one held-out group had never posted. */
export function withoutGroup(uses: Uses, group: number): Uses {
  const rest = { sites: new Float32Array(uses.sites.length), marks: new Int8Array(uses.marks.length) };
  let kept = 0;
  for (let use = 0, isOut = false; use < uses.marks.length; use++) {
    if (uses.marks[use] !== SAME_USER) isOut = uses.marks[use] === group;
    if (!isOut) copyUse(uses, use, rest, kept++);
  }
  return { sites: rest.sites.subarray(0, kept * SITE), marks: rest.marks.subarray(0, kept) };
}
