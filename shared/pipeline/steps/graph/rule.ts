import { pointTable } from '../../../geo/candidates.ts';
import { medianOf } from '../../../geo/median.ts';
import type { Rule, Select } from '../../../graph/neighbourhood.ts';
import { modeSelector } from '../../../graph/select/mode.ts';
import { ojaSelector } from '../../../graph/select/oja.ts';
import { randomOf } from '../../../graph/select/random.ts';
import { loadSeeds } from '../../../run/load.ts';
import type { GraphMethod } from '../../../run/methods.ts';
import type { Run } from '../../../run/step.ts';

/** Only `mode` pays for loading the gazetteer. */
async function loadSeedPlaces(run: Run): Promise<Int32Array> {
  const [{ lat, lon }, { placeIdAt }] = await Promise.all([
    loadSeeds(run),
    import('../../../geo/gazetteer/locality.ts'),
  ]);
  return new Int32Array(lat.length).map((_, label) => placeIdAt(lat[label], lon[label]));
}

const SELECTORS: Record<GraphMethod, (run: Run, table: Float64Array) => Select | Promise<Select>> = {
  median: () => medianOf,
  triangle: () => medianOf,
  oja: ojaSelector,
  mode: async (run, table) => modeSelector(table, await loadSeedPlaces(run)),
  random: () => randomOf,
};

/** The trial's method. */
export async function loadRule(run: Run): Promise<Rule> {
  const { lat, lon } = await loadSeeds(run);
  const table = pointTable(lat, lon);
  const select = await SELECTORS[run.trial.method as GraphMethod](run, table);
  return { table, select, maxDispersionKm: run.job.options.maxDispersion };
}
