import type { Agreement, AgreementGroup } from '../../shared/evaluate/evaluation.ts';
import { HIDDEN_WORDING } from '../../shared/evaluate/table.ts';
import { describeSource } from '../../shared/stored/wording.ts';
import { type Child, html } from '../dom.ts';
import { count, distance, share } from '../format.ts';
import { note, section } from '../page.ts';
import { table } from '../table.ts';

const TITLE = 'Agreement, which is not accuracy';

const NAMED: Readonly<Record<string, string>> = {
  place: 'A town was named',
  county: 'Only a county was named',
  region: 'Only a region was named',
  country: 'Only a country was named',
  none: 'No area was named',
};

function testTable(test: Agreement): HTMLElement {
  const rows: AgreementGroup[] = [
    { ...test, group: 'All' },
    ...test.by_source.map((row) => ({
      ...row,
      group: row.group === 'not located' ? 'Not located' : `Placed by ${describeSource(row.group)}`,
    })),
    ...Object.entries(NAMED).flatMap(([level, group]) =>
      test.by_level.filter((row) => row.group === level).map((row) => ({ ...row, group })),
    ),
  ];
  const figures = table<AgreementGroup>(
    [
      { title: 'Tested', isText: true, cell: ({ group }) => group },
      { title: 'Users', cell: ({ users }) => count(users) },
      { title: 'Median km apart', cell: ({ median_km }) => distance(median_km) },
      { title: 'Agree to 161 km', cell: ({ within_161_km }) => share(within_161_km) },
      { title: 'With one town for all', cell: (row) => share(row.one_town_within_161_km) },
      { title: 'In the radius', cell: ({ in_radius }) => share(in_radius) },
    ],
    rows,
  );
  return html('div', {}, html('h3', {}, `With ${HIDDEN_WORDING[test.group]} hidden`), figures);
}

export function agreementSection(tests: readonly Agreement[]): Child {
  if (tests.length === 0) {
    return section(
      TITLE,
      note(
        'It was not measured. It needs fusion among the methods, and enough users with no known home who name a town in their profile or on their posts.',
      ),
    );
  }
  return section(
    TITLE,
    note(
      'These users have no known home, but name a town. One kind of such self-report was hidden, and fusion predicted it from everything else. The hidden town may not be the home, so the figures say how well two kinds of evidence agree, and not how often either is right. The yardstick is to put everyone in the one town that agrees best, which takes no evidence at all.',
    ),
    ...tests.map(testTable),
  );
}
