import { openRun } from '../../local/open-run.ts';
import { csvCell } from '../../shared/bytes/csv.ts';
import { UserError } from '../../shared/errors.ts';
import { type Aggregate, type AggregateOptions, aggregate, GROUPINGS } from '../../shared/output/aggregate.ts';
import { hasAreas } from '../../shared/run/columns.ts';
import { print } from '../stdout.ts';

type Flags = AggregateOptions & { readonly json: boolean };

function summarise({ groups, leftOut, byPrior }: Aggregate, { by, minSize, maxRadius }: Flags): string {
  const counted = groups.reduce((sum, { authors }) => sum + authors, 0);
  const reasons = Object.entries({
    'not located': leftOut.unlocated,
    [`with no radius of ${maxRadius} km or less`]: leftOut.unsure,
    [by === 'county' ? 'in no US county' : `in no ${by}`]: leftOut.outside,
    [`in groups of under ${minSize}`]: leftOut.inSmallGroups,
  }).flatMap(([reason, count]) => (count > 0 ? [`${count} ${reason}`] : []));
  return [
    `Authors counted: ${counted}. Groups: ${groups.length}.`,
    ...(reasons.length > 0 ? [`Left out: ${reasons.join(', ')}.`] : []),
    ...(byPrior > 0 ? [`Placed by the prior alone: ${byPrior}; --max-radius leaves out such guesses.`] : []),
  ].join(' ');
}

export async function printAggregate(folder: string, flags: Flags): Promise<void> {
  const run = await openRun(folder);
  try {
    if (flags.by === 'area' && !hasAreas(run.record)) {
      throw new UserError(`${folder} has no areas: run "infer" with --areas FILE.geojson to count by area.`);
    }
    const result = await aggregate(run.rowBatches(), flags);
    const columns = [...GROUPINGS[flags.by], 'authors', 'posts'];
    const lines = result.groups.map(({ names, authors, posts }) => {
      if (!flags.json) return [...names.map(csvCell), authors, posts].join(',');
      const values = [...names.map((name) => name || null), authors, posts];
      return JSON.stringify(Object.fromEntries(columns.map((column, at) => [column, values[at]])));
    });
    print([...(flags.json ? [] : [columns.join(',')]), ...lines, ''].join('\n'));
    console.error(summarise(result, flags));
  } finally {
    await run.close();
  }
}
