// What a name means when another follows it: "Richmond, CA", "Celaya, Gto.", "Andover, Hants".
import { loadNameIndex, NAMING } from '../names.ts';
import { loadZones } from '../zones.ts';
import { isStateCode, isTown, landMeaning, liesIn, type Meaning } from './meanings.ts';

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

/**
 * What "inner, outer" may mean: those of `inners` that lie in one of `outers`. Where the outer name has several
 * meanings that fit, each is scored by the most that it gives any inner one,
 *   score(outer) = max over the inners within it of writers(inner) × P(the outer is written so),
 * and those far below the best are ruled out.
 */
export function qualify(inners: readonly Meaning[], outers: readonly Meaning[]): Meaning[] {
  const fits: { inner: Meaning; outer: Meaning; weight: number; score: number }[] = [];
  for (const inner of inners) {
    for (const outer of outers) {
      if (!liesIn(inner, outer)) continue;
      // "MI, AZ" lists two states, though Azerbaijan has a region MI.
      if (inner.naming === NAMING.code && outer.naming === NAMING.code && !isTown(inner) && !isStateCode(inner))
        continue;
      const isList = inners[0].level === 'country' && outer.level === 'country';
      if (isList && inner.writers < LEAST_SHARE_OF_COUNTRY * inners[0].writers) continue;
      const weight = weightAfter(inner, outer);
      fits.push({ inner, outer, weight, score: weight * inner.writers });
    }
  }
  if (fits.length <= 1) return fits.map(({ inner }) => inner);
  const [best] = fits.sort((a, b) => b.score - a.score);
  const likely = fits.filter(({ score }) => score >= RIVAL_SHARE * best.score).map(({ outer }) => outer);
  const kept = fits.filter(({ outer }) => likely.includes(outer));
  const most = Math.max(...kept.map(({ weight }) => weight));
  return kept
    .filter(({ inner }, at) => kept.findIndex((fit) => fit.inner === inner) === at)
    .map(({ inner, weight }) => (weight === most ? inner : { ...inner, weight: (inner.weight * weight) / most }));
}

/** Whether the letters of `short` stand in order in a name that starts with the same one. */
function abbreviates(short: string, name: string): boolean {
  // More than four letters keep the first three: "Staffs" is a county, and "yonder" is not Yorkshire and the Humber.
  if (short.length > 4 && !name.startsWith(short.slice(0, 3))) return false;
  let found = 1;
  for (let at = 1; at < name.length && found < short.length; at++) if (name[at] === short[found]) found++;
  return found === short.length;
}

/** Two letters abbreviate too many names: MA would be Michigan. */
const FEWEST_LETTERS = 3;

type LandsByInitial = Map<number, { land: number; name: string }[]>;
let landsByInitial: LandsByInitial | undefined;

const slotOf = (zone: number, name: string): number => (zone << 16) | name.charCodeAt(0);

/** The names of each zone and of its parts, by their first letter. */
function listLands(): LandsByInitial {
  const { landKeys, landZones } = loadNameIndex();
  const lands: LandsByInitial = new Map();
  landKeys.forEach((keys, land) => {
    for (const name of keys === '' ? [] : keys.split(' ')) {
      const slot = slotOf(landZones[land], name);
      if (!lands.get(slot)?.push({ land, name })) lands.set(slot, [{ land, name }]);
    }
  });
  return lands;
}

/**
 * The lands around `inners` whose names a key may be short for. An abbreviation keeps a name's first letter and some
 * of the rest, in any country ("Tamps.", "Bucks", "Aust"), and so does a name that a platform has cut off ("Irelan").
 */
export function landsAbbreviated(key: string, inners: readonly Meaning[]): Meaning[] {
  if (key.length < FEWEST_LETTERS) return [];
  landsByInitial ??= listLands();
  const { parents } = loadZones();
  const zones = new Set<number>();
  for (const inner of inners) for (let { zone } = inner; zone >= 0; zone = parents[zone]) zones.add(zone);
  const lands: Meaning[] = [];
  for (const zone of zones) {
    for (const { land, name } of landsByInitial.get(slotOf(zone, key)) ?? []) {
      // "Mah." is Maharashtra before it is Madhya Pradesh.
      if (abbreviates(key, name)) lands.push(landMeaning(land, name.startsWith(key) ? NAMING.own : NAMING.other));
    }
  }
  return lands;
}
