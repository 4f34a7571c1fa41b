// One rule keeps small groups from being worked out by subtraction, as in statistical offices' tables. An area with fewer
// authors than the least size is shown as that, whether it is empty or not. Every other count is rounded to the nearest
// multiple of that size, and its bounds outward. Whatever is derived from a count uses the rounded one.

const SLACK = 1e-9;

export const reaches = (authors: number, minSize: number): boolean => authors >= minSize - SLACK;

const toMultiple = (value: number, minSize: number, round: (value: number) => number): number =>
  minSize > 1 ? minSize * round(+(value / minSize).toFixed(6)) : round(+(value * 10).toFixed(3)) / 10;

/** A least size of 1 leaves tenths. */
export const roundCount = (authors: number, minSize: number): number => toMultiple(authors, minSize, Math.round);

/** For a total or a note, where 0 stands for anything under the least size. */
export const roundTotal = (authors: number, minSize: number): number =>
  minSize > 1 && !reaches(authors, minSize) ? 0 : minSize * Math.round(Math.max(0, authors) / minSize);

/** They hold every count that rounds alike, since "20 to 20" beside "20 to 25" would tell the two apart. `most` is all the authors. */
export function roundBounds(authors: number, [low, high]: readonly number[], most: number, minSize: number): number[] {
  const [rounded, reach] = [roundCount(authors, minSize), Math.floor(minSize / 2)];
  const least = Math.min(low, Math.max(minSize, rounded - reach));
  return [
    toMultiple(least, minSize, Math.floor),
    toMultiple(Math.min(most, Math.max(high, rounded + Math.ceil(minSize / 2) - 1)), minSize, Math.ceil),
  ];
}

/** To four digits, or to as many more as show the width of the interval to three. */
export function roundMeans(values: readonly number[], width: number): number[] {
  const digits = Math.max(4, Math.min(12, 3 + Math.ceil(Math.log10(Math.abs(values[0]) / width || 1))));
  return values.map((value) => Number(Number(value.toFixed(12)).toPrecision(digits)));
}

/** To the decimal place of half its standard error, since more digits would spell out how many authors it is of. */
export function roundDirect(mean: number, standardError: number): number {
  const decimals = Math.max(0, Math.min(12, -Math.floor(Math.log10(standardError / 2))));
  return Number(mean.toFixed(decimals));
}
