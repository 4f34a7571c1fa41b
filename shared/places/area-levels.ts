/** The kinds of named area, from the widest. Each has a `p_` column. */
export const AREA_LEVELS = ['country', 'region', 'county', 'place'] as const;
export type AreaLevel = (typeof AREA_LEVELS)[number];
export const LEVEL = { country: 0, region: 1, county: 2, place: 3, unnamed: 4 } as const;
