import { pointer, select, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3';
import { button, fill, html, onWidth, svg } from '../dom.ts';
import { drawKey } from '../key.ts';
import { FONT } from '../theme.ts';
import type { Backdrop } from './backdrop.ts';
import type { Extent } from './extent.ts';
import { createInspector } from './inspector.ts';
import { drawNames, drawScaleBar } from './labels.ts';
import type { Layer, View } from './view.ts';

export const MAP_CREDIT =
  'Place names: GeoNames (CC BY 4.0). Outlines: Natural Earth and the US Census Bureau; they imply no view on any border.';
const KEYS_HELP = 'Arrows move the map, + and − zoom, 0 fits it, and Enter reads its marks in turn.';

/** About 40 m a pixel, which is finer than any published coordinate. */
const MAX_SCALE = 2 ** 20;
/** A fitted view is at least some 50 km wide, so that a single spot has surroundings. */
const LEAST_SPAN = 1 / 700;
const MARGIN = 1.2;
/** A fitted view keeps clear of this strip at the top. */
const BUTTONS_PX = 36;
const ARROW_PX = 80;
/** A finger on a map moves the map, so a map leaves room on the screen to scroll by. */
const MOST_OF_SCREEN = 0.7;

export interface Scene {
  readonly description: string;
  readonly extent: Extent;
  /** From the bottom up. The names and the key of a higher one come first. */
  readonly layers: readonly Layer[];
}

let mapsMade = 0;

function fit({ left, right, top, bottom }: Extent, width: number, height: number): ZoomTransform {
  const fitting = Math.min(width / Math.max(right - left, LEAST_SPAN), (height - BUTTONS_PX) / (bottom - top)) / MARGIN;
  return zoomIdentity
    .translate(width / 2, (height + BUTTONS_PX) / 2)
    .scale(Math.max(fitting, width))
    .translate(-(left + right) / 2, -(top + bottom) / 2);
}

/** Draws the view, and under it the key, where nothing can cover it. Gives the height that both take. */
function paint(picture: SVGSVGElement, { basemap, labels }: Backdrop, scene: Scene, view: View, clip: string): number {
  const { width, height } = view;
  const drawings = [basemap, ...scene.layers].map((layer) => layer(view));
  const topFirst = drawings.toReversed();
  const key = drawKey(
    topFirst.flatMap((drawing) => drawing.key ?? []),
    width,
  );
  fill(
    picture,
    svg('rect', { width: '100%', height: '100%', fill: 'white' }),
    svg('clipPath', { id: clip }, svg('rect', { width, height })),
    svg(
      'g',
      { 'clip-path': `url(#${clip})` },
      ...drawings.map(({ shapes }) => shapes),
      drawNames(
        view,
        topFirst.flatMap(({ names }) => names ?? []),
        labels,
      ),
      drawScaleBar(view),
    ),
    svg('g', { transform: `translate(0,${height + 4})` }, key.node),
  );
  return height + 4 + key.height;
}

/** A map that moves by mouse, touch and keyboard, as tall as its scene needs within `heights`. */
export function createMap(backdrop: Backdrop, scene: Scene, heights: readonly [number, number]): HTMLElement {
  const picture = svg('svg', { 'aria-hidden': 'true', 'font-family': FONT, 'data-credit': MAP_CREDIT });
  // A touch is lost when the element under it goes, so gestures land on this, which is never drawn anew.
  const surface = html(
    'div',
    { class: 'map-surface', role: 'application', tabindex: 0, 'aria-label': `${scene.description}. ${KEYS_HELP}` },
    html('div', { class: 'map-help' }, KEYS_HELP),
  );
  const [selection, inspector, clip] = [select(surface), createInspector(picture, surface), `map-${++mapsMade}`];
  let [width, height, wholeHeight, frame, isMoved] = [0, 0, 0, 0, false];

  const draw = (): void => {
    cancelAnimationFrame(frame);
    inspector.clear();
    const { k: scale, x: originX, y: originY } = zoomTransform(surface);
    // The key changes with the zoom. Its room only grows, or the page below would jump about.
    wholeHeight = Math.max(
      wholeHeight,
      paint(picture, backdrop, scene, { width, height, scale, originX, originY }, clip),
    );
    select(picture).attr('width', width).attr('height', wholeHeight);
  };
  const behaviour = zoom<HTMLDivElement, unknown>()
    // A bare wheel scrolls the page, unless the map has been clicked.
    .filter((event) => (event.type === 'wheel' ? event.ctrlKey || document.activeElement === surface : !event.button))
    .touchable(true)
    .extent(() => [
      [0, 0],
      [width, height],
    ])
    .translateExtent([
      [-Infinity, 0],
      [Infinity, 1],
    ])
    .on('zoom', () => {
      isMoved = true;
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(draw);
    });
  const reset = (): void => {
    behaviour.transform(selection, fit(scene.extent, width, height));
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
      if (event.type === 'pointerdown' || event.buttons === 0) inspector.pointAt(...pointer(event, picture));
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
  onWidth(element, (newWidth) => {
    const [x, y] = zoomTransform(surface).invert([width / 2, height / 2]);
    const { left, right, top, bottom } = scene.extent;
    const needed = Math.max(
      (newWidth * (bottom - top)) / Math.max(right - left, LEAST_SPAN),
      heights[0],
      newWidth * 0.42,
    );
    [width, wholeHeight] = [newWidth, 0];
    height = Math.round(Math.min(needed, heights[1], width, screen.height * MOST_OF_SCREEN));
    surface.style.height = `${height}px`;
    behaviour.scaleExtent([width, MAX_SCALE]);
    if (isMoved) {
      behaviour.translateTo(selection, x, y);
      // This only brings the scale within its new limits.
      behaviour.scaleBy(selection, 1);
    } else reset();
    draw();
  });
  return element;
}
