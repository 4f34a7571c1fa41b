/** A part of a JSON document that has not been checked yet. */
export type Unchecked = Readonly<Record<string, unknown>> | null | undefined;

/** A property that every feature has, as text. */
interface Column {
  readonly key: string;
  readonly values: readonly string[];
  readonly isText: boolean;
}

/** The features' properties, then their own `id`. */
function readColumns(features: readonly Unchecked[]): Column[] {
  const column = (key: string, values: readonly unknown[]): Column[] =>
    values.every((value) => (typeof value === 'string' && value !== '') || typeof value === 'number')
      ? [{ key, values: values.map(String), isText: typeof values[0] === 'string' }]
      : [];
  const propertyOf = (key: string): unknown[] => features.map((feature) => (feature?.properties as Unchecked)?.[key]);
  const ids = features.map((feature) => feature?.id);
  return [
    ...Object.keys(features[0]?.properties ?? {}).flatMap((key) => column(key, propertyOf(key))),
    ...column('id', ids),
  ];
}

const countDistinct = (values: readonly string[]): number => new Set(values).size;

/** Property names that may name an area, the likeliest first. */
const NAMES = [/^name$/i, /^(area|district|label|title)$/i, /name|nom|nm$/i, /^(geo)?id|code/i];

/** One property names every feature. It tells them apart if any does; their numbers are the last resort. */
function chooseNames(columns: readonly Column[], count: number): readonly string[] {
  const [named, ...others] = NAMES.map((name) => columns.filter(({ key }) => name.test(key)));
  const isDistinct = ({ values }: Column): boolean => countDistinct(values) === count;
  const chosen = named[0] ?? others.flat().find(isDistinct) ?? others.flat()[0] ?? columns.find(isDistinct);
  return chosen?.values ?? Array.from({ length: count }, (_, at) => `${at + 1}`);
}

const CODE = /id\d*$|^id|code|cd\d*$|fips|fp\d*$/i;
const MEASURE = /area|length|leng$|perimeter/i;

const isRowNumber = ({ key, values }: Column): boolean =>
  /^(objectid|ogc_fid|[fog]id)/i.test(key) ||
  (/^id$/i.test(key) && values.every((value, at) => +value - at === +values[0] && +values[0] <= 1));

/** The columns that can show two features to be different places. The parts of one place differ in their row and size. */
function tellingColumns(columns: readonly Column[]): Column[] {
  const codes = columns.filter((column) => CODE.test(column.key) && !isRowNumber(column));
  const texts = columns.filter((column) => column.isText && !MEASURE.test(column.key) && !isRowNumber(column));
  return [...codes, ...texts, ...(codes.length > 0 ? [] : columns.filter(isRowNumber))];
}

/** A label for each feature. Where different places share a name, what tells them apart is added: "1 (53033000100)". */
export function labelAreas(features: readonly Unchecked[]): readonly string[] {
  const columns = readColumns(features);
  const telling = tellingColumns(columns);
  let labels = chooseNames(columns, features.length);
  for (;;) {
    const known = countDistinct(labels);
    if (known === labels.length) return labels;
    const options = telling.map(({ values }) => qualify(labels, values));
    const counts = options.map(countDistinct);
    const most = Math.max(known, ...counts);
    if (most === known) return labels;
    labels = options[counts.indexOf(most)];
  }
}

/** Adds each feature's value to those labels under which the values differ. */
function qualify(labels: readonly string[], values: readonly string[]): string[] {
  const lastValues = new Map(labels.map((label, at) => [label, values[at]]));
  const shared = new Set(labels.filter((label, at) => lastValues.get(label) !== values[at]));
  return labels.map((label, at) => (shared.has(label) ? `${label} (${values[at]})` : label));
}
