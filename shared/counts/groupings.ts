/** The columns that tell the areas of each kind apart. */
export const GROUPINGS = {
  country: ['country', 'country_code'],
  region: ['region', 'country', 'region_code', 'country_code'],
  county: ['county', 'region', 'country', 'county_code'],
  place: ['place', 'region', 'country'],
  metro: ['metro', 'metro_code'],
  area: ['area'],
} as const;
export type Grouping = keyof typeof GROUPINGS;

/** The official codes that end a row. */
export const LAST_COLUMNS = { region: 'region_iso', place: 'place_id', area: 'area_code' } as const;

export const MIN_SIZE = 5;
