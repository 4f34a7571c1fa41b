/** A key that was seen in a sample, and how much input it stands for. */
export type SampledKey = readonly [key: string, weight: number];

/** The keys at which shards 1, 2 and on begin, chosen so that each shard has about the same weight. */
export function chooseBoundaries(sample: readonly SampledKey[], shards: number): string[] {
  const sorted = sample.map(([key, weight]) => ({ key, weight, bytes: Buffer.from(key) }));
  sorted.sort((a, b) => a.bytes.compare(b.bytes));
  const total = sorted.reduce((sum, { weight }) => sum + weight, 0);
  const boundaries: string[] = [];
  let before = 0;
  for (const { key, weight } of sorted) {
    while (boundaries.length < shards - 1 && before + weight > (total * (boundaries.length + 1)) / shards) {
      boundaries.push(key);
    }
    before += weight;
  }
  return boundaries;
}
