import { select, sum, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3';
import { button, fill, html, onWidth, svg } from '../dom.ts';
import { drawKey } from '../key.ts';
import { FONT, INK } from '../theme.ts';
import type { Backdrop } from './backdrop.ts';
import { createInspector } from './inspector.ts';
import { drawNames, drawScaleBar, haloed } from './labels.ts';
import type { Frame, Layer, View } from './view.ts';

export const MAP_CREDIT =
  'Place names: GeoNames (CC BY 4.0). Outlines: Natural Earth and the US Census Bureau; they imply no view on any border.';
const KEYS_HELP = 'Arrows move the map, + and − zoom, 0 fits it, and Enter reads its marks in turn.';

/** About 40 m a pixel, which is finer than any published coordinate. */
const MAX_SCALE = 160_000;
/** A fitted view keeps this share of its size clear all round, and a strip at the top for the buttons. */
const [MARGIN, BUTTONS_PX] = [0.03, 40];
/** The strip of insets under a map, as a share of its width and at most. */
const [INSET_SHARE, MOST_INSET_PX] = [0.27, 170];
const ARROW_PX = 80;
/** A finger on a map moves the map, so a map leaves room on the screen to scroll by. */
const MOST_OF_SCREEN = 0.7;

export interface Scene {
  readonly description: string;
  readonly frame: Frame;
  /** Far parts, each with its own projection and scale. They do not move. */
  readonly insets?: readonly (readonly [name: string, frame: Frame])[];
  /** Other towns are named only in a view of at most this width, in radians. */
  readonly widestWithTowns?: number;
  /** From the bottom up. The names and the key of a higher one come first. */
  readonly layers: readonly Layer[];
}

let panelsMade = 0;

function fit({ centre, ...size }: Frame, width: number, height: number, top: number): ZoomTransform {
  const marginPx = Math.max(24, 2 * MARGIN * width);
  const scale = Math.min((width - marginPx) / size.width, (height - top - marginPx / 2) / size.height);
  return zoomIdentity
    .translate(width / 2, (height + top - marginPx / 2) / 2)
    .scale(scale)
    .translate(-centre[0], -centre[1]);
}

function panel({ width, height }: View, left: number, top: number, ...shapes: SVGElement[]): SVGElement {
  const id = `panel-${++panelsMade}`;
  return svg(
    'g',
    { class: 'panel', transform: `translate(${left},${top})` },
    svg('clipPath', { id }, svg('rect', { width, height })),
    svg('g', { 'clip-path': `url(#${id})` }, svg('g', { class: 'shapes' }, ...shapes)),
    svg('rect', { x: 0.5, y: 0.5, width: width - 1, height: height - 1, fill: 'none', stroke: '#c5ced6' }),
  );
}

function drawInsets(
  { basemap }: Backdrop,
  { insets = [], layers }: Scene,
  room: number,
  top: number,
  height: number,
): SVGElement[] {
  const wanted = insets.map(([, frame]) => height * Math.max(1.1, Math.min(2, frame.width / frame.height)));
  const widths = wanted.map((width) => Math.floor(width * Math.min(1, room / sum(wanted))));
  return insets.map(([name, frame], at) => {
    const view = frame.view(widths[at], height, fit(frame, widths[at], height - 10, 14));
    const shapes = [basemap, ...layers].map((layer) => layer(view).shapes);
    const title = svg('g', { fill: INK, 'font-size': 11 }, ...haloed(name, 5, 13));
    return panel(view, sum(widths.slice(0, at)), top, ...shapes, title, drawScaleBar(view));
  });
}

/** Draws the view, then the insets, and under them the key, where nothing can cover it. Gives the key's height. */
function paint(
  picture: SVGSVGElement,
  backdrop: Backdrop,
  scene: Scene,
  view: View,
  insets: SVGElement[],
  insetPx: number,
): number {
  const drawings = [backdrop.basemap, ...scene.layers].map((layer) => layer(view));
  const topFirst = drawings.toReversed();
  const [entries, names] = [topFirst.flatMap(({ key }) => key ?? []), topFirst.flatMap(({ names }) => names ?? [])];
  const key = drawKey(entries, view.width);
  const towns = view.pixel * view.width <= (scene.widestWithTowns ?? Infinity) ? backdrop.labels : [];
  const shapes = [...drawings.map(({ shapes }) => shapes), drawNames(view, names, towns), drawScaleBar(view)];
  fill(
    picture,
    svg('rect', { width: '100%', height: '100%', fill: 'white' }),
    ...drawings.map(({ defs }) => defs),
    panel(view, 0, 0, ...shapes),
    ...insets,
    svg('g', { transform: `translate(0,${view.height + insetPx + 4})` }, key.node),
  );
  return 4 + key.height;
}

/**
 * A map that moves by mouse, touch and keyboard, as tall as its scene needs within `heights`. A `redraw` event has it
 * ask its layers again.
 */
export function createMap(backdrop: Backdrop, scene: Scene, heights: readonly [number, number]): HTMLElement {
  const { frame, insets = [] } = scene;
  const picture = svg('svg', { 'aria-hidden': 'true', 'font-family': FONT, 'data-credit': MAP_CREDIT });
  // A touch is lost when the element under it goes, so gestures land on this, which is never drawn anew.
  const surface = html(
    'div',
    { class: 'map-surface', role: 'application', tabindex: 0, 'aria-label': `${scene.description}. ${KEYS_HELP}` },
    html('div', { class: 'map-help' }, KEYS_HELP),
  );
  const [selection, inspector] = [select(surface), createInspector(picture, surface)];
  let [width, height, insetPx, keyPx, pending, isMoved] = [0, 0, 0, 0, 0, false];

  let [drawnAt, drawnInsets]: [ZoomTransform, SVGElement[]] = [zoomIdentity, []];

  const draw = (): void => {
    cancelAnimationFrame(pending);
    inspector.clear();
    drawnAt = zoomTransform(surface);
    // The key changes with the zoom. Its room only grows, or the page below would jump about.
    keyPx = Math.max(
      keyPx,
      paint(picture, backdrop, scene, frame.view(width, height, drawnAt, isMoved), drawnInsets, insetPx),
    );
    select(picture)
      .attr('width', width)
      .attr('height', height + insetPx + keyPx);
  };
  const drawAll = (): void => {
    if (width === 0) return;
    drawnInsets = drawInsets(backdrop, scene, width, height - 1, insetPx);
    draw();
  };
  const behaviour = zoom<HTMLDivElement, unknown>()
    // A bare wheel scrolls the page, unless the map has been clicked.
    .filter((event) => (event.type === 'wheel' ? event.ctrlKey || document.activeElement === surface : !event.button))
    .touchable(true)
    .extent(() => [
      [0, 0],
      [width, height],
    ])
    .translateExtent(frame.world)
    // Projecting takes too long to follow a finger, so a gesture slides the picture, and its end draws a new one.
    .on('zoom', ({ transform }: { transform: ZoomTransform }) => {
      isMoved = true;
      const slid = transform.scale(1 / drawnAt.k).translate(-drawnAt.x, -drawnAt.y);
      picture.querySelector('.shapes')?.setAttribute('transform', `${slid}`);
    })
    .on('end', () => {
      cancelAnimationFrame(pending);
      if (zoomTransform(surface) !== drawnAt) pending = requestAnimationFrame(draw);
    });
  const reset = (): void => {
    behaviour.transform(selection, fit(frame, width, height, BUTTONS_PX));
    isMoved = false;
  };
  const zoomBy = (factor: number) => (): void => behaviour.scaleBy(selection, factor);
  const moveBy = (east: number, south: number) => (): void => {
    const step = -ARROW_PX / zoomTransform(surface).k;
    behaviour.translateBy(selection, east * step, south * step);
  };
  const keys: Readonly<Record<string, (event: KeyboardEvent) => void>> = {
    ArrowLeft: moveBy(-1, 0),
    ArrowRight: moveBy(1, 0),
    ArrowUp: moveBy(0, -1),
    ArrowDown: moveBy(0, 1),
    '+': zoomBy(2),
    '=': zoomBy(2),
    '-': zoomBy(0.5),
    '0': reset,
    Enter: ({ shiftKey }) => inspector.step(shiftKey ? -1 : 1),
    Escape: inspector.clear,
  };
  selection
    .call(behaviour)
    .on('keydown', (event: KeyboardEvent) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key](event);
    })
    .on('pointerdown pointermove', (event: PointerEvent) => {
      if (event.type === 'pointerdown' || event.buttons === 0) inspector.pointAt(event.clientX, event.clientY);
    })
    // A finger leaves as soon as it has tapped.
    .on('pointerleave', (event: PointerEvent) => event.pointerType === 'touch' || inspector.clear())
    .on('blur', inspector.clear);

  const controls = html(
    'div',
    { class: 'map-controls' },
    button('+', zoomBy(2), { 'aria-label': 'Zoom in' }),
    button('−', zoomBy(0.5), { 'aria-label': 'Zoom out' }),
    button('↺', reset, { 'aria-label': 'Fit to the data' }),
  );
  const element = html('div', { class: 'map' }, picture, surface, controls, inspector.label);
  element.addEventListener('redraw', drawAll);
  onWidth(element, (newWidth) => {
    const [x, y] = zoomTransform(surface).invert([width / 2, height / 2]);
    [width, keyPx] = [newWidth, 0];
    insetPx = insets.length > 0 ? Math.round(Math.min(INSET_SHARE * width, MOST_INSET_PX)) : 0;
    const needed = Math.max((width * frame.height) / frame.width + BUTTONS_PX, heights[0], width * 0.42);
    height = Math.round(Math.min(needed, heights[1], 1.3 * width, screen.height * MOST_OF_SCREEN));
    surface.style.height = `${height + insetPx}px`;
    const wholeWorld = width / (frame.world[1][0] - frame.world[0][0]);
    behaviour.scaleExtent([Math.min(wholeWorld, fit(frame, width, height, BUTTONS_PX).k), MAX_SCALE]);
    if (isMoved) {
      behaviour.translateTo(selection, x, y);
      // This only brings the scale within its new limits.
      behaviour.scaleBy(selection, 1);
    } else reset();
    drawAll();
  });
  return element;
}
