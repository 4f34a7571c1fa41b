import { IntList } from '../../../bytes/growing.ts';
import type { KeyTable } from '../../../users/key-table.ts';
import { lengthInHeader, tagInHeader } from '../../../users/key-words.ts';
import type { OwnPost } from '../../../users/own-post.ts';
import { type Bucket, POST_FIELD, RECORD, RECORD_SHAPES } from './bucket.ts';

/** A shard's records, with each key replaced by its number in order of arrival. */
export class Gathered {
  readonly keys: KeyTable;
  /** How many ends of ties there are. They are the first keys that were added. */
  readonly endCount: number;
  /** Keys with a number below this are the ends of ties. */
  readonly keysWithTies: number;
  readonly recordKeys = new IntList();
  readonly recordTypes = new IntList();
  private readonly recordParts = new IntList();
  private readonly recordNumbers = new IntList();
  private readonly recordTexts = new IntList();
  private readonly parts: readonly Bucket[];

  constructor(parts: readonly Bucket[], keys: KeyTable) {
    this.parts = parts;
    this.keys = keys;
    this.endCount = parts.reduce((count, { ends }) => count + this.keys.add(ends).length, 0);
    this.keysWithTies = this.keys.size;
    for (let part = 0; part < parts.length; part++) this.gatherRecords(part, this.keys.add(parts[part].records));
  }

  private gatherRecords(part: number, keys: Int32Array): void {
    const { records, numbers } = this.parts[part];
    for (let record = 0, at = 0, number = 0, text = 0; record < keys.length; at += 1 + lengthInHeader(records[at])) {
      const type = tagInHeader(records[at]);
      this.recordKeys.push(keys[record++]);
      this.recordTypes.push(type);
      this.recordParts.push(part);
      this.recordNumbers.push(number);
      this.recordTexts.push(text);
      const { size, textBytes, listLength } = RECORD_SHAPES[type];
      if (textBytes >= 0) text += numbers[number + textBytes];
      number += size + (listLength >= 0 ? numbers[number + listLength] : 0);
    }
  }

  /** One of a record's fields. */
  number(record: number, field: number): number {
    return this.parts[this.recordParts.values[record]].numbers[this.recordNumbers.values[record] + field];
  }

  text(record: number, length: number): Uint8Array {
    const start = this.recordTexts.values[record];
    return this.parts[this.recordParts.values[record]].texts.subarray(start, start + length);
  }

  post(record: number): OwnPost {
    const { numbers } = this.parts[this.recordParts.values[record]];
    const at = this.recordNumbers.values[record];
    const list = at + RECORD_SHAPES[RECORD.post].size;
    return {
      id: numbers[at + POST_FIELD.id],
      content: numbers[at + POST_FIELD.content],
      timeMs: numbers[at + POST_FIELD.timeMs],
      lat: numbers[at + POST_FIELD.lat],
      lon: numbers[at + POST_FIELD.lon],
      halfLat: numbers[at + POST_FIELD.halfLat],
      halfLon: numbers[at + POST_FIELD.halfLon],
      area: numbers[at + POST_FIELD.area] | 0,
      flags: numbers[at + POST_FIELD.flags] | 0,
      text: this.text(record, numbers[at + POST_FIELD.textBytes]),
      references: numbers.subarray(list, list + numbers[at + POST_FIELD.listLength]),
    };
  }
}
