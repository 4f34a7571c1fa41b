import { svg } from './dom.ts';
import { INK, MUTED, textWidth } from './theme.ts';

const FONT_PX = 12;
const ROW_PX = 20;
const [SWATCH_PX, GAP_PX] = [18, 16];

/** One kind of mark in a figure, and what it stands for. */
export interface KeyEntry {
  readonly name: string;
  readonly colour: string;
  /** A line unless said otherwise. A ring is a hollow dot. */
  readonly mark?: 'line' | 'dot' | 'ring' | 'box' | 'up' | 'down';
  /** A `stroke-dasharray`. */
  readonly dashes?: string;
  /** Of a dot or a ring. */
  readonly radiusPx?: number;
}

export function triangle({ colour, mark }: KeyEntry, x: number, y: number, sizePx: number): SVGElement {
  const rise = (mark === 'up' ? 1.7 : -1.7) * sizePx;
  const d = `M${x.toFixed(1)},${(y - rise / 2).toFixed(1)}l${sizePx},${rise}h${-2 * sizePx}z`;
  return svg('path', { class: mark ?? '', d, fill: colour, stroke: 'white', 'stroke-width': 1 });
}

function swatchOf(entry: KeyEntry): [SVGElement, number] {
  const { colour, mark = 'line', dashes = 'none', radiusPx = 4 } = entry;
  if (mark === 'up' || mark === 'down') return [triangle(entry, 6, 0, 6), 12];
  const stroke = { stroke: colour, 'stroke-dasharray': dashes };
  if (mark === 'line') return [svg('line', { x2: SWATCH_PX, 'stroke-width': 2.5, ...stroke }), SWATCH_PX];
  if (mark === 'box')
    return [svg('rect', { y: -6, width: 12, height: 12, fill: colour, stroke: MUTED, 'stroke-width': 0.4 }), 12];
  const paint = mark === 'dot' ? { fill: colour } : { fill: 'none', 'stroke-width': 1.3, ...stroke };
  return [svg('circle', { cx: radiusPx + 1, r: radiusPx, ...paint }), 2 * radiusPx + 2];
}

/** The entries in rows, as SVG, so that a saved figure keeps them. */
export function drawKey(entries: readonly KeyEntry[], width: number): { node: SVGElement; height: number } {
  const rows: { items: SVGElement[]; height: number }[] = [];
  let x = Infinity;
  for (const entry of entries) {
    const [swatch, swatchPx] = swatchOf(entry);
    const entryPx = swatchPx + 5 + textWidth(entry.name, FONT_PX);
    if (x + entryPx > width) {
      rows.push({ items: [], height: ROW_PX });
      x = 0;
    }
    const row = rows[rows.length - 1];
    const name = svg('text', { x: swatchPx + 5, y: 4 }, entry.name);
    row.items.push(svg('g', { transform: `translate(${Math.round(x)},0)` }, swatch, name));
    row.height = Math.max(row.height, 2 * Math.ceil(entry.radiusPx ?? 0) + 4);
    x += entryPx + GAP_PX;
  }
  const node = svg('g', { class: 'key', fill: INK, 'font-size': FONT_PX, 'text-anchor': 'start' });
  let height = 0;
  for (const row of rows) {
    node.append(svg('g', { transform: `translate(0,${height + row.height / 2})` }, ...row.items));
    height += row.height;
  }
  return { node, height };
}
