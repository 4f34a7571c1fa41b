import { breakdownsCsv, curvesCsv } from '../shared/evaluate/csv.ts';
import { evaluateJob } from '../shared/evaluate/evaluate-job.ts';
import type { Evaluation } from '../shared/evaluate/evaluation.ts';
import type { EvaluationSettings } from '../shared/evaluate/settings.ts';
import { REPORT_FILE, renderEvaluationReport } from '../shared/report/html.ts';
import type { Job } from '../shared/run/job.ts';
import type { Store } from '../shared/run/store.ts';
import { type LocalSettings, runLocally } from './driver.ts';
import type { EVALUATION_FILES } from './own-files.ts';

const EVALUATION_FILE = 'evaluation.json';

async function putResults(store: Store, evaluation: Evaluation): Promise<void> {
  const files: Record<(typeof EVALUATION_FILES)[number], string> = {
    [EVALUATION_FILE]: `${JSON.stringify(evaluation, null, 2)}\n`,
    'curves.csv': curvesCsv(evaluation),
    'breakdowns.csv': breakdownsCsv(evaluation),
    [REPORT_FILE]: await renderEvaluationReport(evaluation),
  };
  for (const [name, text] of Object.entries(files)) await store.putResult(name, [Buffer.from(text)]);
}

/** Evaluates on this machine and, given a folder, saves the figures there. */
export function evaluateLocally(
  findJob: (inputFolder: string) => Promise<Job>,
  { out, ...evaluationSettings }: EvaluationSettings & { readonly out?: string },
  settings: LocalSettings,
): Promise<Evaluation> {
  return runLocally(
    {
      out: out === undefined ? undefined : { folder: out, marker: EVALUATION_FILE },
      job: findJob,
      async run(driver, { options: { method } }) {
        const evaluation = await evaluateJob(driver, evaluationSettings);
        if (out !== undefined) await putResults(driver.view({ method }).store, evaluation);
        return evaluation;
      },
    },
    settings,
  );
}
