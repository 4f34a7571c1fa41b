import * as z from 'zod';
import { GRAPH_METHODS, METHODS, WORD_BASELINES, WORD_METHODS } from '../run/methods.ts';
import { inputsSchema } from '../run/options.ts';
import type { MethodScore } from './evaluation.ts';

/** Baselines that need no step of their own. */
const SEED_BASELINES = ['nearest-neighbour', 'random-seed'] as const;
export const EVALUATED = [...METHODS, ...WORD_BASELINES, ...SEED_BASELINES] as const;
export type SeedBaseline = (typeof SEED_BASELINES)[number];
export type Evaluated = (typeof EVALUATED)[number];

export const DEFAULT_FOLDS = 5;

export const evaluationInputsSchema = inputsSchema.extend({
  truth: inputsSchema.shape.seeds.meta({
    description: 'homes to score against, in place of folds: user_id, lat, lon',
    value: 'file',
  }),
});

/** What `evaluate` takes besides its inputs and the options of a run. */
export const evaluationSchema = z.object({
  methods: z.array(z.enum(EVALUATED)).default([]).describe('what to compare (default: all that the data allows)'),
  folds: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe(`parts to cut the known homes into, each hidden in turn (default: ${DEFAULT_FOLDS})`),
  seedShare: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta({ description: 'keep only this share of the known homes visible, as in 0.05', value: 'share' }),
});

export type EvaluationSettings = z.output<typeof evaluationSchema>;

const among = (list: readonly string[], method: Evaluated): boolean => list.includes(method);

export const isSeedBaseline = (method: Evaluated): method is SeedBaseline => among(SEED_BASELINES, method);
export const needsTies = (method: Evaluated): boolean => among([...GRAPH_METHODS, 'nearest-neighbour'], method);
export const needsText = (method: Evaluated): boolean => among([...WORD_METHODS, ...WORD_BASELINES], method);

export function kindOf(method: Evaluated): MethodScore['kind'] {
  if (method === 'nearest-neighbour') return 'oracle';
  return among(METHODS, method) ? 'method' : 'baseline';
}
