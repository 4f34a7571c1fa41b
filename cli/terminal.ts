import type { LocalSettings } from '../local/driver.ts';
import type { Progress } from '../shared/run/driver.ts';
import { tuneEngine, tuneEngineForWorkers } from './engine.ts';

const BAR_WIDTH = 24;
const ERASE_LINE = '\r\x1b[K';

export function drawBar(title: string, done: number, total: number): void {
  const filled = Math.round((BAR_WIDTH * done) / total);
  const line = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}  ${title}`;
  process.stderr.write(`${ERASE_LINE}${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function eraseBar(): void {
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
}

function drawProgress({ title, round, trial, partsDone, parts }: Progress): void {
  const details = [trial.fold && `${trial.method}, fold ${trial.fold}`, round > 0 && `round ${round}`].filter(Boolean);
  drawBar([title, ...details].join(', '), partsDone, parts);
}

/** Thrown when Ctrl-C or a request to terminate stops a run. */
export class Interrupted extends Error {
  override name = 'Interrupted';
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super('Interrupted. With the same --out, the same command resumes from the steps that finished.');
    this.exitCode = signal === 'SIGINT' ? 130 : 143;
  }
}

/** Runs with a progress bar, if there is a terminal, and stops tidily on Ctrl-C. A second Ctrl-C stops at once. */
export async function onTerminal<T>(run: (settings: LocalSettings) => Promise<T>): Promise<T> {
  tuneEngine();
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(new Interrupted(signal));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const { isTTY } = process.stderr;
  try {
    const onResume = (): void => console.error('Resuming an interrupted run.');
    return await run({
      signal: controller.signal,
      onProgress: isTTY ? drawProgress : undefined,
      onResume,
      onNotice(notice) {
        eraseBar();
        console.error(notice);
      },
      beforeWorkers: tuneEngineForWorkers,
    });
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    eraseBar();
  }
}
