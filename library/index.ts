import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { LocalSettings } from '../local/driver.ts';
import { inferLocally } from '../local/infer.ts';
import { machineSchema } from '../local/machine.ts';
import { type OpenRun, openRun } from '../local/open-run.ts';
import type { Evaluation } from '../shared/evaluate/evaluation.ts';
import { evaluationInputsSchema, evaluationSchema } from '../shared/evaluate/settings.ts';
import { type Job, resolveJob } from '../shared/run/job.ts';
import { inputsSchema, modelSchema, optionsSchema, parseWith } from '../shared/run/options.ts';
import { type HomeRow, type Input, type LibraryInputs, nameArrays } from './inputs.ts';

export type { AggregateRequest } from '../local/aggregate.ts';
export type { ValueRow } from '../shared/counts/given/value-rows.ts';
export type { AreaRow, AreaTable } from '../shared/counts/table/rows.ts';
export { UserError } from '../shared/errors.ts';
export type { Progress } from '../shared/run/driver.ts';
export type { RunRecord } from '../shared/run/record.ts';
export type { UnseenAnswer, UserRow, WordRow } from '../shared/stored/answers.ts';
export type { HomeRow, Id, Input, PostRow, ProfileRow, TieRow } from './inputs.ts';
export { type Evaluation, type OpenRun, openRun };

/** The command's flags in camel case, with `onProgress` and `signal`. */
export interface InferRequest
  extends LibraryInputs,
    z.input<typeof optionsSchema>,
    z.input<typeof modelSchema>,
    Omit<LocalSettings, 'beforeWorkers'> {
  /** The run folder. Without it the results lie in a private folder until `close()`, or the end of the process. */
  readonly out?: string;
}

export interface EvaluateRequest extends Omit<InferRequest, 'model'>, z.input<typeof evaluationSchema> {
  /** Homes to score against, in place of folds. */
  readonly truth?: Input<HomeRow>;
}

interface Parsed {
  readonly findJob: (inputFolder: string) => Promise<Job>;
  readonly out?: string;
  readonly settings: LocalSettings;
  readonly fields: unknown;
}

function parseRequest(given: InferRequest, inputs: typeof inputsSchema, more: z.ZodRawShape = {}): Parsed {
  const { signal, onProgress, onResume, onNotice, ...plain } = given;
  const { request, finder } = nameArrays(plain);
  const shape = { ...inputs.shape, ...optionsSchema.shape, ...machineSchema.shape, out: z.string().optional() };
  const fields = parseWith(z.strictObject({ ...more, ...shape }), request);
  return {
    findJob: (inputFolder) => resolveJob(inputs.parse(fields), optionsSchema.parse(fields), finder(inputFolder)),
    out: fields.out,
    settings: { ...machineSchema.parse(fields), signal, onProgress, onResume, onNotice },
    fields,
  };
}

/** The folders of runs that were given no `out`. One listener serves them all. */
const temporaryFolders = new Set<string>();

function removeTemporary(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  temporaryFolders.delete(folder);
  if (temporaryFolders.size === 0) process.off('exit', removeAllTemporary);
}

function removeAllTemporary(): void {
  temporaryFolders.forEach(removeTemporary);
}

/** Locates every user in the inputs, and opens the run for lookups. A mistake in the request is a `UserError`. */
export async function infer(request: InferRequest): Promise<OpenRun> {
  const { findJob, out, fields, ...parsed } = parseRequest(request, inputsSchema, modelSchema.shape);
  const settings = { ...parsed.settings, ...modelSchema.parse(fields) };
  if (out !== undefined) return inferLocally(findJob, out, settings).then(() => openRun(out));
  const parent = mkdtempSync(join(tmpdir(), 'whereabouts-'));
  if (temporaryFolders.size === 0) process.on('exit', removeAllTemporary);
  temporaryFolders.add(parent);
  const remove = (): void => removeTemporary(parent);
  try {
    await inferLocally(findJob, join(parent, 'run'), settings);
    const run = await openRun(join(parent, 'run'));
    return { ...run, close: () => run.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

/** Scores methods on the inputs by hiding known homes. The result is what `evaluate --json` prints. */
export async function evaluate(request: EvaluateRequest): Promise<Evaluation> {
  const { findJob, out, settings, fields } = parseRequest(request, evaluationInputsSchema, evaluationSchema.shape);
  const { evaluateLocally } = await import('../local/evaluate.ts');
  return evaluateLocally(findJob, { ...evaluationSchema.parse(fields), out }, settings);
}
