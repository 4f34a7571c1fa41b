import type { Skips } from '../bad-record.ts';
import { COLLECTORS, type Collector } from '../collectors.ts';
import type { Signs } from '../consent.ts';
import type { Point, Post, Profile } from '../records.ts';
import type { PostAddress } from '../values/addresses.ts';
import { boxIn } from '../values/boxes.ts';
import { isLocation } from '../values/coordinates.ts';
import { checkIdCell, soundId } from '../values/ids.ts';
import { isMissing, isNull, numberIn } from '../values/numbers.ts';
import { pointIn } from '../values/points.ts';
import { handleOf, isHtml, unescapeText, withoutMarkup } from '../values/text.ts';
import { type DateOrder, readTime } from '../values/time.ts';
import { Cells, type Row } from './cells.ts';
import type { Layout } from './layout.ts';
import type { Columns } from './names.ts';

export const CORNER_POINT = 'points that may be only the corner of a place';
export const NO_AUTHOR = 'rows with no author';

type Place = Pick<Post, 'lat' | 'lon' | 'box' | 'tag'>;

const NO_PLACE: Place = {};
/** Reddit's name for every author who has left, and Bluesky's for every handle that it cannot verify. */
const NOBODY = /^(\[(deleted|removed)\]|handle\.invalid)$/;
/** How snscrape's objects look once pandas has put them in cells, whatever the columns were then called. */
const [SNSCRAPE_PLACE, SNSCRAPE_POINT] = [/fullName['"]?[=:] ?['"]([^'"]+)/, 'Coordinates'];

/** The items of a list in one cell, as JSON, Python, R or a collector writes it. */
export const itemsIn = (list: string | undefined): string[] =>
  list?.replace(/^c\(/, '').match(/[^\s,;|[\]()'"]+/g) ?? [];

/** Where each row is a user of its own, ids begin with this. */
export const nameInRowIds = (file: string): string => file.replace(/^.*[/\\]/s, '');

export function userIn(row: Row, column: number | undefined, file = '', line = 0): string {
  if (column === undefined) return soundId(`${nameInRowIds(file)}:${line}`, 'user_id');
  if (!(row instanceof Cells)) return soundId(row.text(column), 'user_id');
  checkIdCell(row, column, 'user_id');
  return row.text(column);
}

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
  private readonly dateOrder?: DateOrder;

  constructor({ columns, collector = -1, dateOrder }: Layout) {
    this.columns = columns;
    this.collector = COLLECTORS[collector] ?? {};
    this.dateOrder = dateOrder;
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

  /** Nobody, with that counted, where a platform or a program has marked the author as missing. */
  user(row: Row, address: PostAddress | undefined, file: string, line: number, skips: Skips): string | undefined {
    const { columns, collector } = this;
    const isInAddress = columns.post_url !== undefined && columns.post_url === columns.user_id;
    const cell = isInAddress ? (address?.author ?? '') : row.text(columns.user_id);
    const isNobody = columns.user_id !== undefined && (isNull(cell) || NOBODY.test(cell));
    if (isNobody || (collector.isReddit && /^(deleted|unknown)$/i.test(cell))) {
      skips.skip(collector.isReddit || cell.startsWith('[') ? 'posts of deleted accounts' : NO_AUTHOR);
      return undefined;
    }
    const id = isInAddress ? soundId(cell, 'user_id') : this.bare(userIn(row, columns.user_id, file, line));
    return collector.isReddit ? id.replace(/^\/?u\//, '') : id;
  }

  plain(text: string): string {
    return isHtml(text) ? withoutMarkup(text) : unescapeText(text);
  }

  /** A text such as "NA" is what somebody wrote, unless it stands under a title. */
  text(row: Row): string {
    const { columns, collector } = this;
    const body = this.optional(row, columns.long_text) ?? row.text(columns.text);
    const headline = this.optional(row, columns.headline);
    const kept = (collector.isReddit && NOBODY.test(body)) || (headline && isNull(body)) ? '' : body;
    return this.plain(headline ? `${headline}\n${kept}`.trim() : kept);
  }

  timeMs(row: Row, column: number | undefined, skips: Skips): number | undefined {
    const time = this.optional(row, column);
    if (time === undefined) return undefined;
    const offset = this.optional(row, this.columns.utc_offset_of_time);
    const isOffset = offset !== undefined && /^[+-]\d\d:?\d\d$/.test(offset);
    return readTime(isOffset ? time.replace(/(:\d\d:\d\d).*/, `$1${offset}`) : time, skips, this.dateOrder);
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

  /** `blank` stands for a cell that is empty. */
  profile(row: Row, userId: string, blank?: ''): Profile {
    const { columns } = this;
    const bio = this.optional(row, columns.bio);
    return {
      userId,
      screenName: handleOf(this.optional(row, columns.screen_name)),
      location: columns.location === undefined ? undefined : (this.optional(row, columns.location) ?? blank),
      timeZone: this.optional(row, columns.time_zone),
      bio: columns.bio === undefined ? undefined : bio ? this.plain(bio) : blank,
      community: this.optional(row, columns.community),
    };
  }

  signs(row: Row): Signs {
    const { visibility, is_protected, was_deleted, noindex, labels } = this.columns;
    return {
      visibility: row.text(visibility),
      isProtected: row.text(is_protected),
      wasDeleted: row.text(was_deleted),
      noindex: row.text(noindex),
      labels: row.text(labels),
    };
  }
}
