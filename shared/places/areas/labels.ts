// Chooses, among a district file's properties, the one that names its areas and the one that is their code.
import type { Unchecked } from './layer.ts';

/** A property that most features have, as text; empty where one lacks it. */
interface Column {
  readonly key: string;
  readonly values: readonly string[];
  readonly isText: boolean;
}

/** Official files leave a few features unnamed, such as land that no district has yet. */
const LEAST_FILLED = 0.5;

/** The features' own `id` is the last. */
function readColumns(features: readonly Unchecked[]): Column[] {
  const column = (key: string, cells: readonly unknown[]): Column[] => {
    const values = cells.map((cell) => (typeof cell === 'string' || typeof cell === 'number' ? `${cell}` : ''));
    const isFilled = values.filter((value) => value !== '').length >= LEAST_FILLED * values.length;
    return isFilled ? [{ key, values, isText: cells.some((cell) => typeof cell === 'string') }] : [];
  };
  const properties = features.map((feature) => feature?.properties as Unchecked);
  const keys = new Set(properties.flatMap((each) => Object.keys(each ?? {})));
  return [
    ...[...keys].flatMap((key) =>
      column(
        key,
        properties.map((each) => each?.[key]),
      ),
    ),
    ...column(
      'id',
      features.map((feature) => feature?.id),
    ),
  ];
}

const countDistinct = (values: readonly string[]): number => new Set(values).size;

const mostDistinct = (columns: readonly Column[]): Column | undefined =>
  columns.toSorted((a, b) => countDistinct(b.values) - countDistinct(a.values))[0];

/** Property names that may name an area, the likeliest first. */
const NAMES = [/^name$/i, /^(area|district|label|title)$/i, /name|nom|nm$/i, /^(geo)?id|code/i];

/**
 * One property names every feature: `name`, or else a name that tells most of them apart, or else a code. Where no
 * property is called like either, the one with the most different words will do; their numbers are the last resort.
 */
function chooseNames(columns: readonly Column[], count: number): readonly string[] {
  const [named, titles, names, codes] = NAMES.map((name) => columns.filter(({ key }) => name.test(key)));
  const isDistinct = ({ values }: Column): boolean => countDistinct(values) === count;
  const isVaried = ({ values }: Column): boolean => countDistinct(values) > count / 2;
  const isWordy = ({ values }: Column): boolean => values.filter((value) => /\d/.test(value)).length < count / 2;
  const chosen =
    named[0] ??
    [...titles, ...names].find(isDistinct) ??
    mostDistinct([...titles, ...names].filter((column) => isVaried(column) && isWordy(column))) ??
    codes.find(isDistinct) ??
    [...titles, ...names, ...codes][0] ??
    mostDistinct(columns.filter((column) => isVaried(column) && isWordy(column))) ??
    columns.find(isDistinct);
  return Array.from({ length: count }, (_, at) => chosen?.values[at] || codes[0]?.values[at] || `${at + 1}`);
}

const CODE = /id_?\d*$|^id|code|cd\d*$|fips|fp\d*$/i;
const MEASURE = /area|length|leng$|perimeter/i;

const isRowNumber = ({ key, values }: Column): boolean =>
  /^(objectid|ogc_fid|[fog]id(?!_\d))/i.test(key) ||
  (/^id$/i.test(key) && values.every((value, at) => +value - at === +values[0] && +values[0] <= 1));

/** By its key, or by its values: texts of one length with digits in them, as Japan's `N03_007` has. */
function isCode({ key, values, isText }: Column): boolean {
  const filled = values.filter((value) => value !== '');
  const isUniform = filled.every((value) => value.length === filled[0].length && /^[A-Z]*\d[\dA-Z]*$/.test(value));
  return CODE.test(key) || (isText && isUniform);
}

/** The columns that can show two features to be different places. The parts of one place differ in their row and size. */
function tellingColumns(columns: readonly Column[]): Column[] {
  const codes = columns.filter((column) => isCode(column) && !isRowNumber(column));
  const texts = columns.filter((column) => column.isText && !MEASURE.test(column.key) && !isRowNumber(column));
  return [...codes, ...texts, ...(codes.length > 0 ? [] : columns.filter(isRowNumber))];
}

/** A label for each feature. Where different places share a name, what tells them apart is added: "1 (53033000100)". */
function chooseLabels(columns: readonly Column[], count: number): readonly string[] {
  const telling = tellingColumns(columns);
  let labels = chooseNames(columns, count);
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
  return labels.map((label, at) => (shared.has(label) && values[at] !== '' ? `${label} (${values[at]})` : label));
}

/** Of several codes, these are the ones that official tables use, the likeliest first. */
const USUAL_CODES = [/^geoid\d*$/i, /code|cd\d*$|^gid_\d$|_id$/i];

/** The property, or the features' `id`, that has one value for each area and another for every other. */
function chooseCodes(columns: readonly Column[], labels: readonly string[]): readonly string[] {
  const isOneToOne = ({ values }: Column): boolean => {
    const coded = [...labels.keys()].filter((at) => values[at] !== '');
    const [codes, names] = [values, labels].map((each) => countDistinct(coded.map((at) => each[at])));
    return codes === names && countDistinct(coded.map((at) => `${values[at]}\n${labels[at]}`)) === codes;
  };
  const ids = columns.slice(-1).filter(({ key }) => key === 'id');
  const codes = columns.filter((column) => isCode(column) && !isRowNumber(column));
  const ranked = [
    ...ids.filter((column) => codes.includes(column)),
    ...USUAL_CODES.flatMap((usual) => codes.filter(({ key }) => usual.test(key))),
    ...codes,
    ...ids,
  ];
  return ranked.find(isOneToOne)?.values ?? labels.map(() => '');
}

/** Each feature's label, and the file's own code for it; empty if it has none. */
export function labelAreas(features: readonly Unchecked[]): Record<'labels' | 'codes', readonly string[]> {
  const columns = readColumns(features);
  const labels = chooseLabels(columns, features.length);
  return { labels, codes: chooseCodes(columns, labels) };
}
