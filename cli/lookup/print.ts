import type { Erasure } from '../../shared/erasure/erasures.ts';
import type { LikelyArea, Reasoning, UserRow, WordRow } from '../../shared/stored/answers.ts';
import { rivalsAt } from '../../shared/stored/describe.ts';
import {
  describeBasis,
  describeReport,
  tellingWords,
  unnamedCountry,
  whyUnlocated,
} from '../../shared/stored/explanation.ts';
import { percent, placeOf, smallestAreaOf } from '../../shared/stored/wording.ts';
import { print } from '../stdout.ts';

interface Style {
  readonly json?: boolean;
}

/** Ids and names come from users' files, and a terminal would obey the control characters in them. */
export const harmless = (text: string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

function printRows<Row>(rows: readonly Row[], { json }: Style, linesOf: (row: Row) => string[]): void {
  const lines = rows.flatMap((row) => (json ? [JSON.stringify(row)] : linesOf(row)));
  print(lines.map((line) => `${harmless(line)}\n`).join(''));
}

const labelled = (lines: readonly (readonly string[])[]): string[] =>
  lines.filter(([, text]) => text !== '').map(([label, text]) => `  ${label.padEnd(10)} ${text}`);

function reasonLines(reasoning: Reasoning): string[][] {
  const { probability, runners_up, areas, weights, self_reports } = reasoning;
  // A run of format 1 has no areas, and its runners-up have no level.
  const level = (runners_up[0] as Partial<LikelyArea> | undefined)?.level;
  const likeliest = (level ? rivalsAt(areas, level) : areas.toReversed()).find(
    (area) =>
      area.probability === probability && !runners_up.some((other) => smallestAreaOf(other) === smallestAreaOf(area)),
  );
  const evidence = Object.entries(weights).filter(([, share]) => share > 0);
  // Every figure is a share of all the evidence.
  const words = tellingWords(reasoning).map(
    ({ word, weight }) => `${word} ${percent(Math.max(0.01, weight * weights.words))}`,
  );
  return [
    ['belief', `${percent(probability)}${likeliest ? `  ${smallestAreaOf(likeliest)}` : ''}`],
    ...runners_up.map((spot) => [
      'runner-up',
      `${percent(spot.probability)}  ${spot.lat}, ${spot.lon}  ${smallestAreaOf(spot)}`,
    ]),
    ['evidence', evidence.map(([kind, share]) => `${kind} ${percent(share)}`).join(', ')],
    ...self_reports.map((report) => {
      const [kind, said] = describeReport(report);
      return [kind === 'words' ? 'names' : kind, `${said} ${percent(report.weight)}`];
    }),
    ['words', words.join(', ')],
  ];
}

function userLines(row: UserRow): string[] {
  const account = `${row.user_id}${row.layer ? ` on ${row.layer}` : ''}${row.feed ? ' (a feed)' : ''}`;
  const { source, explanation } = row;
  if (source === null) return [`${account}  not located`, ...labelled([['why', row.cause ? whyUnlocated(row) : '']])];
  const parts = [
    account,
    `${row.lat}, ${row.lon}`,
    row.radius_km === null ? '' : `± ${row.radius_km} km`,
    smallestAreaOf(row),
    row.area ? `[${row.area}]` : '',
    `(${source}${row.support ? `, support ${row.support}` : ''})`,
  ];
  const line = parts.filter((part) => part !== '').join('  ');
  if (explanation === undefined) return [line];
  const reasons = [
    ['placed by', `${describeBasis({ ...row, source })}${row.round ? `, in round ${row.round}` : ''}`],
    ['no name', unnamedCountry({ ...row, source })?.why ?? ''],
    ...(explanation ? reasonLines(explanation) : []),
  ];
  return [line, ...labelled(reasons)];
}

export function printUsers(rows: readonly UserRow[], style: Style): void {
  printRows(rows, style, userLines);
}

export function printWords(rows: readonly WordRow[], style: Style): void {
  printRows(rows, style, (row) => {
    const fit = `${row.local ? 'local' : 'not local'}, α ${row.alpha}, C ${row.c}, ${row.users} users, ${row.posts} posts`;
    const places = (row.usage?.places ?? []).slice(0, 3).map((spot) => `  used by ${spot.users} near ${placeOf(spot)}`);
    return [`${row.word}  ${row.lat}, ${row.lon}  ${placeOf(row)}  (${fit})`, ...places];
  });
}

/** Says what came of each id. One that is nobody's makes the command fail. */
export function printErasures(ids: readonly string[], erasures: readonly Erasure[]): void {
  for (const [at, { erased, warning }] of erasures.entries()) {
    if (warning === undefined) print(`Erased ${harmless(ids[at])}${erased > 1 ? ` (${erased} accounts)` : ''}.\n`);
    else {
      console.error(`whereabouts: ${harmless(warning)}`);
      process.exitCode = 1;
    }
  }
}

/** Names on stderr what the run does not have, and makes the command fail once the rest is printed. */
export function reportMissing(kind: 'user' | 'word', name: string): void {
  console.error(`whereabouts: the run has no ${kind} ${harmless(JSON.stringify(name))}.`);
  process.exitCode = 1;
}
