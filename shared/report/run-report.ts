import { stringReader } from '../bytes/string-table.ts';
import type { RunRecord } from '../run/record.ts';
import { placesOfUse } from '../stored/describe.ts';
import { wordRecord } from '../stored/word-record.ts';
import { placeOf } from '../stored/wording.ts';
import type { WordProfile, WordTable } from '../words/word-table.ts';
import { type AreaFigures, type LocalWord, MIN_GROUP_USERS, type RunFigures, type RunReport, rounded } from './data.ts';
import { cellDegrees, groupCells } from './map-groups.ts';
import { mapLabels, townsByUsers } from './places.ts';
import { spreadOfRadii } from './radii.ts';
import { shareable } from './shareable.ts';
import type { UserTallies } from './user-tallies.ts';

// With the limits on groups, these keep the file under 5 MB whatever the run.
const MAX_WORDS = 1000;
const MAX_INPUTS = 30;
const MAX_BAD_LINES_AN_INPUT = 5;
const MAX_WARNINGS = 20;

export interface FittedWords {
  readonly table: WordTable;
  readonly profiles: readonly WordProfile[];
}

function localWords({ table, profiles }: FittedWords, decimals: number): LocalWord[] {
  const wordAt = stringReader(table);
  return Array.from({ length: Math.min(table.localCount, MAX_WORDS) }, (_, position) => {
    const { local: _local, ...fit } = wordRecord(table, position, decimals);
    const { groups, rings } = profiles[position];
    const [{ place = null, region = null, country = null } = {}] = placesOfUse(groups, decimals);
    return {
      word: wordAt(position),
      ...fit,
      near: placeOf({ place, region, country: region ? null : country }),
      groups: groups.map(([lat, lon, users, degrees]) => [lat, lon, rounded(users), degrees] as const),
      rings: rings.filter(([, , , posts]) => posts >= MIN_GROUP_USERS),
    };
  });
}

export function buildFigures(tallies: UserTallies, decimals: number, fitted?: FittedWords): RunFigures {
  const cells = tallies.cells.view();
  const degrees = cellDegrees(decimals);
  const { groups, leastUsers } = groupCells(cells, degrees);
  const people = cells.counts.reduce((sum, users) => sum + users, 0);
  const words = fitted ? localWords(fitted, decimals) : [];
  return {
    map: {
      cellDegrees: degrees,
      leastUsers,
      groups: groups.map(([lat, lon, users, side]) => [lat, lon, rounded(users), side]),
      unmapped: rounded(groups.reduce((left, group) => left - group[2], people)),
      vague: rounded(tallies.vague),
    },
    labels: mapLabels(townsByUsers(tallies)),
    bySource: [...tallies.bySource],
    byRound: [...tallies.byRound.subarray(0, tallies.byRound.findLastIndex(Boolean) + 1)],
    unlocated: tallies.unlocated,
    radii: spreadOfRadii(tallies.radii),
    words,
    localWordCount: fitted?.table.localCount ?? 0,
  };
}

export function buildRunReport(record: RunRecord, figures: RunFigures & AreaFigures): RunReport {
  const { steps: _steps, files: _files, ...summary } = record;
  const { inputs, warnings } = shareable(record.inputs, record.warnings.slice(0, MAX_WARNINGS));
  return {
    ...summary,
    warnings,
    inputs: inputs
      .slice(0, MAX_INPUTS)
      .map((input) => ({ ...input, badLines: input.badLines.slice(0, MAX_BAD_LINES_AN_INPUT) })),
    inputCount: inputs.length,
    ...figures,
  };
}
