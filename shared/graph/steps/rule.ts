import { pointTable } from '../../geo/candidates.ts';
import { medianOf } from '../../geo/median.ts';
import { loadSeeds } from '../../run/load.ts';
import type { GraphMethod } from '../../run/methods.ts';
import type { Run } from '../../run/step.ts';
import type { Rule, Select } from '../neighbourhood.ts';
import { modeSelector } from '../select/mode.ts';
import { ojaSelector } from '../select/oja.ts';
import { randomOf } from '../select/random.ts';

/** Only `mode` pays for loading the gazetteer. */
async function loadSeedPlaces(run: Run): Promise<Int32Array> {
  const [{ lat, lon }, { placeIdAt }] = await Promise.all([loadSeeds(run), import('../../places/locality.ts')]);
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
