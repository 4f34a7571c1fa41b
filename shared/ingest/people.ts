/**
 * Joins accounts that are one person, given pairs of account keys. It maps every other account of a person to the one
 * whose key comes first, so the order of the pairs does not matter.
 */
export function joinAccounts(pairs: Iterable<readonly [string, string]>): Map<string, string> {
  const parents = new Map<string, string>();
  const personOf = (key: string): string => {
    let person = key;
    for (let parent = parents.get(person); parent !== undefined; parent = parents.get(person)) {
      parents.set(person, parents.get(parent) ?? parent);
      person = parent;
    }
    return person;
  };
  for (const pair of pairs) {
    const [first, second] = pair.map(personOf).sort();
    if (first !== second) parents.set(second, first);
  }
  return new Map([...parents.keys()].map((alias) => [alias, personOf(alias)]));
}
