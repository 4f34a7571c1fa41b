/** Points in space, `stride` numbers each, of which the first three are x, y and z. */
export interface Points {
  readonly values: Float32Array | Float64Array;
  readonly stride: number;
}

/**
 * Halves the box around some of the members across its longest side. Those on the low side come first, and the
 * position of the others is returned: `first`, if all are at one point.
 */
export function halve({ values, stride }: Points, members: Int32Array, first: number, end: number): number {
  let [axis, widest, middle] = [0, 0, 0];
  for (let along = 0; along < 3; along++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let at = first; at < end; at++) {
      const value = values[members[at] * stride + along];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (high - low > widest) [axis, widest, middle] = [along, high - low, (low + high) / 2];
  }
  let cut = first;
  for (let at = first; at < end && widest > 0; at++) {
    const member = members[at];
    if (values[member * stride + axis] >= middle) continue;
    members[at] = members[cut];
    members[cut++] = member;
  }
  return cut;
}

/**
 * Builds a k-d tree in preorder, so that a walk needs no stack: a node's first child follows it. `visit` is shown each
 * node's range of `members`, and says whether to halve it. The result has, for each node, the first node past its subtree.
 */
export function growKdTree(
  points: Points,
  members: Int32Array,
  visit: (node: number, first: number, end: number) => boolean,
): Int32Array {
  const ends = new Int32Array(Math.max(0, 2 * members.length - 1));
  let count = 0;
  const grow = (first: number, end: number): void => {
    const node = count++;
    const cut = visit(node, first, end) ? halve(points, members, first, end) : first;
    if (cut > first) {
      grow(first, cut);
      grow(cut, end);
    }
    ends[node] = count;
  };
  if (members.length > 0) grow(0, members.length);
  return ends.slice(0, count);
}
