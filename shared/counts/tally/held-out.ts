import { FIRST_DISTRICT, type StoredPosterior } from '../../fusion/reasons.ts';
import type { LatLon } from '../../geo/vectors.ts';
import type { Author } from './author.ts';

/** What the run made of a labelled user while their label was hidden, beside that label. Points are rounded. */
export interface HeldOut extends Omit<StoredPosterior, 'own'> {
  /** Their account's key. */
  readonly key: string;
  /** Whether the label is a self-report and no seed. Format 2 kept only seeds, and neither of the points. */
  readonly isAnchor?: boolean;
  /** A node of the area tree, and the point if it is exact. */
  readonly home: number;
  readonly homePoint?: LatLon;
  readonly point?: LatLon;
  readonly source: number;
  /** Null if the run could not calibrate one. */
  readonly radiusKm: number | null;
}

/** Fills `author` with what they would be if they had no label. */
export function asAuthor({ source, point, radiusKm, areas, percents, unseeded }: HeldOut, author: Author): Author {
  author.source = source;
  author.unseeded = unseeded;
  author.hasPosterior = true;
  author.lat = point?.lat ?? Number.NaN;
  author.lon = point?.lon ?? Number.NaN;
  author.radiusKm = (point && radiusKm) ?? Number.NaN;
  author.size = 0;
  for (let at = 0; at < areas.length; at++) if (areas[at] < FIRST_DISTRICT) author.list(areas[at], percents[at]);
  return author;
}
