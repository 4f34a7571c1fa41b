import { least } from 'd3';
import { html } from '../dom.ts';

/** A finger cannot hit a dot of two pixels, so a mark this near will do. */
const REACH_PX = 14;

/** Shows the `data-label` of one of a map's shapes at a time. Positions are in the window. */
export interface Inspector {
  readonly label: HTMLElement;
  pointAt(x: number, y: number): void;
  /** Goes on to the next shape in view, or back with -1. */
  step(by: 1 | -1): void;
  clear(): void;
}

export function createInspector(picture: SVGSVGElement, surface: HTMLElement): Inspector {
  const label = html('div', { class: 'map-label', role: 'status' });
  let shown: Element | undefined;

  function shapesInView(selector: string): { shape: Element; x: number; y: number }[] {
    const frame = surface.getBoundingClientRect();
    return [...picture.querySelectorAll(selector)].flatMap((shape) => {
      const box = shape.getBoundingClientRect();
      const [left, right] = [Math.max(box.left, frame.left), Math.min(box.right, frame.right)];
      const [top, bottom] = [Math.max(box.top, frame.top), Math.min(box.bottom, frame.bottom)];
      return left < right && top < bottom ? { shape, x: (left + right) / 2, y: (top + bottom) / 2 } : [];
    });
  }

  function show(shape?: Element, x = 0, y = 0): void {
    if (shape !== shown) {
      shown?.classList.remove('shown');
      shown = shape;
      shown?.classList.add('shown');
      label.textContent = shown?.getAttribute('data-label') ?? '';
    }
    const { left, top, width } = surface.getBoundingClientRect();
    const above = y - top - REACH_PX - label.offsetHeight;
    label.style.left = `${Math.max(0, Math.min(x - left - label.offsetWidth / 2, width - label.offsetWidth))}px`;
    label.style.top = `${above < 0 ? Math.max(0, y - top + REACH_PX) : above}px`;
  }

  return {
    label,
    pointAt(x, y) {
      const apartPx = (one: { x: number; y: number }): number => Math.hypot(one.x - x, one.y - y);
      const under = document.elementsFromPoint(x, y).find((shape) => shape.matches('[data-label]'));
      const near = under ? [] : shapesInView('circle[data-label]').filter((one) => apartPx(one) <= REACH_PX);
      show(under ?? least(near, apartPx)?.shape, x, y);
    },
    step(by) {
      const shapes = shapesInView('[data-label]');
      const at = shapes.findIndex(({ shape }) => shape === shown);
      const next = shapes.at(at < 0 ? Math.min(by, 0) : (at + by) % shapes.length);
      show(next?.shape, next?.x, next?.y);
    },
    clear: () => show(),
  };
}
