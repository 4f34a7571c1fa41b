import type { Survey } from '../../shared/inspect/survey.ts';
import { printLine } from '../stdout.ts';
import type { Inspection } from './inspect.ts';

const SHOWN_BAD_LINES = 5;

const grouped = (count: number): string => count.toLocaleString('en');
const row = (label: string, value: string): string => `  ${label.padEnd(26)}${value}`;
const inWords = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace('gps', 'GPS');

/** Leaves out counts of 0, except those in `always`. */
function countRows(counts: object & { readonly posts: number }, always: readonly string[]): string[] {
  const shown = Object.entries(counts).filter(([name, count]) => count > 0 || always.includes(name));
  return shown.map(([name, count]) => {
    const share =
      name.startsWith('postsWith') && counts.posts > 0 ? ` (${((100 * count) / counts.posts).toFixed(1)}%)` : '';
    return row(inWords(name), `${grouped(count)}${share}`);
  });
}

function describeFile(survey: Survey): string[] {
  const { name, kind, readAs, users, usersAreExact, counts, skipped, badLines, badLineCount, warnings, refusal } =
    survey;
  const allSkipped = Object.entries({ ...skipped, 'unreadable lines': badLineCount })
    .flatMap(([reason, count]) => (count > 0 ? [`${reason} ${grouped(count)}`] : []))
    .join(', ');
  return [
    name,
    row('taken for', `--${kind} (${readAs})`),
    ...(kind === 'identities' ? [] : [row('users', `${usersAreExact ? '' : 'about '}${grouped(users)}`)]),
    ...countRows(counts, kind === 'posts' ? ['posts', 'postsWithGps'] : []),
    row('skipped', allSkipped || 'nothing'),
    ...badLines.slice(0, SHOWN_BAD_LINES).map(({ line, reason }) => row(`  line ${line}`, reason)),
    ...warnings
      .filter((warning) => !warning.includes('as unreadable'))
      .map((warning) => row('warning', warning.slice(name.length + 2))),
    ...(refusal ? [row('infer would stop', refusal)] : []),
  ];
}

export function printInspection({ files, together, advice }: Inspection): void {
  const sections = [
    ...files.map(describeFile),
    ...(together ? [['As one run, without repeats', ...countRows(together, ['users', 'seeds', 'ties'])]] : []),
    ...(advice.length > 0 ? [['Advice', ...advice.map((line) => `  - ${line}`)]] : []),
  ];
  if (sections.length > 0) printLine(sections.map((lines) => lines.join('\n')).join('\n\n'));
}
