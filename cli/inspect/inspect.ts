import { type LocalSettings, runLocally } from '../../local/driver.ts';
import { findLocalFiles } from '../../local/find-files.ts';
import { localSource } from '../../local/source.ts';
import { explainSystemError } from '../../local/system-errors.ts';
import { UserError } from '../../shared/errors.ts';
import { INPUT_KINDS, type InputKind } from '../../shared/input/records.ts';
import { advise, type Totals } from '../../shared/inspect/advice.ts';
import { guessKind } from '../../shared/inspect/guess-kind.ts';
import { type Survey, surveyFile } from '../../shared/inspect/survey.ts';
import { countTotals } from '../../shared/inspect/totals.ts';
import { type InputFile, resolveJob, type StoredFile } from '../../shared/run/job.ts';
import type { Inputs, Options } from '../../shared/run/options.ts';
import { onTerminal } from '../terminal.ts';

export interface Inspection {
  readonly files: readonly Survey[];
  /** Why files could not be read at all. */
  readonly problems: readonly string[];
  readonly together?: Totals;
  readonly advice: readonly string[];
}

type Candidate = StoredFile & { readonly kind?: InputKind; readonly layer: string };

async function findUnflagged(pattern: string): Promise<Candidate[]> {
  const files = await findLocalFiles(pattern);
  if (files.length === 0) throw new UserError(`${pattern}: no such file.`);
  return files.map((file) => ({ ...file, layer: '' }));
}

/** Looks at each file by itself, then at all that can be read as one run. One bad file does not hide the others. */
export async function inspect(
  patterns: readonly string[],
  inputs: Inputs,
  options: Options,
  machine: LocalSettings,
): Promise<Inspection> {
  const anyFlagged = INPUT_KINDS.some((kind) => kind !== 'truth' && inputs[kind].length > 0);
  if (!anyFlagged && patterns.length === 0) throw new UserError('No input: name the files to inspect.');
  const flagged = anyFlagged ? await resolveJob(inputs, options, findLocalFiles) : undefined;
  const candidates = [...(await Promise.all(patterns.map(findUnflagged))).flat(), ...(flagged?.inputs ?? [])];
  const files: Survey[] = [];
  const readable: InputFile[] = [];
  const problems: string[] = [];
  const noteProblem = (thrown: unknown): undefined => {
    const error = explainSystemError(thrown);
    if (!(error instanceof UserError)) throw error;
    problems.push(error.message);
  };
  for (const file of candidates) {
    try {
      const kind = file.kind ?? (await guessKind((as) => localSource(file, as), options));
      files.push(await surveyFile(localSource(file, kind), options));
      readable.push({ ...file, kind });
    } catch (error) {
      noteProblem(error);
    }
  }
  if (readable.every(({ kind }) => kind === 'exclude' || kind === 'identities')) return { files, problems, advice: [] };
  const job = { ...flagged, inputs: readable, options: { ...options, skipBadRows: true } };
  const whole = await onTerminal((settings) =>
    runLocally({ job: async () => job, run: countTotals }, { ...settings, ...machine }),
  ).catch(noteProblem);
  const advice = whole ? [...whole.warnings, ...advise(files, whole.totals, options.minGpsPosts)] : [];
  return { files, problems, together: whole?.totals, advice };
}
