// Lists a finite state transducer in version 3 of the layout of the Rust crate `fst`. A state is read backwards from
// its address: a byte of flags, then its transitions' inputs, their targets as distances back, and their outputs.

const FOOTER_BYTES = 12;
/** A state with more transitions than this has an index of them, a byte for each input. */
const MOST_UNINDEXED = 32;
/** Stands for the inputs that a state's flags can hold themselves, which are all ASCII. */
const SOME_ASCII = 0x3f;

interface State {
  readonly transitions: readonly (readonly [input: number, target: number, output: number])[];
  /** Absent unless a key ends here. */
  readonly finalOutput?: number;
}

function readState(fst: Buffer, address: number): State {
  if (address === 0) return { transitions: [], finalOutput: 0 };
  let at = address;
  const take = (bytes: number): number => {
    at -= bytes;
    return bytes === 0 ? 0 : fst.readUIntLE(at, bytes);
  };
  const [kind, short] = [fst[address] >> 6, fst[address] & 0x3f];
  const onlyInput = kind < 2 ? undefined : short === 0 ? take(1) : SOME_ASCII;
  if (kind === 3) return { transitions: [[onlyInput as number, at - 1, 0]] };
  const length = kind === 2 ? 1 : short || take(1);
  const sizes = take(1);
  if (length > MOST_UNINDEXED) at -= 256;
  const [inputs, distances, outputs] = [kind === 2 ? 0 : 1, sizes >> 4, sizes & 0xf].map((bytes) =>
    Array.from({ length }, () => take(bytes)),
  );
  const finalOutput = kind === 1 ? take(sizes & 0xf) : undefined;
  const transitions = distances.map((back, i) => [onlyInput ?? inputs[i], back && at - back, outputs[i]] as const);
  return { transitions, finalOutput };
}

/** Every key with its value, which is the sum of the outputs on its path. ASCII in a key may come out as "?". */
export function listFst(fst: Buffer): [key: string, value: number][] {
  const entries: [string, number][] = [];
  const key = Buffer.alloc(1024);
  const visit = (address: number, depth: number, value: number): void => {
    const { transitions, finalOutput } = readState(fst, address);
    if (finalOutput !== undefined) entries.push([key.toString('utf8', 0, depth), value + finalOutput]);
    for (const [input, target, output] of transitions) {
      key[depth] = input;
      visit(target, depth + 1, value + output);
    }
  };
  visit(fst.readUInt32LE(fst.length - FOOTER_BYTES), 0, 0);
  const expected = fst.readUInt32LE(fst.length - FOOTER_BYTES - 8);
  if (entries.length !== expected) throw new Error(`Got ${entries.length} keys, expected ${expected}.`);
  return entries;
}
