import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type Locality, localityAt } from '../../shared/places/locality.ts';
import type { Home, Split } from './run.ts';

const FOLDS = 5;

/** The first 8 hex digits of the id's SHA-256, as a share. Every split is cut on this. */
export const drawOf = (id: string): number => createHash('sha256').update(id).digest().readUInt32BE(0) / 2 ** 32;

export const localityOf = ([, lat, lon]: Home): Locality => localityAt(+lat, +lon);
export const isCalifornian = (home: Home): boolean => localityOf(home).region === 'California';

export function readRows(path: string): string[][] {
  const bytes = readFileSync(path);
  const lines = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().split('\n');
  return lines.filter((line) => line !== '').map((line) => line.split('\t'));
}

export const table = (header: string, rows: readonly Home[]): string =>
  `${[header, ...rows.map((row) => row.join('\t'))].join('\n')}\n`;
export const seedTable = (homes: readonly Home[]): string => table('user_id\tlat\tlon', homes);
export const edgeTable = (edges: readonly Home[]): string => table('source\ttarget', edges);

/** Each post is its author and its text. */
export const postLines = (posts: readonly (readonly string[])[]): string =>
  posts.map(([user_id, text], post_id) => `${JSON.stringify({ user_id, post_id: String(post_id), text })}\n`).join('');

export const brightkiteGraph = (folder: string): { edges: Home[]; homes: Home[] } => ({
  edges: readRows(join(folder, 'brightkite/edges.tsv')).slice(1),
  homes: readRows(join(folder, 'brightkite/homes.tsv')).slice(1),
});

/** Those with a home whose draw is under their share are seeds, and the others with a home and a tie are scored. */
export function brightkite(folder: string, shareOf: (home: Home) => number): Split & { seeds: Home[] } {
  const { edges, homes } = brightkiteGraph(folder);
  const tied = new Set(edges.flat());
  const isSeed = (home: Home): boolean => drawOf(home[0]) < shareOf(home);
  const [seeds, truth] = [homes.filter(isSeed), homes.filter((home) => !isSeed(home) && tied.has(home[0]))];
  return { inputs: { edges: edgeTable(edges), seeds: seedTable(seeds) }, seeds, truth };
}

/** Users with a known home, their posts, and the homes of other users whom those mention. */
export interface Corpus {
  readonly homes: Home[];
  readonly posts: string[][];
  readonly otherSeeds: Home[];
}

export function folds({ homes, posts, otherSeeds }: Corpus): Split[] {
  const lines = postLines(posts);
  return Array.from({ length: FOLDS }, (_, fold) => {
    const isScored = ([id]: Home): boolean => Math.floor(drawOf(id) * FOLDS) === fold;
    const seeds = seedTable([...otherSeeds, ...homes.filter((home) => !isScored(home))]);
    return { inputs: { posts: lines, seeds }, truth: homes.filter(isScored) };
  });
}

export function geotext(folder: string): Corpus {
  const users = readRows(join(folder, 'geotext/user_info.dev.gz'));
  const tweetsOf = (cells: readonly string[]): string[] => cells.join(' ').split(' ||| ');
  return {
    homes: users.map((user) => user.slice(0, 3)),
    posts: users.flatMap(([id, , , ...text]) => tweetsOf(text).map((tweet) => [id, tweet])),
    otherSeeds: readRows(join(folder, 'geotext/train-homes.tsv')).slice(1),
  };
}

export function geotextWithoutSeeds(folder: string): Split {
  const { homes, posts } = geotext(folder);
  return { inputs: { posts: postLines(posts) }, truth: homes };
}

export function vardial(folder: string): Corpus {
  const rows = readRows(join(folder, 'vardial-bcms/dev.tsv.gz'));
  return {
    homes: rows.map(([lat, lon], row) => [String(row), lat, lon]),
    posts: rows.map(([, , ...text], row) => [String(row), text.join(' ')]),
    otherSeeds: [],
  };
}
