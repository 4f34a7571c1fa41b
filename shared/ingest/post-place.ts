import type { PlaceBox, Post } from '../input/records.ts';
import { loadAreaTree } from '../places/area-tree.ts';
import { areaOfStandIn, areaOfTag, type Box, boxOfZone, centreOf, widthOf } from '../places/place-tag.ts';
import { type OwnPost, POST } from './own-post.ts';

export type PostPlace = Pick<OwnPost, 'lat' | 'lon' | 'halfLat' | 'halfLon' | 'area' | 'flags'>;

const NO_PLACE: PostPlace = { lat: Number.NaN, lon: Number.NaN, halfLat: 0, halfLon: 0, area: -1, flags: 0 };

/** A capture repeats a few thousand tags. */
const MOST_REMEMBERED = 100_000;
const taggedAreas = new Map<string, number>();

function taggedArea(box: PlaceBox): number {
  const key = `${box.south} ${box.west} ${box.north} ${box.east} ${box.type} ${box.name}`;
  let area = taggedAreas.get(key);
  if (area === undefined) {
    if (taggedAreas.size === MOST_REMEMBERED) taggedAreas.clear();
    area = areaOfTag(box);
    taggedAreas.set(key, area);
  }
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
