import type { RunRecord } from '../shared/run/record.ts';
import type { Counts } from '../shared/run/step.ts';
import { describeAuthors, describeCalibration, describeModel, grouped } from '../shared/run/wording.ts';
import { printLine } from './stdout.ts';

function listed(counts: Counts): string {
  const entries = Object.entries(counts).filter(([, count]) => count > 0);
  return entries.map(([name, count]) => `${name} ${grouped(count)}`).join(', ');
}

/** Prints what a run did: warnings and what was left out on stderr, the result on stdout. */
export function printSummary(record: RunRecord, out: string, seconds: number): void {
  const { users, located, seeds, ties, posts, feeds, excluded } = record.counts;
  for (const warning of record.warnings) console.error(`Warning: ${warning}`);
  if (listed(record.skipped) !== '') console.error(`Skipped: ${listed(record.skipped)}. See run.json.`);
  const share = (100 * record.coverage).toFixed(1);
  printLine(describeAuthors(record) ?? '');
  printLine(
    `Located ${grouped(located)} of ${grouped(users)} accounts (${share}%) with ${record.options.method} in ${seconds.toFixed(1)} s.`,
  );
  printLine(`  input:   ${listed({ accounts: users, seeds, ties, posts, feeds, excluded })}`);
  printLine(`  source:  ${listed(record.locatedBySource)}`);
  if (record.model) printLine(`  model:   ${describeModel(record.model)}`);
  printLine(`  checks:  ${describeCalibration(record)}`);
  printLine(`  results: ${out} (locations.csv, run.json, report.html, methods.md)`);
}
