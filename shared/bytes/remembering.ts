const MOST_REMEMBERED = 50_000;

/** A slice of a text keeps all of that text in memory, and this copy does not. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));

/** The same function, which keeps its answers for the texts that it has met lately. Those that stay common are kept on. */
export function remembering<T>(compute: (text: string) => T): (text: string) => T {
  let [recent, earlier] = [new Map<string, T>(), new Map<string, T>()];
  return (text) => {
    const known = recent.get(text);
    if (known !== undefined || recent.has(text)) return known as T;
    const key = detached(text);
    const value = earlier.has(key) ? (earlier.get(key) as T) : compute(key);
    if (recent.size === MOST_REMEMBERED) [recent, earlier] = [new Map(), recent];
    recent.set(key, value);
    return value;
  };
}
