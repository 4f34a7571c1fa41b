import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Home, Split } from './run.ts';

export interface Dataset {
  readonly name: string;
  /** The papers' method for such data. */
  readonly rival: string;
  splits(folder: string): Split[];
}

const FOLDS = 5;

/** The first 8 hex digits of the id's SHA-256, as a share. Every split is cut on this. */
export const drawOf = (id: string): number => createHash('sha256').update(id).digest().readUInt32BE(0) / 2 ** 32;

export function readRows(path: string): string[][] {
  const bytes = readFileSync(path);
  const lines = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().split('\n');
  return lines.filter((line) => line !== '').map((line) => line.split('\t'));
}

export const table = (header: string, rows: readonly Home[]): string =>
  `${[header, ...rows.map((row) => row.join('\t'))].join('\n')}\n`;
export const seedTable = (homes: readonly Home[]): string => table('user_id\tlat\tlon', homes);
const postLines = (posts: readonly (readonly string[])[]): string =>
  posts.map(([user_id, text], post_id) => `${JSON.stringify({ user_id, post_id: String(post_id), text })}\n`).join('');

/** Those with a home whose draw is under their share are seeds, and the others with a home and a tie are scored. */
export function brightkite(folder: string, shareOf: (home: Home) => number): Split & { seeds: Home[] } {
  const edges = readRows(join(folder, 'brightkite/edges.tsv')).slice(1);
  const homes = readRows(join(folder, 'brightkite/homes.tsv')).slice(1);
  const tied = new Set(edges.flat());
  const isSeed = (home: Home): boolean => drawOf(home[0]) < shareOf(home);
  const [seeds, truth] = [homes.filter(isSeed), homes.filter((home) => !isSeed(home) && tied.has(home[0]))];
  return { inputs: { edges: table('source\ttarget', edges), seeds: seedTable(seeds) }, seeds, truth };
}

function folds(posts: string, homes: readonly Home[], otherSeeds: readonly Home[]): Split[] {
  return Array.from({ length: FOLDS }, (_, fold) => {
    const isScored = ([id]: Home): boolean => Math.floor(drawOf(id) * FOLDS) === fold;
    const seeds = seedTable([...otherSeeds, ...homes.filter((home) => !isScored(home))]);
    return { inputs: { posts, seeds }, truth: homes.filter(isScored) };
  });
}

/** `rewrite` lets a row of the table take one kind of evidence away. */
export function geotext(folder: string, rewrite: (tweet: string) => string = (tweet) => tweet): Split[] {
  const users = readRows(join(folder, 'geotext/user_info.dev.gz'));
  const posts = users.flatMap(([id, , , ...text]) =>
    text
      .join(' ')
      .split(' ||| ')
      .map((tweet) => [id, rewrite(tweet)]),
  );
  const homes = users.map((user) => user.slice(0, 3));
  return folds(postLines(posts), homes, readRows(join(folder, 'geotext/train-homes.tsv')).slice(1));
}

function vardial(folder: string): Split[] {
  const rows = readRows(join(folder, 'vardial-bcms/dev.tsv.gz'));
  const posts = rows.map(([, , ...text], row) => [String(row), text.join(' ')]);
  return folds(
    postLines(posts),
    rows.map(([lat, lon], row) => [String(row), lat, lon]),
    [],
  );
}

const MENTION = /@\w+/g;

export const DATASETS: readonly Dataset[] = [
  { name: 'brightkite-80', rival: 'median', splits: (folder) => [brightkite(folder, () => 0.8)] },
  { name: 'brightkite-5', rival: 'median', splits: (folder) => [brightkite(folder, () => 0.05)] },
  { name: 'geotext', rival: 'words', splits: (folder) => geotext(folder) },
  {
    name: 'geotext-mentions',
    rival: 'median',
    splits: (folder) => geotext(folder, (tweet) => (tweet.match(MENTION) ?? []).join(' ')),
  },
  { name: 'geotext-words', rival: 'words', splits: (folder) => geotext(folder, (tweet) => tweet.replace(MENTION, '')) },
  { name: 'vardial', rival: 'words', splits: vardial },
];
