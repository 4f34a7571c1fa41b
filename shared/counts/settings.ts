import * as z from 'zod';
import { GROUPINGS, type Grouping, MIN_SIZE } from './groupings.ts';

const day = (description: string) => z.string().max(40).optional().meta({ description, value: 'date' });

/** What the command, the library and the API all take. */
export const areaQuerySchema = z.object({
  by: z
    .enum(Object.keys(GROUPINGS) as Grouping[])
    .optional()
    .describe('what to count by (default: country, or the level below --within)'),
  within: z.string().max(200).optional().meta({
    description: 'list every area of one country, region or county, such as US-IA, even those with no author',
    value: 'code',
  }),
  minSize: z
    .int()
    .min(1)
    .default(MIN_SIZE)
    .describe('hide areas of fewer authors, and round counts to multiples of this'),
  maxRadius: z
    .number()
    .positive()
    .optional()
    .meta({ description: 'leave out authors with a wider radius, or none', value: 'km' }),
  per: z.enum(['day', 'week', 'month']).optional().describe('with a rate, a row for each period'),
  since: day('with a rate, the first day to count'),
  until: day('with a rate, the last day to count'),
  timeZone: z.string().max(100).optional().meta({
    description: 'the zone whose days those are, such as America/Chicago (default: UTC)',
    value: 'name',
  }),
  weightBy: z
    .enum(['authors', 'residents'])
    .default('authors')
    .describe('with a rate, what weighs the parts of an area in its mean'),
  perCapita: z.boolean().default(false).describe('with a rate, add the authors for each 100,000 residents'),
});

export type AreaQuery = z.output<typeof areaQuerySchema>;
export type Timing = Pick<AreaQuery, 'per' | 'since' | 'until' | 'timeZone'>;
