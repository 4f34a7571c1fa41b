import type { Column } from '../../run/columns.ts';
import type { UserRow } from '../../stored/answers.ts';

const FIELDS = [
  'lat',
  'lon',
  'source',
  'radius_km',
  'place',
  'region',
  'country',
  'country_code',
  'region_code',
  'county',
  'county_code',
  'feed',
] as const satisfies Column[];
const PROBABILITIES = ['p_place', 'p_county', 'p_region', 'p_country'] as const satisfies Column[];

export type Field = (typeof FIELDS | typeof PROBABILITIES)[number] | 'area';

/** What is added to a post, of its author's row. */
export const fieldsToAdd = (hasAreas: boolean): Field[] => [
  ...FIELDS,
  ...(hasAreas ? ['area' as const] : []),
  ...PROBABILITIES,
];

/** The prefix keeps the author's home apart from the post's own point. */
export const addedName = (field: Field): string => `author_${field}`;

/** Nulls for an author whom the run lacks. */
export function addedValues(fields: readonly Field[], author: UserRow | undefined): (string | number | null)[] {
  return fields.map((field) => author?.[field] ?? null);
}
