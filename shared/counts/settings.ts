import * as z from 'zod';

/** The columns that tell the areas of each kind apart. */
export const GROUPINGS = {
  country: ['country', 'country_code'],
  region: ['region', 'country', 'region_code', 'country_code'],
  county: ['county', 'region', 'country', 'county_code'],
  place: ['place', 'region', 'country'],
  area: ['area'],
} as const;
export type Grouping = keyof typeof GROUPINGS;

export const MIN_SIZE = 5;
export const PERIODS = ['day', 'week', 'month'] as const;
export type Period = (typeof PERIODS)[number];

/** What the command, the library and the API all take. */
export const areaQuerySchema = z.object({
  by: z
    .enum(Object.keys(GROUPINGS) as Grouping[])
    .optional()
    .describe('what to count by (default: country, or the level below --within)'),
  within: z.string().max(200).optional().meta({
    description: 'list every area of one country or region, such as US-IA, even those with no author',
    value: 'code',
  }),
  minSize: z.int().min(1).default(MIN_SIZE).describe('suppress areas of fewer authors'),
  maxRadius: z
    .number()
    .positive()
    .optional()
    .meta({ description: 'leave out authors with a wider radius, or none', value: 'km' }),
});

export type AreaQuery = z.output<typeof areaQuerySchema>;
