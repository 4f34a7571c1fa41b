import type { Run, Stage, Step } from '../../shared/run/step.ts';

/** A place in the list of stages. It travels in the state machine's state. */
export interface Cursor {
  readonly stage: number;
  /** Counts through the steps of all the stage's rounds. */
  readonly turn: number;
  /** How many turns the stage has: 1 for a step, or a loop's steps times its rounds. */
  readonly turns: number;
}

export const BEFORE_FIRST_STAGE: Cursor = { stage: -1, turn: 0, turns: 0 };

export interface Turn {
  readonly cursor: Cursor;
  readonly step: Step;
  readonly round: number;
  readonly parts: number;
}

/** The first step after the cursor that has any parts. Steps with none cost no state transition. */
export async function nextTurn(
  stages: readonly Stage[],
  after: Cursor,
  inRound: (round: number) => Run,
): Promise<Turn | undefined> {
  let { stage, turn, turns } = after;
  for (turn++; ; turn++) {
    while (turn >= turns) {
      const reached = stages[++stage];
      if (reached === undefined) return undefined;
      [turn, turns] = [0, 'steps' in reached ? reached.steps.length * (await reached.rounds(inRound(0))) : 1];
    }
    const current = stages[stage];
    const [step, round] =
      'steps' in current
        ? [current.steps[turn % current.steps.length], 1 + Math.floor(turn / current.steps.length)]
        : [current, 0];
    const parts = await step.parts(inRound(round));
    if (parts > 0) return { cursor: { stage, turn, turns }, step, round, parts };
  }
}
