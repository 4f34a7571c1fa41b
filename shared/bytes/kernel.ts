import { readFileSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { UserError } from '../errors.ts';
import { merged } from './merged.ts';

interface Memory {
  readonly buffer: SharedArrayBuffer;
  grow(pages: number): number;
}

/** TypeScript keeps these types with the browser's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number; shared: true }) => Memory;
  Instance: new (module: object, imports: object) => { readonly exports: object };
};

/** A constant or an address that the module exports. */
export interface Constant {
  readonly value: number;
}

const PAGE_BYTES = 2 ** 16;
/** As in kernels/asconfig.json. */
const [OWN_PAGES, MOST_PAGES] = [8, 2 ** 16];

let compiled: object | undefined;

function reserveMemory(): Memory {
  try {
    // Growing any other kind of memory would detach its views, which also slows every typed array in V8.
    return new WebAssembly.Memory({ initial: OWN_PAGES, maximum: MOST_PAGES, shared: true });
  } catch (cause) {
    throw new UserError(
      'WebAssembly could not reserve its address space. Lift the limit on virtual memory (ulimit -v); little of it is used.',
      { cause },
    );
  }
}

/** An instance of the loops in kernels/, with its memory. They take an array as its `byteOffset`. */
export class Kernel {
  private readonly memory = reserveMemory();
  /** The first pages, which hold the module's own arrays. */
  readonly ownBytes: SharedArrayBuffer = this.memory.buffer;
  private readonly exports: object;
  private used = OWN_PAGES * PAGE_BYTES;
  private everUsed = 0;

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(assetPath('kernels.wasm')));
    this.exports = new WebAssembly.Instance(compiled, { env: { memory: this.memory } }).exports;
  }

  /** The exports, of which each caller declares those that it uses. */
  loops<T>(): T {
    return merged(this.exports, {}) as T;
  }

  /** Frees every array. V8 does not count this memory, so a kernel for each part would pile up uncollected. */
  clear(): void {
    this.everUsed = Math.max(this.everUsed, this.used);
    this.used = OWN_PAGES * PAGE_BYTES;
  }

  /** Bytes of any value, which last until `clear`. */
  room(length: number): Uint8Array {
    const start = this.used;
    this.used += 16 * Math.ceil(length / 16);
    if (this.used >= MOST_PAGES * PAGE_BYTES) {
      throw new UserError('One step needs over 4 GB for its tables. Raise --shards, or leave that option out.');
    }
    const missing = Math.ceil((this.used - this.memory.buffer.byteLength) / PAGE_BYTES);
    if (missing > 0) this.memory.grow(missing);
    return new Uint8Array(this.memory.buffer, start, length);
  }

  /** Zeros. */
  ints(length: number): Int32Array {
    const { buffer, byteOffset } = this.room(4 * length);
    return new Int32Array(buffer, byteOffset, length).fill(0, 0, Math.max(0, this.everUsed - byteOffset) / 4);
  }

  copyOf(values: ArrayLike<number>): Int32Array {
    const copy = this.ints(values.length);
    copy.set(values);
    return copy;
  }

  floats(length: number): Float32Array {
    const { buffer, byteOffset } = this.ints(length);
    return new Float32Array(buffer, byteOffset, length);
  }

  /** The array itself if it holds `length` values, else a new one with its first `kept`. */
  withRoom(array: Int32Array, length: number, kept = 0): Int32Array {
    if (length <= array.length) return array;
    const larger = this.ints(Math.max(length, 2 * array.length));
    larger.set(array.subarray(0, kept));
    return larger;
  }
}
