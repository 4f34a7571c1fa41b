import type { Projections } from '../../shared/places/areas/projection.ts';
import { readJson } from './sources.ts';

/** The shifts of Britain's, Germany's and the Netherlands' old datums, which the library knows by name. */
const DATUMS: readonly (readonly [RegExp, string])[] = [
  [/\+nadgrids=OSTN15\S+/, '+datum=OSGB36'],
  [/\+nadgrids=BETA2007\S+/, '+datum=potsdam'],
  [/\+towgs84=565\.4171\S+/, '+datum=amersfoort'],
];
/** Grids of shifts are too large to ship, the index has some rotations in the wrong unit, and axes are not turned. */
const UNSAFE = /\+nadgrids=[^@]|\+towgs84=([^,\s]+,){3}(?!0,0,0,)|\+axis=/;

export function buildProjections(): Projections {
  const systems = Object.entries(readJson<Record<string, { proj4: string | null }>>('projections'));
  const definitions = systems.flatMap(([code, { proj4 }]) => {
    const definition = DATUMS.reduce((text, [shift, datum]) => text.replace(shift, datum), proj4 ?? '');
    return definition === '' || UNSAFE.test(definition) ? [] : [[code, definition]];
  });
  return { definitions: Object.fromEntries(definitions) };
}
