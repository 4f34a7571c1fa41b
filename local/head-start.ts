import type { Run, Stage, Step } from '../shared/run/step.ts';

/** Does a part on a thread. */
type DoPart = (thread: number, step: Step, part: number) => Promise<void>;

interface Early {
  readonly step: Step;
  parts?: number;
  started: number;
  finished: number;
}

/**
 * Lets threads that a step leaves idle do parts of later steps, whose `after` allows it. The walk still comes to each
 * step in its turn, and finds those parts done.
 */
export class HeadStart {
  /** What those parts threw. The walk stops at the first. */
  readonly faults: unknown[] = [];
  private readonly run: Run;
  private readonly doPart: DoPart;
  private waiting: Early[];
  /** The last round of each step that is finished. */
  private readonly rounds = new Map<string, number>();
  private readonly finishedParts = new Set<string>();
  private readonly running = new Map<number, { step: Step; done: Promise<void> }>();

  constructor(run: Run, stages: readonly Stage[], doPart: DoPart) {
    this.run = run;
    this.doPart = doPart;
    this.waiting = stages.flatMap((step) => ('after' in step ? { step, started: 0, finished: 0 } : []));
  }

  /** The walk has come to a step. */
  async reach(step: Step): Promise<void> {
    this.waiting = this.waiting.filter((early) => early.step !== step);
    for (const part of [...this.running.values()]) if (part.step === step) await part.done;
    if (this.faults.length > 0) throw this.faults[0];
  }

  finish(step: Step, round: number): void {
    this.rounds.set(step.name, round);
  }

  finishPart(step: Step, part: number): void {
    this.finishedParts.add(`${step.name} ${part}`);
  }

  /** Settles when a thread has no such part in hand. */
  whenFree(thread: number): Promise<void> | undefined {
    return this.running.get(thread)?.done;
  }

  /** Starts a part of a step with at most so many parts on a thread, if the thread is free and any is ready. */
  async offer(thread: number, mostParts: number, isWanted: () => boolean): Promise<void> {
    for (const early of this.waiting) {
      const { step } = early;
      if (!(await this.isReady(step))) continue;
      early.parts ??= await step.parts(this.run);
      if (early.parts === 0) this.finish(step, 0);
      if (!isWanted() || this.running.has(thread)) return;
      if (early.started === early.parts || early.parts > mostParts || !this.waiting.includes(early)) continue;
      if (step.after?.isByPart && !this.finishedParts.has(`${step.after.step} ${early.started}`)) continue;
      const done = this.doPart(thread, step, early.started++).then(
        () => void (++early.finished === early.parts && this.finish(step, 0)),
        (error: unknown) => void this.faults.push(error),
      );
      this.running.set(thread, { step, done: done.then(() => void this.running.delete(thread)) });
      return;
    }
  }

  /** Starts nothing more, and waits for what is running. */
  async close(): Promise<void> {
    this.waiting = [];
    await Promise.all(Array.from(this.running.values(), ({ done }) => done));
  }

  private async isReady({ after }: Step): Promise<boolean> {
    if (after === undefined) return false;
    const round = after.isByPart && this.finishedParts.has(`${after.step} 0`) ? 0 : this.rounds.get(after.step);
    if (round === undefined || (await after.holds?.(this.run)) === false) return false;
    return round >= ((await after.round?.(this.run)) ?? 0);
  }
}
