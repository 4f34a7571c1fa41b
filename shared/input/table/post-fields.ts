import type { Skips } from '../bad-record.ts';
import type { Collector } from '../collectors.ts';
import type { Point, Post, Profile } from '../records.ts';
import { boxIn } from '../values/boxes.ts';
import { isLocation } from '../values/coordinates.ts';
import { isMissing, numberIn } from '../values/numbers.ts';
import { pointIn } from '../values/points.ts';
import { handleOf, unescapeText, withoutMarkup } from '../values/text.ts';
import { readTime } from '../values/time.ts';
import type { Row } from './cells.ts';
import type { Columns } from './names.ts';

export const CORNER_POINT = 'points that may be only the corner of a place';

type Place = Pick<Post, 'lat' | 'lon' | 'box' | 'tag'>;

const NO_PLACE: Place = {};
/** How snscrape's objects look once pandas has put them in cells, whatever the columns were then called. */
const [SNSCRAPE_PLACE, SNSCRAPE_POINT] = [/fullName['"]?[=:] ?['"]([^'"]+)/, 'Coordinates'];

/** The items of a list in one cell, as JSON, Python, R or a collector writes it. */
export const itemsIn = (list: string | undefined): string[] =>
  list?.replace(/^c\(/, '').match(/[^\s,;|[\]()'"]+/g) ?? [];

/** The point in the first of a row's one-cell columns that has one. */
export function pointInCells(row: Row, columns: Columns, skips: Skips): Point | undefined {
  return (
    pointIn(row.text(columns.lon_lat), 'lon_lat', skips) ??
    pointIn(row.text(columns.lat_lon), 'lat_lon', skips) ??
    pointIn(row.text(columns.point), undefined, skips)
  );
}

/** Reads the cells of one layout's rows by field. */
export class PostFields {
  readonly columns: Columns;
  readonly collector: Partial<Collector>;
  private readonly hasPlace: boolean;

  constructor(columns: Columns, collector: Collector | undefined) {
    this.columns = columns;
    this.collector = collector ?? {};
    const { lat, lat_lon, lon_lat, point, place_name, place_box } = columns;
    this.hasPlace = (lat ?? lat_lon ?? lon_lat ?? point ?? place_name ?? place_box) !== undefined;
  }

  optional(row: Row, column: number | undefined): string | undefined {
    if (column === undefined) return undefined;
    const text = row.text(column);
    return isMissing(text) || this.collector.missing?.includes(text) ? undefined : text;
  }

  bare(id: string): string {
    return this.collector.idPrefix ? id.replace(this.collector.idPrefix, '') : id;
  }

  plain(text: string): string {
    return this.collector.markup === 'html' ? withoutMarkup(text) : unescapeText(text);
  }

  /** A text such as "NA" is what somebody wrote. */
  text(row: Row): string {
    const { columns, collector } = this;
    const body = this.optional(row, columns.long_text) ?? row.text(columns.text);
    const headline = this.optional(row, columns.headline);
    const kept = collector.missing?.includes(body) && body.startsWith('[') ? '' : body;
    return this.plain(headline ? `${headline}\n${kept}`.trim() : kept);
  }

  timeMs(row: Row, skips: Skips): number | undefined {
    const time = this.optional(row, this.columns.created_at);
    const offset = this.optional(row, this.columns.utc_offset_of_time);
    const isOffset = offset !== undefined && /^[+-]\d\d:?\d\d$/.test(offset);
    return readTime(isOffset ? time?.replace(/(:\d\d:\d\d).*/, `$1${offset}`) : time, skips);
  }

  place(row: Row, skips: Skips): Place {
    if (!this.hasPlace) return NO_PLACE;
    const { columns } = this;
    const point = this.point(row, skips);
    const cell = this.optional(row, columns.place_name);
    const name = cell && (SNSCRAPE_PLACE.exec(cell)?.[1] ?? cell);
    const type = this.optional(row, columns.place_type);
    const pointCell = row.text(columns.point ?? columns.lat_lon ?? columns.lon_lat);
    if (point && (this.collector.pointMayBeCorner || pointCell.includes(SNSCRAPE_POINT))) {
      if (columns.place_name === undefined) skips.skip(CORNER_POINT);
      return name ? { tag: { name, type, near: point } } : columns.place_name === undefined ? NO_PLACE : point;
    }
    const sides = this.optional(row, columns.place_box);
    const box = sides === undefined ? undefined : boxIn(sides, skips);
    if (box) return { lat: point?.lat, lon: point?.lon, box: { ...box, name, type } };
    return point ?? (name ? { tag: { name, type } } : NO_PLACE);
  }

  private point(row: Row, skips: Skips): Point | undefined {
    const { columns, collector } = this;
    if (!collector.missing || this.optional(row, columns.lat) !== undefined) {
      const lat = numberIn(row, columns.lat, 'lat');
      const lon = numberIn(row, columns.lon, 'lon');
      if (isLocation(lat, lon, skips)) return { lat, lon } as Point;
    }
    return pointInCells(row, columns, skips);
  }

  profile(row: Row, userId: string): Profile {
    const { columns } = this;
    const bio = this.optional(row, columns.bio);
    return {
      userId,
      screenName: handleOf(this.optional(row, columns.screen_name)),
      location: this.optional(row, columns.location),
      timeZone: this.optional(row, columns.time_zone),
      bio: bio && this.plain(bio),
    };
  }
}
