import * as z from 'zod';
import { requestSchema } from '../../shared/run/options.ts';

const cloudOptionsSchema = z.object({
  maxCostUsd: z
    .number()
    .positive()
    .default(10)
    .meta({ description: 'refuse the job if its estimate is higher, and stop it once it has cost more', value: 'usd' }),
  publishAnyway: z
    .boolean()
    .default(false)
    .describe('publish even if coverage is under half that of the published run'),
});

/** `job.json`: the command's own request, and what only a run on AWS needs. */
export const jobFileSchema = z.strictObject({ ...requestSchema.shape, ...cloudOptionsSchema.shape });

export type CloudOptions = z.output<typeof cloudOptionsSchema>;
export type JobFile = z.output<typeof jobFileSchema>;
