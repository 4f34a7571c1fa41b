import { gammaInterval } from '../../stats/intervals.ts';
import { AreaCount, type Counts } from '../model/counts.ts';
import { type Area, officialCodeOf } from './areas.ts';
import { reaches, roundBounds, roundCount } from './rounding.ts';
import type { AreaRow } from './rows.ts';

/** Under this share, the authors who seem to live where no seed does are not worth widening an interval for. */
const FEW_UNSEEDED = 0.02;
/** With a least size of 1, an area is listed unless its estimate rounds to nothing. */
const FEWEST_LISTED = 0.05;

export function namesOf(area: Area): AreaRow {
  const { zone, name } = area;
  const [{ country, countryCode, region, regionCode, county, countyCode }, code] = [zone, officialCodeOf(area)];
  return {
    ...{ country, region, county, place: name, metro: name, area: name },
    ...{ country_code: countryCode, region_code: regionCode, county_code: countyCode },
    ...{ region_iso: code, place_id: code, metro_code: code, area_code: code },
  };
}

export const isShown = (area: Area, { byArea }: Counts, minSize: number): boolean =>
  reaches(byArea.get(area)?.authors ?? 0, minSize > 1 ? minSize : FEWEST_LISTED);

function intervalOf(area: Area, counts: Counts): number[] {
  const { authors, exact, variance, sharedError, named } = counts.byArea.get(area) ?? new AreaCount();
  const [low, high] = gammaInterval(Math.max(0, authors - exact), variance + sharedError ** 2);
  // Those whom the table cannot place may be anywhere, and those who live where no seed does in any area without one.
  const isOpen = exact === 0 && counts.unseeded > FEW_UNSEEDED * counts.authors;
  const more = counts.isUnknown ? counts.authors - named : isOpen ? counts.unseeded : 0;
  // The truth is a whole number.
  return [Math.floor(exact + low + 1e-6), Math.ceil(exact + high + more - 1e-6)];
}

/** An area's count and what is derived from it. `isUnknown` is for an area in or around a topic's place, whose locals cannot be told. */
export function countsOf(area: Area, counts: Counts, minSize: number, population?: number, isUnknown = false): AreaRow {
  if (minSize > 1 && !isUnknown && !isShown(area, counts, minSize)) return { population, suppressed: 1 };
  const { authors: exact, posts } = counts.byArea.get(area) ?? new AreaCount();
  const [low, high] = roundBounds(exact, intervalOf(area, counts), Math.round(counts.authors), minSize);
  const authors = isUnknown ? undefined : roundCount(exact, minSize);
  const perCapita = (count?: number): number | undefined =>
    population && count !== undefined ? +((1e5 * count) / population).toPrecision(4) : undefined;
  return {
    ...{ authors, authors_low: low, authors_high: high, population, suppressed: 0 },
    posts:
      authors === undefined ? undefined : minSize * Math.round((posts * (minSize > 1 ? authors / exact : 1)) / minSize),
    ...{ per_100k: perCapita(authors), per_100k_low: perCapita(low), per_100k_high: perCapita(high) },
  };
}
