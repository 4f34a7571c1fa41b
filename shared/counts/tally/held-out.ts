import { hashText } from '../../bytes/hash.ts';
import { FIRST_DISTRICT, type StoredPosterior } from '../../fusion/reasons.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { Author } from './author.ts';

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

/** As they would be if they had no label. */
export function asAuthor({ key, source, point, radiusKm, areas, percents, unseeded }: HeldOut): Author {
  const author = Object.assign(new Author(), { source, unseeded, hasPosterior: true, hash: hashText(key) });
  if (point) Object.assign(author, point, { radiusKm: radiusKm ?? Number.NaN });
  for (const [at, area] of areas.entries()) if (area < FIRST_DISTRICT) author.list(area, percents[at]);
  return author;
}
