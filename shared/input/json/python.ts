const STRING = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?`;
const TOKEN = new RegExp(
  String.raw`u?(${STRING})|datetime\.\w+\(([\d, ]*)(?:[^()]|\([^()]*\))*\)|[A-Za-z]\w*\(?|\)`,
  'g',
);
const WORDS: Readonly<Record<string, string>> = { True: 'true', False: 'false', None: 'null', nan: 'null' };

function asJsonString(literal: string): string {
  const inner = literal.slice(1, -1).replace(/\\x..|\\U.{8}|\\.|"/g, (sign) => {
    if (sign.length > 2)
      return JSON.stringify(String.fromCodePoint(+`0x${sign.slice(2)}` % 0x110000 || 32)).slice(1, -1);
    return sign === "\\'" ? "'" : sign === '"' ? '\\"' : sign;
  });
  return `"${inner}"`;
}

/** Rewrites a dict or a list, as Python prints it, as JSON. A class's name around a value is dropped. */
export function pythonToJson(text: string): string {
  return text.replace(TOKEN, (token, string?: string, date?: string) => {
    if (string !== undefined) return asJsonString(string);
    if (date === undefined) return /[()]$/.test(token) ? '' : (WORDS[token] ?? token);
    const [year, month, day, hour = 0, minute = 0, second = 0] = (date.match(/\d+/g) ?? []).map(Number);
    return `${Date.UTC(year, month - 1, day, hour, minute, second) || null}`;
  });
}
