import { type AttributeTable, NO_VERSION } from '../attributes.ts';
import type { KeyTable } from '../key-table.ts';
import { lengthInHeader, tagInHeader } from '../key-words.ts';
import type { OwnPost } from '../own-post.ts';
import {
  ATTRIBUTE_FIELD,
  type Bucket,
  DETAIL_FIELD,
  HAS_DETAILS,
  POST_FIELD,
  PROFILE_FIELD,
  RECORD,
  RECORD_SHAPES,
} from './bucket.ts';

const POST_SIZE = RECORD_SHAPES[RECORD.post].size;
const DETAILS_SIZE = Object.keys(DETAIL_FIELD).length;
/** The details of a post that has none. */
const NO_DETAILS = new Float64Array(DETAILS_SIZE);
NO_DETAILS[DETAIL_FIELD.lat] = NO_DETAILS[DETAIL_FIELD.lon] = Number.NaN;
NO_DETAILS[DETAIL_FIELD.area] = -1;
const NO_REFERENCES = new Float64Array(0);

/** A shard's records, with each key replaced by its number in order of arrival. */
export class Gathered {
  readonly keys: KeyTable;
  /** How many ends of ties there are. They are the first keys that were added. */
  readonly endCount: number;
  /** Keys with a number below this are the ends of ties. */
  readonly keysWithTies: number;
  readonly recordKeys: Int32Array;
  readonly recordTypes: Uint8Array;
  /** By type of record. */
  readonly counts = new Int32Array(RECORD_SHAPES.length);
  readonly textBytes: number;
  private readonly recordParts: Int32Array;
  private readonly recordNumbers: Int32Array;
  private readonly recordTexts: Int32Array;
  private readonly parts: readonly Bucket[];

  constructor(parts: readonly Bucket[], keys: KeyTable) {
    this.parts = parts;
    this.keys = keys;
    this.textBytes = parts.reduce((sum, { texts }) => sum + texts.length, 0);
    this.endCount = parts.reduce((count, { ends }) => count + keys.add(ends).length, 0);
    this.keysWithTies = keys.size;
    const keysByPart = parts.map(({ records }) => keys.add(records));
    const count = keysByPart.reduce((sum, { length }) => sum + length, 0);
    this.recordTypes = new Uint8Array(count);
    [this.recordKeys, this.recordParts, this.recordNumbers, this.recordTexts] = [0, 0, 0, 0].map(
      () => new Int32Array(count),
    );
    keysByPart.reduce((first, partKeys, part) => {
      this.recordKeys.set(partKeys, first);
      this.recordParts.fill(part, first, first + partKeys.length);
      this.findFields(parts[part], first);
      return first + partKeys.length;
    }, 0);
  }

  private findFields({ records, numbers }: Bucket, first: number): void {
    for (let record = first, at = 0, number = 0, text = 0; at < records.length; at += 1 + lengthInHeader(records[at])) {
      const type = tagInHeader(records[at]);
      this.counts[type]++;
      this.recordTypes[record] = type;
      this.recordNumbers[record] = number;
      this.recordTexts[record++] = text;
      const { size, textBytes, listLength } = RECORD_SHAPES[type];
      if (textBytes >= 0) text += numbers[number + textBytes] | 0;
      number += size + (listLength >= 0 ? numbers[number + listLength] | 0 : 0);
    }
  }

  /** Visits the records of one type. */
  forEach(type: number, visit: (record: number, key: number) => void): void {
    const types = this.recordTypes;
    for (let record = this.counts[type] > 0 ? 0 : types.length; record < types.length; record++) {
      if (types[record] === type) visit(record, this.recordKeys[record]);
    }
  }

  /** One of a record's fields. */
  number(record: number, field: number): number {
    return this.parts[this.recordParts[record]].numbers[this.recordNumbers[record] + field];
  }

  /** Offers the texts of an attribute's record or a profile's. */
  offerTexts(record: number, table: AttributeTable): void {
    const { numbers, texts: bytes } = this.parts[this.recordParts[record]];
    const at = this.recordNumbers[record];
    let start = this.recordTexts[record];
    if (this.recordTypes[record] === RECORD.attribute) {
      const end = start + (numbers[at + ATTRIBUTE_FIELD.textBytes] | 0);
      table.offer(numbers[at + ATTRIBUTE_FIELD.kind] | 0, { bytes, start, end, profile: NO_VERSION, timeMs: 0 });
      return;
    }
    for (let kind = 0; kind < PROFILE_FIELD.profile; kind++) {
      const end = start + (numbers[at + kind] | 0);
      if (end < start) continue;
      const [profile, timeMs] = [numbers[at + PROFILE_FIELD.profile], numbers[at + PROFILE_FIELD.timeMs]];
      table.offer(kind, { bytes, start, end, profile, timeMs });
      start = end;
    }
  }

  private text(record: number, length: number): Uint8Array {
    const start = this.recordTexts[record];
    return this.parts[this.recordParts[record]].texts.subarray(start, start + length);
  }

  post(record: number): OwnPost {
    const { numbers } = this.parts[this.recordParts[record]];
    const at = this.recordNumbers[record];
    const flags = numbers[at + POST_FIELD.flags] | 0;
    const hasDetails = (flags & HAS_DETAILS) !== 0;
    const details = hasDetails ? numbers : NO_DETAILS;
    const first = hasDetails ? at + POST_SIZE : 0;
    const start = at + POST_SIZE + (hasDetails ? DETAILS_SIZE : 0);
    const end = at + POST_SIZE + (numbers[at + POST_FIELD.listLength] | 0);
    return {
      id: details[first + DETAIL_FIELD.uri] || numbers[at + POST_FIELD.id],
      serial: details[first + DETAIL_FIELD.serial],
      timeMs: numbers[at + POST_FIELD.timeMs],
      editedMs: details[first + DETAIL_FIELD.editedMs],
      lat: details[first + DETAIL_FIELD.lat],
      lon: details[first + DETAIL_FIELD.lon],
      halfLat: details[first + DETAIL_FIELD.halfLat],
      halfLon: details[first + DETAIL_FIELD.halfLon],
      area: details[first + DETAIL_FIELD.area] | 0,
      flags: flags & ~HAS_DETAILS,
      text: this.text(record, numbers[at + POST_FIELD.textBytes] | 0),
      references: start < end ? numbers.subarray(start, end) : NO_REFERENCES,
    };
  }
}
