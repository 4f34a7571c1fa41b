import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../dist/cli/library.js';
import { sphereKm } from '../../shared/geo/distance.ts';
import { folderWith, whereabouts } from '../support/command.ts';

// The release of each format wrote its `run` (less report.html) from a generated world of 300 users, and gave the
// answers beside it. That of format 2 has two districts, and user 17 erased. Never renew them.

describe.each([1, 2])('a run of format %i', (format) => {
  const STORED = join(import.meta.dirname, `format-${format}`);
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

  test('it gives every row of its own table', async () => {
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
    const { stdout } = whereabouts(copyOfRun(), 'aggregate', 'run', '--by', 'region', '--min-size', '1', '--json');
    const groups = stdout.trimEnd().split('\n').map(JSON.parse);
    const inCalifornia = table.filter((row) => row.region === 'California').length;
    const { authors } = groups.find((group) => group.region === 'California');
    // Format 1 has no posteriors, so its names are counted.
    expect(Math.abs(authors - inCalifornia)).toBeLessThanOrEqual(format === 1 ? 0 : 5);
  });
});
