import { closeSync, constants, fstatSync, fsyncSync, ftruncateSync, openSync, type Stats, writeSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ERASED_FILE } from '../../shared/erasure/exclusions.ts';
import { UserError } from '../../shared/errors.ts';
import { accountKey, accountOf } from '../../shared/input/account-key.ts';
import { checksumOf } from '../../shared/run/checksums.ts';
import { readAt } from '../read-at.ts';

// `erased.jsonl` has a line for each erased account. It is only ever appended to, so writers need no lock.

export interface Tombstone {
  readonly key: string;
  /** Whether a run held the account when it was erased. */
  readonly found: boolean;
  /** The names that the run folder has had since. */
  readonly folders: readonly string[];
}

/** A line of format 1, or one that was typed, has only the first two fields. */
const lineSchema = z.object({
  user_id: z.string(),
  layer: z.string().default(''),
  found: z.boolean().default(false),
  folders: z.array(z.string()).default([]),
  crc32: z.string().optional(),
});

function toLine({ key, found, folders }: Tombstone): string {
  const { userId, layer } = accountOf(key);
  return `${JSON.stringify({ user_id: userId, layer, found, folders, crc32: checksumOf(Buffer.from(key)) })}\n`;
}

function parseLine(line: string): Tombstone | undefined {
  try {
    const { user_id: userId, layer, found, folders, crc32 } = lineSchema.parse(JSON.parse(line));
    const key = accountKey({ userId, layer });
    return crc32 === undefined || crc32 === checksumOf(Buffer.from(key)) ? { key, found, folders } : undefined;
  } catch {
    return undefined;
  }
}

const versionOf = ({ size, mtimeMs, ctimeMs }: Stats): number[] => [size, mtimeMs, ctimeMs];

/** One such file, held open so that it can still be read once its folder has been moved or deleted. */
export class ErasedList {
  /** By id, then by key. */
  readonly byId = new Map<string, Map<string, Tombstone>>();
  readonly inode: number;
  readonly #path: string;
  #file: number | undefined;
  #version: number[] = [];
  #text = '';

  constructor(folder: string) {
    this.#path = join(folder, ERASED_FILE);
    this.#file = openSync(this.#path, 'r');
    this.inode = fstatSync(this.#file).ino;
  }

  get isOpen(): boolean {
    return this.#file !== undefined;
  }

  /** Takes in any change. A line that cannot be read stops everything: passing over it would bring a person back. */
  refresh(known?: Stats): this {
    if (this.#file === undefined) return this;
    const stats = known ?? fstatSync(this.#file);
    const version = versionOf(stats);
    if (version.some((part, at) => part !== this.#version[at])) {
      this.#parse(new TextDecoder().decode(readAt(this.#file)));
      this.#version = version;
    }
    // A deleted file can change no more.
    if (known === undefined && stats.nlink === 0) this.close();
    return this;
  }

  #parse(text: string): void {
    const start = this.#text.endsWith('\n') && text.startsWith(this.#text) ? this.#text.length : 0;
    const lines = text.slice(start).split('\n');
    const added = lines.flatMap((line, index) => {
      const tombstone = line.trim() === '' ? [] : parseLine(line);
      if (tombstone) return tombstone;
      const number = text.slice(0, start).split('\n').length + index;
      throw new UserError(
        `${this.#path}, line ${number} is damaged, so it is not known who was erased. Restore it, or write it as {"user_id":"…","layer":"…"}.`,
      );
    });
    if (start === 0) this.byId.clear();
    for (const tombstone of added) {
      const { userId } = accountOf(tombstone.key);
      const ofId = this.byId.get(userId) ?? new Map<string, Tombstone>();
      this.byId.set(userId, ofId.set(tombstone.key, merge(tombstone, ofId.get(tombstone.key))));
    }
    this.#text = text;
  }

  /** Whether the file says all that this tombstone does of its account. */
  covers({ key, found }: Tombstone): boolean {
    const own = this.byId.get(accountOf(key).userId)?.get(key);
    return own !== undefined && (own.found || !found);
  }

  all(): Tombstone[] {
    return [...this.byId.values()].flatMap((ofId) => [...ofId.values()]);
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

export function merge(one: Tombstone, other: Tombstone = one): Tombstone {
  return { key: one.key, found: one.found || other.found, folders: [...new Set([...other.folders, ...one.folders])] };
}

export const keysOf = (tombstones: readonly Tombstone[]): Set<string> => new Set(tombstones.map(({ key }) => key));

/** Adds whole lines or none, and returns once they are on the disk. Only with `create` may the file be missing. */
export function appendToErasedList(folder: string, tombstones: readonly Tombstone[], create: boolean): void {
  const path = join(folder, ERASED_FILE);
  const file = openSync(path, constants.O_RDWR | constants.O_APPEND | (create ? constants.O_CREAT : 0), 0o600);
  try {
    const { size } = fstatSync(file);
    // A file that was edited by hand may lack its last line end.
    const gap = size > 0 && readAt(file, { start: size - 1, end: size })[0] !== 0x0a ? '\n' : '';
    const bytes = Buffer.from(gap + tombstones.map(toLine).join(''));
    const written = writeSync(file, bytes);
    if (written < bytes.length) {
      if (fstatSync(file).size === size + written) ftruncateSync(file, size);
      throw new UserError(`${path} cannot grow, so nobody was erased: free some space, and try again.`);
    }
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
