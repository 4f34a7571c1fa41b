import type { Post } from '../input/records.ts';
import { type OwnPost, POST } from './own-post.ts';

export type PostPlace = Pick<OwnPost, 'lat' | 'lon' | 'halfLat' | 'halfLon' | 'area' | 'flags'>;

const NO_PLACE: PostPlace = { lat: Number.NaN, lon: Number.NaN, halfLat: 0, halfLon: 0, area: -1, flags: 0 };

/** Where a post says that it was made. A real point wins over a tag. */
export function placeOfPost({ lat, lon, box }: Post): PostPlace {
  if (lat !== undefined && lon !== undefined) return { lat, lon, halfLat: 0, halfLon: 0, area: -1, flags: POST.gps };
  if (box === undefined) return NO_PLACE;
  const { south, west, north, east } = box;
  const halfLon = (east - west + (east < west ? 360 : 0)) / 2;
  const middle = west + halfLon;
  return {
    lat: (south + north) / 2,
    lon: middle > 180 ? middle - 360 : middle,
    halfLat: (north - south) / 2,
    halfLon,
    area: -1,
    flags: POST.box,
  };
}
