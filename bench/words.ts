// Tokenising rates, and the word fit at Ryoo and Moon's scale: 2.8M GPS posts and a vocabulary of 800,000.
//   npm run build && npx tsx bench/words.ts [--scale 0.1] [--threads 2] [--text FILE ...]
// The posts are generated. Each --text file, with one real post a line, is tokenised as well.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { writeWorld } from '../cli/write-world.ts';
import { toStringTable } from '../shared/bytes/string-table.ts';
import { generateWorld } from '../shared/generate/in-memory.ts';
import { worldSchema } from '../shared/generate/settings.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { tokeniseTexts } from '../shared/words/tokens.ts';

const { values } = parseArgs({
  options: {
    scale: { type: 'string', default: '1' },
    threads: { type: 'string', default: '2' },
    text: { type: 'string', multiple: true, default: [] },
  },
});
const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const FIT_STEPS = ['gather-words', 'map-posts', 'fit-words', 'choose-words'];
const LATER_STEPS = ['profile-words', 'word-clues', 'locate-by-words'];
const whole = (value: number): string => Math.round(value).toLocaleString('en');

function timeTokenising(name: string, texts: readonly string[]): void {
  const table = toStringTable(texts);
  const started = performance.now();
  const { tokens, hashes } = tokeniseTexts(table);
  const seconds = (performance.now() - started) / 1000;
  const size = `${whole(texts.length)} posts, ${whole(tokens.length)} tokens, ${whole(hashes.length)} words`;
  console.log(`${name}: ${whole(texts.length / seconds)} posts a second on one thread (${size})`);
}

async function timeFit(folder: string, scale: number): Promise<void> {
  const users = Math.round(22_525 * scale);
  const vocabulary = Math.round(850_000 * scale);
  await writeWorld(
    worldSchema.parse({ users, vocabulary, posts: 205, words: 40, seedShare: 1, ties: 0, country: 'KR' }),
    folder,
  );
  const out = join(folder, 'run');
  const flags = ['--posts', join(folder, 'posts.tsv'), '--method', 'words', '--threads', values.threads, '--out', out];
  execFileSync(process.execPath, [COMMAND, 'infer', ...flags], { stdio: 'ignore' });
  const { steps, counts }: RunRecord = JSON.parse(readFileSync(join(out, 'run.json'), 'utf8'));
  let fitSeconds = 0;
  for (const { step, parts, seconds, counts: found } of steps) {
    if (!['tokenise', ...FIT_STEPS, ...LATER_STEPS].includes(step)) continue;
    // A step's seconds are summed over its parts, which the threads share.
    const sharedSeconds = seconds / Math.min(parts, Number(values.threads));
    if (FIT_STEPS.includes(step)) fitSeconds += sharedSeconds;
    const rate = step === 'tokenise' ? `, ${whole(counts.posts / sharedSeconds)} posts a second` : '';
    console.log(`${step}: ${sharedSeconds.toFixed(1)} s in ${parts} parts${rate} ${JSON.stringify(found)}`);
  }
  console.log(`The fit, after tokenising: ${fitSeconds.toFixed(1)} s on ${values.threads} threads`);
}

for (const file of values.text) timeTokenising(file, readFileSync(file, 'utf8').trimEnd().split('\n'));
for (const language of ['latin', 'korean'] as const) {
  const { posts } = generateWorld({ users: 10_000, language });
  timeTokenising(
    `generated ${language}`,
    posts.map(({ text }) => text),
  );
}
const folder = mkdtempSync(join(tmpdir(), 'whereabouts-bench-'));
await timeFit(folder, Number(values.scale)).finally(() => rmSync(folder, { recursive: true }));
