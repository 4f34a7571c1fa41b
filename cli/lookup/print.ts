import type { Erasure } from '../../shared/erasure/erasures.ts';
import type { LikelyArea, Reasoning, UserRow, WordRow } from '../../shared/stored/answers.ts';
import { rivalsAt } from '../../shared/stored/describe.ts';
import { describeSource, percent, placeOf } from '../../shared/stored/wording.ts';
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

/** Where no town is named, the county is the smallest area that can be. */
function nameOf(area: Parameters<typeof placeOf>[0] & { readonly county?: string | null }): string {
  return placeOf({ ...area, place: area.place ?? (area.county ? `${area.county} (county)` : null) });
}

function reasonLines({ probability, runners_up, areas, weights, words }: Reasoning): string[] {
  // A run of format 1 has no areas, and its runners-up have no level.
  const level = (runners_up[0] as Partial<LikelyArea> | undefined)?.level;
  const likeliest = (level ? rivalsAt(areas, level) : areas.toReversed()).find(
    (area) => area.probability === probability,
  );
  const evidence = Object.entries(weights).filter(([, share]) => share > 0);
  const lines = [
    ['belief', `${percent(probability)}${likeliest ? `  ${nameOf(likeliest)}` : ''}`],
    ...runners_up.map((spot) => [
      'runner-up',
      `${percent(spot.probability)}  ${spot.lat}, ${spot.lon}  ${nameOf(spot)}`,
    ]),
    ['evidence', evidence.map(([kind, share]) => `${kind} ${percent(share)}`).join(', ')],
    ['words', words.map(({ word, weight }) => `${word} ${percent(weight)}`).join(', ')],
  ];
  return lines.filter(([, text]) => text !== '').map(([label, text]) => `  ${label.padEnd(10)} ${text}`);
}

function userLines(row: UserRow): string[] {
  const account = `${row.user_id}${row.layer ? ` on ${row.layer}` : ''}${row.feed ? ' (a feed)' : ''}`;
  if (row.source === null) return [`${account}  not located`];
  const parts = [
    account,
    `${row.lat}, ${row.lon}`,
    row.radius_km === null ? '' : `± ${row.radius_km} km`,
    nameOf(row),
    row.area ? `[${row.area}]` : '',
    `(${row.source}${row.support ? `, support ${row.support}` : ''})`,
  ];
  const line = parts.filter((part) => part !== '').join('  ');
  if (row.explanation === undefined) return [line];
  const placedBy = `  ${'placed by'.padEnd(10)} ${describeSource(row.source)}${row.round ? `, in round ${row.round}` : ''}`;
  return [line, placedBy, ...(row.explanation ? reasonLines(row.explanation) : [])];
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
