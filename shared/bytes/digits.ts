const [MINUS, POINT, ZERO] = Buffer.from('-.0');

/** Writes a whole number below 2³¹ and gives the position after it. */
export function writeWhole(out: Uint8Array, at: number, value: number): number {
  let end = at + 1;
  for (let limit = 10; limit <= value; limit *= 10) end++;
  writeDigits(out, at, end, value);
  return end;
}

function writeDigits(out: Uint8Array, start: number, end: number, value: number): void {
  let rest = value | 0;
  for (let at = end - 1; at >= start; at--) {
    const tens = (rest / 10) | 0;
    out[at] = ZERO + rest - tens * 10;
    rest = tens;
  }
}

/** Writes a number as `toFixed` would, given `scale` as ten to the power of `decimals`. */
export function writeFixed(out: Uint8Array, start: number, value: number, decimals: number, scale: number): number {
  const units = (Math.abs(value) * scale + 0.5) | 0;
  const whole = (units / scale) | 0;
  out[start] = MINUS;
  const at = writeWhole(out, value < 0 ? start + 1 : start, whole);
  if (decimals === 0) return at;
  out[at] = POINT;
  writeDigits(out, at + 1, at + 1 + decimals, units - whole * scale);
  return at + 1 + decimals;
}
