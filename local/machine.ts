import * as z from 'zod';

/** Flags for how a run uses this machine. They never change its results. */
export const machineSchema = z.object({
  threads: z.int().min(1).max(256).optional().describe('threads to use (default: one for each core)'),
  memoryGb: z.number().positive().optional().describe("gigabytes of memory to plan for (default: the machine's)"),
});
