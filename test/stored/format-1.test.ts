import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../dist/cli/library.js';
import { sphereKm } from '../../shared/geo/distance.ts';
import { folderWith, whereabouts } from '../support/command.ts';

// Version 0.1.0 wrote format-1/run (less its report.html), from `generate --users 300 --country US --seed-share 0.4
// --profile-share 0.2 --vocabulary 150 --posts 6`, and gave the answers in format-1/answers.jsonl. Never renew them.

const STORED = join(import.meta.dirname, 'format-1');
const answers = readFileSync(join(STORED, 'answers.jsonl'), 'utf8').trimEnd().split('\n').map(JSON.parse);
const answersOf = (kind) => answers.flatMap((answer) => answer[kind] ?? []);
const table = Papa.parse(readFileSync(join(STORED, 'run/locations.csv'), 'utf8').trimEnd(), { header: true }).data;

function copyOfRun() {
  const folder = folderWith();
  cpSync(join(STORED, 'run'), join(folder, 'run'), { recursive: true });
  return folder;
}

async function open() {
  const run = await openRun(join(copyOfRun(), 'run'));
  onTestFinished(() => run.close());
  return run;
}

test('a run of format 1 gives every row of its own table', async () => {
  const rows = [];
  for await (const row of (await open()).rows()) rows.push(row);
  const asCell = (value, cell) => (typeof value === 'number' && value === Number(cell) ? cell : (value ?? ''));
  const cells = rows.map((row, at) =>
    Object.fromEntries(Object.entries(table[at]).map(([column, cell]) => [column, asCell(row[column], cell)])),
  );
  expect(cells).toEqual(table);
});

test('it gives the explanations and the words that it gave', async () => {
  const run = await open();
  const placed = ({ explanation, ...row }) => ({
    ...row,
    explanation: explanation && {
      ...explanation,
      runners_up: explanation.runners_up.map(({ lat, lon, probability }) => ({ lat, lon, probability })),
    },
  });
  for (const user of answersOf('user')) {
    expect(await run.user(user.user_id, { explain: true })).toMatchObject(placed(user));
  }
  for (const word of answersOf('word')) expect(await run.word(word.word)).toEqual(word);
});

test('its model still places unseen users where it did', async () => {
  const run = await open();
  for (const { person, lat, lon } of answersOf('locate')) {
    const { estimate } = await run.locate(person);
    expect(sphereKm(estimate.lat, estimate.lon, lat, lon)).toBeLessThan(30);
  }
});

test('it is counted by area', () => {
  const { stdout } = whereabouts(copyOfRun(), 'aggregate', 'run', '--by', 'region', '--json');
  const groups = stdout.trimEnd().split('\n').map(JSON.parse);
  const inCalifornia = table.filter((row) => row.region === 'California').length;
  expect(groups.find((group) => group.region === 'California').authors).toBe(inCalifornia);
});
