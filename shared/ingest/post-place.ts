import { detached } from '../bytes/remembering.ts';
import type { PlaceBox, Post } from '../input/records.ts';
import { loadAreaTree } from '../places/area-tree.ts';
import { areaOfStandIn, areaOfTag, type Box, boxOfZone, centreOf, widthOf } from '../places/place-tag.ts';
import { type OwnPost, POST } from './own-post.ts';

export type PostPlace = Pick<OwnPost, 'lat' | 'lon' | 'halfLat' | 'halfLon' | 'area' | 'flags'>;

const NO_PLACE: PostPlace = { lat: Number.NaN, lon: Number.NaN, halfLat: 0, halfLon: 0, area: -1, flags: 0 };

/** A capture repeats a few thousand tags. */
const MOST_REMEMBERED = 20_000;
const taggedAreas = new Map<number, { readonly box: PlaceBox; readonly area: number }>();

const isSame = (a: PlaceBox, b: PlaceBox): boolean =>
  a.south === b.south &&
  a.west === b.west &&
  a.north === b.north &&
  a.east === b.east &&
  a.type === b.type &&
  a.name === b.name;

function taggedArea(box: PlaceBox): number {
  const key = (1e5 * (box.south + 3 * box.west + 7 * box.north + 11 * box.east) + (box.name?.length ?? 0)) | 0;
  const known = taggedAreas.get(key);
  if (known && isSame(known.box, box)) return known.area;
  if (taggedAreas.size === MOST_REMEMBERED) taggedAreas.clear();
  const area = areaOfTag(box);
  taggedAreas.set(key, { box: { ...box, name: box.name && detached(box.name) }, area });
  return area;
}

function placeOfBox(box: Box, area: number): PostPlace {
  const { lat, lon } = centreOf(box);
  return { lat, lon, halfLat: (box.north - box.south) / 2, halfLon: widthOf(box) / 2, area, flags: POST.box };
}

/** Where a post says that it was made. A real point wins over a tag. */
export function placeOfPost({ lat, lon, box }: Post): PostPlace {
  const area = box ? taggedArea(box) : -1;
  if (lat === undefined || lon === undefined) return box ? placeOfBox(box, area) : NO_PLACE;
  const whole = areaOfStandIn({ lat, lon }, box, area);
  if (whole >= 0) return placeOfBox(box ?? boxOfZone(loadAreaTree().zones[whole]), whole);
  return { lat, lon, halfLat: 0, halfLon: 0, area: -1, flags: POST.gps };
}
