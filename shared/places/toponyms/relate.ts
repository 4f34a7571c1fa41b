// What the mentions in a profile's location say of each other, where they do not make an address.
import { NAMING } from '../names.ts';
import { qualify } from './address.ts';
import { isContinent, isStateCode, isTown, liesIn, likeliest, type Meaning, NOTHING, only } from './meanings.ts';
import { beforeFillers, type Mention } from './mentions.ts';
import { ADDRESS_WORDINESS, asAddress, isLikely, type Toponym } from './reading.ts';
import { GAP, type Words } from './words.ts';

type Found = Toponym<Meaning>;

const bestOf = ({ readings }: Found): Meaning => likeliest(readings) as Meaning;

/** The widest gap between two mentions, in either order. */
function gapBetween({ gaps }: Words, one: Mention, other: Mention): number {
  let widest: number = GAP.space;
  const last = Math.max(one.first, other.first);
  for (let at = Math.min(one.end, other.end); at <= last; at++) widest = Math.max(widest, gaps[at]);
  return widest;
}

/** Keeps only the regions of a name that is also a far smaller city's, as New York is. */
function asRegion(found: Found): Found {
  const town = bestOf(found);
  const holdsTown = (land: Meaning): boolean =>
    land.level === 'region' && liesIn(town, land) && land.radiusKm > 1.5 * town.radiusKm;
  return isTown(town) && found.readings.some(holdsTown)
    ? { key: found.key, readings: only(found.readings, holdsTown), cue: found.cue, wordiness: found.wordiness }
    : found;
}

/** These go with a region's name, and not with a city's. */
const RURAL = /^(upstate|rural|(north|south|east|west)ern|central)$/;
/** A city this large before a comma starts a list: "Miami, LA". */
const LISTED_PEOPLE = 300_000;

/** After a comma a state's abbreviation is the state, and so is a name that it shares: "Nowhere, New York". */
function asQualifier({ words, gaps }: Words, mention: Mention, before: Found | undefined): Mention {
  const { first, end, key, meanings, toponym, setting, inners, outers } = mention;
  if (setting === 'address' || first === 0) return mention;
  const readAs = (other: Found): Mention => ({ first, end, key, meanings, toponym: other, setting, inners, outers });
  const followsComma = gaps[first] === GAP.comma && gaps[end] !== GAP.space;
  const isInList = isLikely(before) && before.readings[0].population >= LISTED_PEOPLE;
  const states = only(meanings, (land) => isStateCode(land) && ['US', 'CA'].includes(land.countryCode));
  if (
    followsComma &&
    states.length > 0 &&
    !(isLikely(toponym) && ((isInList && key.length <= 2) || bestOf(toponym).level !== 'town'))
  )
    return readAs({ key, readings: states, cue: 'none', wordiness: 5 * ADDRESS_WORDINESS });
  const isRegion = (followsComma && !isInList) || (gaps[first] === GAP.space && RURAL.test(words[first - 1]));
  return toponym !== undefined && isRegion ? readAs(asRegion(toponym)) : mention;
}

/** The lands that a mention names, which may hold the towns of other mentions. */
function landsOf({ setting, outers, meanings, toponym, key }: Mention): readonly Meaning[] {
  if (setting === 'address') return only(outers, (outer) => !isTown(outer));
  if (!isLikely(toponym)) return only(meanings, (code) => !isTown(code) && code.naming === NAMING.code);
  return isContinent(key) ? NOTHING : only(toponym.readings, (land) => !isTown(land));
}

/** "Sydney | Canada" is two places: across a slash or a bar, a land picks no namesake that is smaller than this. */
const LEAST_SHARE_BESIDE = 0.1;

/** Those of a mention's remaining meanings that lie in another mention, if the two may be written so. */
function narrowBy(text: Words, inner: Mention, meanings: readonly Meaning[], outer: Mention): readonly Meaning[] {
  const gap = gapBetween(text, inner, outer);
  const land = outer.setting === 'address' ? undefined : outer.toponym;
  if (gap > GAP.beside || !(isLikely(inner.toponym) || isLikely(outer.toponym))) return NOTHING;
  // "Mecca / Jeddah" are two cities, though Jeddah is in the province of Mecca.
  if (isLikely(land) && isTown(bestOf(land)) && !(gap === GAP.space && outer.end === inner.first)) return NOTHING;
  const lands = landsOf(outer);
  const isClose = gap <= GAP.comma && isLikely(land);
  const fitting = qualify(meanings, lands);
  // The middle of "Richmond, Surrey, UK" fits only Canada's Richmond, and the end overrules it.
  if (fitting.length === 0) return isClose && outer.first === inner.end ? qualify(inner.inners, lands) : NOTHING;
  const isLarge = fitting[0].writers >= LEAST_SHARE_BESIDE * meanings[0].writers;
  return isLarge || (isClose && (outer.first > inner.first || (gap === GAP.comma && isTown(meanings[0]))))
    ? fitting
    : NOTHING;
}

/**
 * Whether a name is that of a place which the gazetteer lacks, since the place written after it holds no namesake:
 * "Moscow, Iowa" is only Iowa, and "Kings Cross, Sydney" only Sydney. But large places make a list: "Rome, London".
 */
function isRuledOut(text: Words, inner: Mention, outer: Mention | undefined): boolean {
  if (inner.setting === 'address' || inner.toponym === undefined || outer === undefined) return false;
  if (!isLikely(outer.toponym) || isContinent(outer.key) || outer.setting === 'running') return false;
  const gap = gapBetween(text, inner, outer);
  const isAfterComma = gap === GAP.comma && text.gaps[beforeFillers(text, outer.first)] === GAP.comma;
  if (gap !== GAP.space && !isAfterComma) return false;
  const [own, next] = [bestOf(inner.toponym), bestOf(outer.toponym)];
  if (!isTown(own)) {
    if (isTown(next) || own.naming === NAMING.code) return false;
    return isAfterComma
      ? inner.setting === 'running' || (own.level === 'region' && next.level === 'region')
      : own.isPart;
  }
  const isSmall = own.population < LISTED_PEOPLE || !isLikely(inner.toponym);
  if (!isTown(next)) return isAfterComma || isSmall || isStateCode(outer.meanings[0]);
  return isAfterComma && (isSmall || inner.setting === 'running') && next.population > own.population;
}

/** Changes what is `found` of one mention, and of the lands that narrow it. */
function relateOne(text: Words, mentions: readonly Mention[], found: (Found | undefined)[], at: number): void {
  const inner = mentions[at];
  for (let other = 0; other < mentions.length; other++) {
    const outer = mentions[other];
    const toponym = found[at];
    if (other === at || toponym === undefined || isContinent(inner.key)) continue;
    const meanings = narrowBy(text, inner, toponym.readings, outer);
    if (meanings.length === 0) continue;
    found[at] = asAddress(toponym.key + outer.key, meanings);
    if (outer.setting !== 'address') found[other] = undefined;
  }
  if (found[at] === inner.toponym && isRuledOut(text, inner, mentions.at(at + 1))) found[at] = undefined;
}

/**
 * What each mention is read as, once each land has narrowed the names that stand apart from it: "Russia, Moscow",
 * "Hamilton & Auckland, NZ", "Recife/PE". A land that has done so says nothing more.
 */
export function relate(text: Words, written: readonly Mention[]): (Found | undefined)[] {
  const mentions: Mention[] = [];
  const found: (Found | undefined)[] = [];
  for (let at = 0; at < written.length; at++) {
    mentions.push(asQualifier(text, written[at], at > 0 ? written[at - 1].toponym : undefined));
    found.push(mentions[at].toponym);
  }
  if (mentions.length > 1) for (let at = 0; at < mentions.length; at++) relateOne(text, mentions, found, at);
  return found;
}
