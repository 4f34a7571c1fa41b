import { bisectRight, geoCentroid, greatest, group, max, median, sort } from 'd3';
import type { AreaRow, AreaTable } from '../../shared/counts/table/rows.ts';
import type { Choropleth } from '../../shared/report/data.ts';
import { type Child, svg } from '../dom.ts';
import { figure } from '../figure.ts';
import { count } from '../format.ts';
import { type KeyEntry, triangle } from '../key.ts';
import type { Backdrop } from '../map/backdrop.ts';
import { LAND } from '../map/basemap.ts';
import { createMap } from '../map/map.ts';
import { type Outline, pathOfRings, toOutline } from '../map/outlines.ts';
import { isInView, type Layer, type LonLat, toScreen, type View } from '../map/view.ts';
import { note } from '../page.ts';
import { INK, MUTED } from '../theme.ts';
import { framesOf } from './insets.ts';
import { describeFigures, fewerThan, figuresOf, type Measure, nameOf, sureSign, titleOf, whyNone } from './measures.ts';
import { colourOf, shadesOf } from './shades.ts';

/** An area is hatched if its interval is wider than this many shades. */
const WIDE_SHADES = 2;
/** A narrower area is drawn as a dot, unless most areas are narrow. */
const DOT_PX = 7;

/** Some 1,600 km. In a wider view the outlines say where the map is, and names would hide small areas. */
const WIDEST_WITH_TOWNS = 0.25;

/** A metro area has no region, and its name ends in its state's code. */
const US_INSETS = Object.entries({ Alaska: /, AK\b/, Hawaii: /, HI\b/, 'Puerto Rico': /, PR\b/ });

/** Patterns and not greys, which would look like shades in print. */
const PATTERNS = {
  few: [[INK, 'M1,1.5h1M4,4.5h1']],
  unknown: [['#7d8894', 'M0,3H6M3,0V6']],
  wide: [
    [INK, 'M0,6L6,0'],
    ['white', 'M0,3L3,0M3,6L6,3'],
  ],
};
const fillOf = (pattern: keyof typeof PATTERNS): string => `url(#${pattern})`;

function patterns(): SVGElement {
  const tiles = Object.entries(PATTERNS).map(([id, lines]) =>
    svg(
      'pattern',
      { id, width: 6, height: 6, patternUnits: 'userSpaceOnUse' },
      id !== 'wide' && svg('rect', { width: 6, height: 6, fill: 'white', stroke: 'none' }),
      ...lines.map(([stroke, d]) => svg('path', { d, stroke, 'stroke-width': 0.7 })),
    ),
  );
  return svg('defs', {}, ...tiles);
}

const DIFFERING = new Map<number, KeyEntry>([
  [1, { name: 'surely above the rest', colour: INK, mark: 'up' }],
  [-1, { name: 'surely below the rest', colour: INK, mark: 'down' }],
]);

/** One area, with its row of each period. */
interface Area {
  readonly rows: readonly AreaRow[];
  readonly rings: LonLat[][];
  readonly outlines: readonly Outline[];
  /** Of its largest ring: the centroid, and the width in radians. */
  readonly centre: LonLat;
  readonly size: number;
}

/** The largest first, so that none vanishes under one that overlaps it. Of points, that with the most authors is last. */
function areasOf({ table, shapes, shapeOfRow }: Choropleth): Area[] {
  const areas = [...group(table.rows.keys(), (at) => shapeOfRow[at])].flatMap(([shape, positions]) => {
    const rings = shapes[shape] as LonLat[][];
    const outlines = rings.map(toOutline);
    const largest = greatest(outlines, ({ reach }) => reach);
    if (largest === undefined) return [];
    const centre = geoCentroid({
      type: 'LineString',
      coordinates: [...largest.line],
    });
    return { rows: positions.map((at) => table.rows[at]), rings, outlines, centre, size: largest.reach };
  });
  return sort(
    areas,
    ({ size }) => -size,
    ({ rows }) => max(rows, ({ authors }) => authors) ?? 0,
  );
}

function areaLayer(table: AreaTable, areas: readonly Area[], measure: Measure, period?: string): Layer {
  const shadedFigures = (row: AreaRow) => (row.authors === 0 ? undefined : figuresOf(row, measure));
  // All periods share their shades, so that they can be compared.
  const all = table.rows.map(shadedFigures).filter((figures) => figures !== undefined);
  const shades = shadesOf(all, measure);
  const blanks = new Map<string, string>();
  const painted = areas.map((area) => {
    const row = area.rows.find((one) => one.period === period) ?? { suppressed: 1 };
    const [figures, name] = [shadedFigures(row), nameOf(table, area.rows[0])];
    if (figures === undefined) {
      // A table that does not list every area leaves those of too few authors as blank land, in any period.
      const isLand = row.suppressed && !table.within && table.by !== 'place';
      const why = whyNone(table, row, measure);
      const colour = isLand ? LAND : row.authors === 0 ? 'white' : fillOf(row.suppressed ? 'few' : 'unknown');
      if (!isLand) blanks.set(why, colour);
      return { ...area, colour, isBlank: true, isWide: false, differs: undefined, label: `${name}: ${why}` };
    }
    const [value, interval] = describeFigures(figures, measure);
    const differs = DIFFERING.get(measure.column === 'mean' ? sureSign(row, 'excess') : 0);
    return {
      ...area,
      colour: colourOf(bisectRight(shades.edges.slice(1, -1), figures[0]), shades),
      isBlank: false,
      isWide: shades.spanOf(figures[1], figures[2]) > WIDE_SHADES,
      differs,
      label: `${name}: ${value}${interval ? ` (${interval})` : ''}${differs ? `, ${differs.name}` : ''}`,
    };
  });
  const box = (name: string, colour: string): KeyEntry => ({ name, colour, mark: 'box' });
  const edges = all.length > 0 ? shades.edges.map((edge) => measure.show(edge, true)) : [];
  const key = [
    ...edges.slice(1).map((edge, shade) => {
      const upTo = shade + 2 < edges.length ? `under ${edge}` : edge;
      return box(edge === edges[shade] ? edge : `${edges[shade]} to ${upTo}`, colourOf(shade, shades));
    }),
    ...(painted.some(({ isWide }) => isWide) ? [box('wide interval', fillOf('wide'))] : []),
    ...[...DIFFERING.values()].filter((entry) => painted.some(({ differs }) => differs === entry)),
    ...sort(blanks).map(([why, colour]) => box(why, colour)),
    ...(table.by === 'place' ? [] : [box(whyBlank(table), LAND)]),
  ];
  const names = (table.by === 'place' ? areas.toReversed() : []).map(
    ({ rows: [{ place }], centre: [lon, lat] }) => [place ?? '', lat, lon] as const,
  );
  const usualSize = median(areas, ({ size }) => size) ?? 0;
  return (view: View) => {
    const usualPx = usualSize / view.pixel || 4 * DOT_PX;
    const dotPx = Math.max(3, Math.min(DOT_PX, usualPx / 2));
    const [below, dots, signs]: Child[][] = [[], [], []];
    for (const { outlines, centre, size, colour, isBlank, isWide, differs, label } of painted) {
      const [cx, cy] = toScreen(view, centre[1], centre[0]);
      const [d, isHere] = [pathOfRings(outlines, view), isInView(view, [cx, cy])];
      const isDot = isHere && (d === '' || size / view.pixel < dotPx);
      if (d === '' && !isDot) continue;
      const shape = (paint: Record<string, string>): SVGElement =>
        isDot
          ? svg('circle', { cx, cy, r: isBlank && dotPx < DOT_PX ? 1 : 0.6 * dotPx, ...paint })
          : svg('path', { d, ...paint });
      // An area that only reaches into another frame than its own is not read there.
      const isRead = isHere || view.isMoved;
      (isDot && !isBlank ? dots : below).push(
        shape({ fill: colour, ...(isRead && { 'data-label': label }) }),
        isWide && shape({ fill: fillOf('wide') }),
      );
      const signPx = Math.max(3, Math.min(6, usualPx / 4));
      if (differs && isHere) signs.push(triangle(differs, cx, cy - (isDot ? dotPx : 0), signPx));
    }
    const paint = {
      stroke: MUTED,
      'stroke-width': Math.min(0.5, usualPx / 20),
      'stroke-linejoin': 'round',
      'fill-rule': 'evenodd',
    };
    return {
      shapes: svg('g', { class: 'areas', ...paint }, ...below, ...dots, ...signs),
      key,
      names,
      defs: patterns(),
    };
  };
}

/** What land with no row is. */
function whyBlank(table: AreaTable): string {
  const { by, within, min_size } = table;
  if (within) return by === 'area' ? 'in no area of the table' : `outside ${within}`;
  const few = min_size > 1 ? fewerThan(table) : 'no authors';
  return by === 'country' || by === 'region' ? few : `${few}, or in no ${by === 'county' ? 'US county' : by}`;
}

function captionOf({ table, shapes, shapeOfRow }: Choropleth, { column }: Measure): string {
  const undrawn = shapeOfRow.filter((shape) => shapes[shape].length === 0).length;
  const sentences = [
    table.basis === 'count' && column !== 'mean'
      ? 'Plain counts of best guesses, which overstate large cities.'
      : `Estimates. An area is hatched if its 95% interval is wider than ${WIDE_SHADES} shades.`,
    column === 'mean' &&
      table.rows.some((row) => row.excess != null) &&
      `${table.rows.some((row) => sureSign(row, 'excess')) ? 'A triangle marks an area that surely differs' : 'No area surely differs'} from all other authors, by the 95% interval of the difference.`,
    column === 'mean' && table.totals.matched && `In all, about ${count(table.totals.matched)} authors matched.`,
    table.by !== 'place' && 'The projection keeps areas true, and a dot stands for one that is too small to see.',
    undrawn > 0 && `The run has no outline for ${count(undrawn)} of the rows.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Gives the figure of any measure and period of a table. They are all one map, which keeps its zoom. */
export function areaMap(
  choropleth: Choropleth,
  backdrop: Backdrop,
): (measure: Measure, period?: string) => HTMLElement {
  const [{ table }, areas] = [choropleth, areasOf(choropleth)];
  if (areas.length === 0) return () => note('There is no map, since the run has no outline for any of the rows.');
  const named = areas.map(({ rows: [row], rings }) => {
    // Where a table lists only some areas, a gap between them need not be sea.
    const [usual] = US_INSETS.find(([state, code]) => row.region === state || code.test(nameOf(table, row))) ?? [];
    const own = table.within || table.by === 'area' ? (row.region ?? nameOf(table, row)) : undefined;
    return { insetName: usual ?? own, rings };
  });
  let layer: Layer;
  const scene = {
    description: `Map by ${table.by}`,
    widestWithTowns: WIDEST_WITH_TOWNS,
    layers: [(view: View) => layer(view)],
  };
  const map = createMap(backdrop, { ...scene, ...framesOf(named) }, [220, 640]);
  return (measure, period) => {
    layer = areaLayer(table, areas, measure, period);
    map.dispatchEvent(new Event('redraw'));
    return figure(titleOf(table, measure, period), captionOf(choropleth, measure), map);
  };
}
