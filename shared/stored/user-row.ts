import { lowerBound } from '../bytes/search.ts';
import type { Zone } from '../places/zones.ts';
import type { RowNaming } from '../run/columns.ts';
import { toResultRow } from '../run/columns.ts';
import type { Reasoning, UserRow } from './answers.ts';
import type { LikelyAreas } from './catalogue.ts';
import { type Catalogue, nameReader } from './catalogue.ts';
import { spotAt, toReasoning } from './describe.ts';
import type { UserRecord } from './user-record.ts';

function reasoningOf({ likelyAreas, decimals }: Catalogue, reasons: NonNullable<UserRecord['reasons']>): Reasoning {
  if ('posterior' in reasons) {
    const table = likelyAreas as LikelyAreas;
    return toReasoning(reasons.posterior, reasons.grounds, table, (area) => lowerBound(table.ids, area), decimals);
  }
  const runners = reasons.runnersUp.map((runner) => ({ ...spotAt(runner, decimals), probability: runner.probability }));
  return { probability: reasons.probability, runners_up: runners, areas: [], unseeded: 0, ...reasons.grounds };
}

export function namingOf(catalogue: Catalogue): RowNaming {
  return {
    layered: catalogue.layers.some((layer) => layer !== ''),
    areaNames: catalogue.areas,
    placeName: nameReader(catalogue.places, (text) => text),
    zoneOf: nameReader<Zone>(catalogue.zones, JSON.parse),
  };
}

/** Turns a run's stored records into the rows that callers see. */
export function rowMaker(catalogue: Catalogue): (key: string, record: UserRecord, explain: boolean) => UserRow {
  const naming = namingOf(catalogue);
  return (key, { flags, posts, location, reasons, cause }, explain) => {
    const row = toResultRow(naming, key, flags, posts, location);
    if (!explain) return row;
    const explanation = reasons ? reasoningOf(catalogue, reasons) : null;
    return { ...row, round: location?.round ?? null, explanation, ...(cause && { cause }) };
  };
}
