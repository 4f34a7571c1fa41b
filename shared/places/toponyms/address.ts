// What a name means when another follows it: "Richmond, CA", "Celaya, Gto.", "Andover, Hants".
import { loadNameIndex, NAMING } from '../names.ts';
import { loadZones } from '../zones.ts';
import { isStateCode, isTown, landMeaning, liesIn, type Meaning, NOTHING, withWeight } from './meanings.ts';

/** Few write their country's code after a town, and many their state's: "Richmond, CA" is in California. */
const [COUNTRY_CODE_WEIGHT, REGION_CODE_WEIGHT] = [0.002, 0.01];
/** Nor does a local abbreviation go with a foreign name for the town: "Bethlehem, PA" is not Belém in Pará. */
const MIXED_WEIGHT = 0.1;
/** A qualifier is also read in another way if that is at least this likely, beside the best. */
const RIVAL_SHARE = 0.25;
/** "UK, Russia" is a list of countries, though Russia has a village called Uk. */
const LEAST_SHARE_OF_COUNTRY = 0.001;

function weightAfter(inner: Meaning, outer: Meaning): number {
  if (outer.naming !== NAMING.code) return outer.naming === NAMING.other ? 0.1 : 1;
  if (outer.level === 'country') return COUNTRY_CODE_WEIGHT;
  return (isStateCode(outer) ? outer.weight : REGION_CODE_WEIGHT) * (inner.naming >= NAMING.other ? MIXED_WEIGHT : 1);
}

/** Whether two names are a list of places, although a meaning of the one lies in the other. */
function isList(largest: Meaning, inner: Meaning, outer: Meaning): boolean {
  // "MI, AZ" lists two states, though Azerbaijan has a region MI.
  if (inner.naming === NAMING.code && outer.naming === NAMING.code && !isTown(inner) && !isStateCode(inner))
    return true;
  const areCountries = largest.level === 'country' && outer.level === 'country';
  return areCountries && inner.writers < LEAST_SHARE_OF_COUNTRY * largest.writers;
}

interface Fit {
  readonly inner: Meaning;
  readonly outer: Meaning;
  readonly weight: number;
  readonly score: number;
}

function bestOf(fits: Fit[]): Meaning[] {
  const least = RIVAL_SHARE * fits.sort((a, b) => b.score - a.score)[0].score;
  const likely = fits.filter(({ score }) => score >= least).map(({ outer }) => outer);
  const kept = fits.filter(({ outer }) => likely.includes(outer));
  const most = Math.max(...kept.map(({ weight }) => weight));
  const meanings: Meaning[] = [];
  for (const [at, { inner, weight }] of kept.entries()) {
    if (kept.findIndex((fit) => fit.inner === inner) < at) continue;
    meanings.push(weight === most ? inner : withWeight(inner, (inner.weight * weight) / most));
  }
  return meanings;
}

/**
 * What "inner, outer" may mean: those of `inners` that lie in one of `outers`. Where the outer name has several
 * meanings that fit, each is scored by the most that it gives any inner one,
 *   score(outer) = max over the inners within it of writers(inner) × P(the outer is written so),
 * and those far below the best are ruled out.
 */
export function qualify(inners: readonly Meaning[], outers: readonly Meaning[]): readonly Meaning[] {
  const fits: Fit[] = [];
  for (let one = 0; one < inners.length; one++) {
    for (let other = 0; other < outers.length; other++) {
      const inner = inners[one];
      const outer = outers[other];
      if (inner.countryCode !== outer.countryCode || !liesIn(inner, outer) || isList(inners[0], inner, outer)) continue;
      const weight = weightAfter(inner, outer);
      fits.push({ inner, outer, weight, score: weight * inner.writers });
    }
  }
  return fits.length === 0 ? NOTHING : fits.length === 1 ? [fits[0].inner] : bestOf(fits);
}

/** Whether the letters of `short` stand in order in a name that starts with the same one. */
function abbreviates(short: string, name: string): boolean {
  if (short.charCodeAt(0) !== name.charCodeAt(0)) return false;
  // More than four letters keep the first three: "Staffs" is a county, and "yonder" is not Yorkshire and the Humber.
  if (short.length > 4 && !name.startsWith(short.slice(0, 3))) return false;
  let found = 1;
  for (let at = 1; at < name.length && found < short.length; at++) if (name[at] === short[found]) found++;
  return found === short.length;
}

/** Two letters abbreviate too many names: MA would be Michigan. */
const FEWEST_LETTERS = 3;

/** For each zone, the last search that came to it. */
let lastVisits: Float64Array | undefined;
let visit = 0;

/**
 * The lands around `inners` whose names a key may be short for. An abbreviation keeps a name's first letter and some
 * of the rest, in any country ("Tamps.", "Bucks", "Aust"), and so does a name that a platform has cut off ("Irelan").
 */
export function landsAbbreviated(key: string, inners: readonly Meaning[]): readonly Meaning[] {
  if (key.length < FEWEST_LETTERS) return NOTHING;
  const lands: Meaning[] = [];
  const { landKeys, keyLands, firstLandKey } = loadNameIndex();
  const { parents } = loadZones();
  lastVisits ??= new Float64Array(parents.length);
  visit++;
  for (let inner = 0; inner < inners.length; inner++) {
    for (let { zone } = inners[inner]; zone >= 0 && lastVisits[zone] < visit; zone = parents[zone]) {
      lastVisits[zone] = visit;
      for (let at = firstLandKey[zone]; at < firstLandKey[zone + 1]; at++) {
        if (!abbreviates(key, landKeys[at])) continue;
        // "Mah." is Maharashtra before it is Madhya Pradesh.
        lands.push(landMeaning(keyLands[at], landKeys[at].startsWith(key) ? NAMING.own : NAMING.other));
      }
    }
  }
  return lands.length === 0 ? NOTHING : lands;
}
