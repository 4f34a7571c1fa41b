import { bisectRight, extent, greatest, interpolateYlGnBu, ticks } from 'd3';
import type { AreaRow } from '../../shared/counts/table/rows.ts';
import type { Choropleth } from '../../shared/report/data.ts';
import { svg } from '../dom.ts';
import { figure } from '../figure.ts';
import type { KeyEntry } from '../key.ts';
import type { Backdrop } from '../map/backdrop.ts';
import { type Extent, extentOf, pointsAround, type WeightedPoint } from '../map/extent.ts';
import { createMap } from '../map/map.ts';
import { pathOf, toOutline } from '../map/outlines.ts';
import { type Layer, toScreen } from '../map/view.ts';
import { INK, MUTED } from '../theme.ts';
import { describeFigure, figuresOf, type Measure, nameOf } from './measures.ts';

const SHADES = 5;
/** An area is hatched if its interval reaches into more shades than this. */
const MOST_SHADES = 3;
const [NOBODY, SUPPRESSED] = ['#ffffff', '#cfcfcf'];
const OUTLYING_SHARE = 0.2;

/** Where one shade gives way to the next: at equal steps for means, and at equal ratios for counts. */
function breaksOf(least: number, most: number, { column }: Measure): number[] {
  const steps =
    column === 'mean'
      ? ticks(least, most, SHADES)
      : Array.from({ length: SHADES - 1 }, (_, at) => +(least * (most / least) ** ((at + 1) / SHADES)).toPrecision(2));
  return [...new Set(steps)].filter((step) => step > least && step < most);
}

/** All the shapes but far islands and exclaves, which would shrink the rest. */
function frameOf(shapes: Choropleth['shapes']): Extent {
  const outlines = shapes.map((rings) => {
    const ring = greatest(rings, ({ length }) => length) ?? [];
    return ring.map(([lon, lat]): WeightedPoint => [lat, lon, 1 / ring.length]);
  });
  const core = extentOf(outlines.flat(), OUTLYING_SHARE);
  return extentOf(outlines.filter((outline) => pointsAround(outline, core).length > 0).flat());
}

function hatching(id: string): SVGElement {
  const line = (stroke: string, d: string): SVGElement => svg('path', { d, stroke, 'stroke-width': 0.7 });
  return svg(
    'pattern',
    { id, width: 6, height: 6, patternUnits: 'userSpaceOnUse' },
    line(INK, 'M0,6L6,0'),
    line('white', 'M0,3L3,0M3,6L6,3'),
  );
}

let layersMade = 0;

function areaLayer({ table, shapes, shapeOfRow }: Choropleth, measure: Measure, period?: string): Layer {
  const isShaded = (row: AreaRow): boolean => Boolean(row.authors) && row[measure.column] !== null;
  // All periods share their shades, so that they can be compared.
  const values = table.rows.filter(isShaded).map((row) => row[measure.column] as number);
  const [least = 0, most = 0] = extent(values);
  const breaks = breaksOf(least, most, measure);
  const colourOf = (shade: number): string => interpolateYlGnBu(0.1 + (0.75 * (shade + 0.5)) / (breaks.length + 1));
  const areas = table.rows.flatMap((row, at) => {
    const rings = shapes[shapeOfRow[at]];
    if (row.period !== period || rings.length === 0) return [];
    const [shade, low, high] = (figuresOf(row, measure) ?? []).map((value) => bisectRight(breaks, value));
    return {
      rings,
      outlines: rings.map(toOutline),
      colour: isShaded(row) ? colourOf(shade) : row.authors === 0 ? NOBODY : SUPPRESSED,
      isUnsure: isShaded(row) && high - low >= MOST_SHADES,
      label: `${nameOf(table, row)}: ${describeFigure(row, measure)}`,
    };
  });
  const id = `hatching-${++layersMade}`;
  const edges = [least, ...breaks, most].map(measure.show);
  const entries: (readonly [name: string, colour: string] | false)[] = [
    ...edges
      .slice(1)
      .map((edge, shade) => values.length > 0 && ([`${edges[shade]} to ${edge}`, colourOf(shade)] as const)),
    areas.some(({ isUnsure }) => isUnsure) && ['wide interval', `url(#${id})`],
    areas.some(({ colour }) => colour === SUPPRESSED) && [
      `suppressed: under ${table.min_size} authors${measure.column === 'per_100k' && table.rows.some((row) => row.population === null) ? ', or no population' : ''}`,
      SUPPRESSED,
    ],
    areas.some(({ colour }) => colour === NOBODY) && ['no authors', NOBODY],
  ];
  const key = entries
    .filter((entry) => entry !== false)
    .map(([name, colour]): KeyEntry => ({ name, colour, mark: 'box' }));
  return (view) => {
    const drawn = areas.flatMap(({ rings, outlines, colour, isUnsure, label }) => {
      const [cx, cy] = toScreen(view, rings[0][0][1], rings[0][0][0]);
      const shape = (paint: Record<string, string>): SVGElement =>
        rings[0].length === 1
          ? svg('circle', { cx, cy, r: table.by === 'place' ? 5 : 2, ...paint })
          : svg('path', { d: pathOf(outlines, view), ...paint });
      return [shape({ fill: colour, 'data-label': label }), isUnsure && shape({ fill: `url(#${id})` })];
    });
    const paint = { stroke: MUTED, 'stroke-width': 0.4, 'stroke-linejoin': 'round', 'fill-rule': 'evenodd' };
    return { shapes: svg('g', { class: 'areas', ...paint }, svg('defs', {}, hatching(id)), ...drawn), key };
  };
}

/** One measure of a table as a shaded map. `period` is one of the table's, if it has any. */
export function areaMap(choropleth: Choropleth, backdrop: Backdrop, measure: Measure, period?: string): HTMLElement {
  const { by, within, basis } = choropleth.table;
  const title = `${measure.title}, by ${by}${within ? ` in ${within}` : ''}${period ? `, ${period}` : ''}`;
  const caption =
    basis === 'count' && measure.column !== 'mean'
      ? 'Plain counts of best guesses, which overstate large cities.'
      : `Estimates. An area is hatched if its 95% interval reaches into more than ${MOST_SHADES} of the shades.`;
  const scene = {
    description: title,
    extent: frameOf(choropleth.shapes),
    layers: [areaLayer(choropleth, measure, period)],
  };
  return figure(title, caption, createMap(backdrop, scene, [320, 640]));
}
