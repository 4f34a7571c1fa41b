import { least } from 'd3';
import { html } from '../dom.ts';

/** A finger cannot hit a dot of two pixels, so a mark this near will do. */
const REACH_PX = 14;

/** Shows the `data-label` of one of a map's shapes at a time. */
export interface Inspector {
  readonly label: HTMLElement;
  pointAt(x: number, y: number): void;
  /** Goes on to the next shape in view, or back with -1. */
  step(by: 1 | -1): void;
  clear(): void;
}

export function createInspector(picture: SVGSVGElement, surface: HTMLElement): Inspector {
  const label = html('div', { class: 'map-label', role: 'status' });
  let shown: SVGGeometryElement | undefined;

  const shapesInView = (): { shape: SVGGeometryElement; x: number; y: number }[] =>
    [...picture.querySelectorAll<SVGGeometryElement>('[data-label]')].flatMap((shape) => {
      const { x, y, width, height } = shape.getBBox();
      const [left, right] = [Math.max(x, 0), Math.min(x + width, surface.offsetWidth)];
      const [top, bottom] = [Math.max(y, 0), Math.min(y + height, surface.offsetHeight)];
      return left < right && top < bottom ? { shape, x: (left + right) / 2, y: (top + bottom) / 2 } : [];
    });

  function show(shape?: SVGGeometryElement, x = 0, y = 0): void {
    if (shape !== shown) {
      shown?.classList.remove('shown');
      shown = shape;
      shown?.classList.add('shown');
      label.textContent = shown?.dataset.label ?? '';
    }
    if (shown === undefined) return;
    const above = y - REACH_PX - label.offsetHeight;
    label.style.left = `${Math.max(0, Math.min(x - label.offsetWidth / 2, surface.offsetWidth - label.offsetWidth))}px`;
    label.style.top = `${above < 0 ? y + REACH_PX : above}px`;
  }

  return {
    label,
    pointAt(x, y) {
      const [shapes, point] = [shapesInView(), new DOMPoint(x, y)];
      const apartPx = (one: { x: number; y: number }): number => Math.hypot(one.x - x, one.y - y);
      const under = shapes.filter(({ shape }) => shape.isPointInFill(point));
      const found = least(under.length > 0 ? under : shapes.filter((one) => apartPx(one) <= REACH_PX), apartPx);
      show(found?.shape, x, y);
    },
    step(by) {
      const shapes = shapesInView();
      const at = shapes.findIndex(({ shape }) => shape === shown);
      const next = shapes.at(at < 0 ? Math.min(by, 0) : (at + by) % shapes.length);
      show(next?.shape, next?.x, next?.y);
    },
    clear: () => show(),
  };
}
