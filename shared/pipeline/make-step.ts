import type { PartCount, Run, Scope, Step, StepWork, Work } from '../run/step.ts';

type Module<Name extends string> = () => Promise<Record<NoInfer<Name>, StepWork>>;

/** An exported function of a module, which is imported when first needed. */
export function work<Name extends string>(parts: PartCount, open: Module<Name>, exported: Name): Work {
  return { parts, load: async () => (await open())[exported] };
}

/** Works that need nothing of each other, as one step of a trial: a long one of a single part then leaves no core idle. */
export function together(name: string, title: string, ...works: readonly Work[]): Step {
  const countParts = (run: Run): Promise<number[]> => Promise.all(works.map((work) => work.parts(run)));
  return {
    name,
    title,
    scope: 'trial',
    host: 'compute',
    parts: async (run) => (await countParts(run)).reduce((sum, parts) => sum + parts, 0),
    load: async () => async (run, part) => {
      const counts = await countParts(run);
      let [work, left] = [0, part];
      while (left >= counts[work]) left -= counts[work++];
      return (await works[work].load())(run, left);
    },
  };
}

type MakeStep = <Name extends string>(
  name: string,
  title: string,
  parts: PartCount,
  open: Module<Name>,
  exported: Name,
  host?: Step['host'],
) => Step;

function stepsOf(scope: Scope): MakeStep {
  return (name, title, parts, open, exported, host = 'compute') => ({
    name,
    title,
    scope,
    host,
    ...work(parts, open, exported),
  });
}

export const onInput: MakeStep = stepsOf('input');
export const onFold: MakeStep = stepsOf('fold');
export const onTrial: MakeStep = stepsOf('trial');

export const spending = (spends: readonly string[], step: Step): Step => ({ ...step, spends });

export const neededBy = (name: string, ...steps: Step[]): Step[] => steps.map((step) => ({ ...step, neededBy: name }));
