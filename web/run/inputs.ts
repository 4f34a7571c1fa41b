import type { RunReport } from '../../shared/report/data.ts';
import type { InputRecord } from '../../shared/run/record.ts';
import { type Child, html } from '../dom.ts';
import { capitalised, count } from '../format.ts';
import { note, section } from '../page.ts';
import { type Column, table } from '../table.ts';

const INPUT_COLUMNS: readonly Column<InputRecord>[] = [
  { title: 'File', isText: true, cell: ({ name }) => html('span', { title: name }, name.replace(/.*[/\\]/, '')) },
  { title: 'Given as', isText: true, cell: ({ kind, layer }) => (layer === '' ? kind : `${kind} (${layer})`) },
  { title: 'Read as', isText: true, cell: ({ readAs }) => readAs },
  { title: 'Records', cell: ({ records }) => count(records) },
  { title: 'Skipped', cell: ({ skipped }) => count(Object.values(skipped).reduce((sum, lines) => sum + lines, 0)) },
];

function pairs(
  name: string,
  value: string,
  rows: readonly (readonly [string, string])[],
  isText: boolean,
): HTMLElement {
  return table(
    [
      { title: name, isText: true, cell: (row) => row[0] },
      { title: value, isText, cell: (row) => row[1] },
    ],
    rows,
  );
}

const folded = (summary: string, content: Node): HTMLElement =>
  html('details', {}, html('summary', {}, summary), content);

export function inputsSection({ inputs, inputCount, skipped, counts, options }: RunReport): Child {
  const leftOut = Object.entries({
    ...skipped,
    'feeds and bots, kept out of the seeds and the word fit': counts.feeds,
    'accounts that opted out': counts.excluded,
  })
    .filter(([, times]) => times > 0)
    .sort((a, b) => b[1] - a[1])
    .map(([reason, times]) => [capitalised(reason), count(times)] as const);
  const badLines = inputs.flatMap(({ name, badLines }) =>
    badLines.map(({ line, reason }) => [`${name}, line ${line}`, reason] as const),
  );
  const settings = Object.entries(options).map(([name, value]) => [name, JSON.stringify(value)] as const);
  return section(
    'What was read and what was skipped',
    table(INPUT_COLUMNS, inputs),
    inputs.length < inputCount && note(`run.json lists the other ${count(inputCount - inputs.length)} files.`),
    leftOut.length > 0 ? pairs('Skipped', 'Count', leftOut, false) : note('Nothing was skipped.'),
    badLines.length > 0 && folded('The first unreadable lines', pairs('Where', 'Why', badLines, true)),
    folded('Options', pairs('Option', 'Value', settings, true)),
  );
}
