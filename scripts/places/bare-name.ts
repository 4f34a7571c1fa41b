import { nameKey } from '../../shared/places/name-key.ts';

const KINDS = `state province region department departamento provincia estado canton county district governorate
  prefecture oblast parish municipality division voivodeship territory republic kraj krai ostan`
  .split(/\s+/)
  .join('|');
const KIND_OF_REGION = new RegExp(`^(${KINDS}) (of|de|del) | (${KINDS})$|-(do|si)$`, 'i');

/** A region's name without the word for its kind. Nobody calls the District of Columbia "Columbia". */
export const bareName = (name: string): string =>
  name.endsWith(' Columbia') ? name : name.replace(KIND_OF_REGION, '');

export const bareKey = (name: string): string => nameKey(bareName(name));
