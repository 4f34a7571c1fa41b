import { remembering } from '../bytes/remembering.ts';
import { readLocation } from './toponyms/location.ts';
import { isContinent, isTown, kmBetween, likeliest, type Meaning, within } from './toponyms/meanings.ts';
import type { Cue, Reading, Toponym } from './toponyms/reading.ts';

/** Only a point or a town can be a home. A region or a country is evidence. */
export type ProfilePlace = Pick<Reading, 'lat' | 'lon' | 'radiusKm' | 'level'>;

const SURE_LEAD = 1.5;
const SAME_PLACE_KM = 30;

/** What a toponym means with no other evidence; nothing if it may well be a plain word or another town. */
function sureMeaning({ key, readings, cue, wordiness }: Toponym<Meaning>): Meaning | undefined {
  if (wordiness > 0.5 || isContinent(key)) return undefined;
  // An address has its likeliest reading first: "Ontario, CA" is the town in California before it is the province.
  const isRival = (other: Meaning): boolean => cue !== 'address' || other.countryCode === readings[0].countryCode;
  const best = likeliest(readings.filter(isRival));
  if (best === undefined || !isTown(best) || cue === 'address') return best;
  const rival = readings.find((other) => isTown(other) && kmBetween(best, other) > SAME_PLACE_KM);
  return rival === undefined || best.writers >= SURE_LEAD * rival.writers ? best : undefined;
}

const CUE_ORDER: Readonly<Record<Cue, number>> = { home: 0, here: 1, address: 1, none: 1, origin: 2 };

function resolve(text: string): ProfilePlace | undefined {
  const toponyms = readLocation(text).toSorted((a, b) => CUE_ORDER[a.cue] - CUE_ORDER[b.cue]);
  const sure = toponyms.filter((toponym) => sureMeaning(toponym) !== undefined);
  const present = sure.filter(({ cue }) => cue !== 'origin');
  const meanings = (present.length > 0 ? present : sure).flatMap((toponym) => sureMeaning(toponym) ?? []);
  const meaning = meanings.find(isTown) ?? within(meanings, meanings.slice(0, 1))[0] ?? meanings[0];
  return meaning && { lat: meaning.lat, lon: meaning.lon, radiusKm: meaning.radiusKm, level: meaning.level };
}

/** Where a profile's free text says that someone lives; nothing for a joke, or a name that could be many places. */
export const resolveProfile: (text: string) => ProfilePlace | undefined = remembering(resolve);

const LEVELS = ['point', 'town', 'region', 'country'];

const closerFirst = (a: ProfilePlace, b: ProfilePlace): number =>
  LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || a.radiusKm - b.radiusKm || a.lat - b.lat || a.lon - b.lon;

/** The most exact place among a user's profile locations. */
export const resolveProfiles = (texts: readonly string[]): ProfilePlace | undefined =>
  texts.flatMap((text) => resolveProfile(text) ?? []).sort(closerFirst)[0];
