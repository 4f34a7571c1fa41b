import type { Misplacement } from '../../shared/evaluate/evaluation.ts';
import type { Child } from '../dom.ts';
import { capitalised, count, share } from '../format.ts';
import { note, section } from '../page.ts';
import { table } from '../table.ts';

export function misplacementSection(levels: readonly Misplacement[]): Child {
  if (levels.length === 0) return undefined;
  return section(
    'People misplaced',
    note('The share of users that a table of counts puts in another area than the true table does. Lower is better.'),
    table<Misplacement>(
      [
        { title: 'Table by', isText: true, cell: ({ by }) => capitalised(by) },
        { title: 'Users', cell: ({ users }) => count(users) },
        { title: 'The estimates of aggregate', cell: ({ misplaced }) => share(misplaced) },
        { title: 'The seeds alone', cell: ({ seeds_alone }) => share(seeds_alone) },
      ],
      levels,
    ),
  );
}
