import { writeFixed, writeWhole } from '../bytes/digits.ts';
import { mixHashes } from '../bytes/hash.ts';
import type { LatLon } from '../geo/vectors.ts';
import type { WorldSettings } from './settings.ts';

const CHUNK_BYTES = 1 << 20;
/** More than any one user's ties, or any one post. */
const SLACK_BYTES = 1 << 18;
const [TAB, NEWLINE] = Buffer.from('\t\n');
const BASE_32 = 'abcdefghijklmnopqrstuvwxyz234567';

export function idOf(user: number, ids: WorldSettings['ids']): string {
  if (ids === 'numeric') return `${user + 1}`;
  let id = 'did:gen:';
  // Three hashes for looks, then the number itself, which keeps ids distinct.
  for (let part = 0; part < 4; part++) {
    const bits = part < 3 ? mixHashes(user, part) : user;
    for (let shift = 0; shift < 30; shift += 5) id += BASE_32[(bits >>> shift) & 31];
  }
  return id;
}

/** Writes tab-separated rows straight into bytes: making a string of each id would cost more than drawing the ties. */
export class RowWriter {
  private bytes = Buffer.allocUnsafe(CHUNK_BYTES + SLACK_BYTES);
  private length = 0;
  private readonly hasLongIds: boolean;

  constructor(ids: WorldSettings['ids'], header: readonly string[]) {
    this.hasLongIds = ids === 'long';
    this.text(header.join('\t')).endRow();
  }

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  take(): Uint8Array {
    const chunk = this.bytes.subarray(0, this.length);
    this.bytes = Buffer.allocUnsafe(this.bytes.length);
    this.length = 0;
    return chunk;
  }

  text(text: string): this {
    this.length += this.bytes.write(text, this.length);
    return this.put(TAB);
  }

  id(user: number): this {
    if (this.hasLongIds) return this.text(idOf(user, 'long'));
    this.length = writeWhole(this.bytes, this.length, user + 1);
    return this.put(TAB);
  }

  point({ lat, lon }: LatLon): this {
    return this.degrees(lat).degrees(lon);
  }

  endRow(): void {
    this.bytes[this.length - 1] = NEWLINE;
  }

  private degrees(value: number): this {
    this.length = writeFixed(this.bytes, this.length, value, 5, 1e5);
    return this.put(TAB);
  }

  private put(byte: number): this {
    this.bytes[this.length++] = byte;
    return this;
  }
}
