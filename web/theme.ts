// Figures carry their own colours and font, so that a saved SVG looks as it did on the page.

/** Some renderers try only the first family, and every system has Arial or a font of the same widths. */
export const FONT = 'Arial, Helvetica, sans-serif';
export const INK = '#1d2733';
export const MUTED = '#66717e';
export const BLUE = '#0b69a8';
export const RED = '#cf4a0c';
export const PALE_BLUE = '#79adcf';
export const PALE_RED = '#f6dccf';
export const PALE_GREY = '#e3e6ea';

/** After Okabe and Ito and Paul Tol: told apart by readers with any common colour blindness. */
export const SERIES = [BLUE, RED, '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#332288', '#882255', '#999933', '#444'];

let ruler: CanvasRenderingContext2D | null = null;

export function textWidth(text: string, sizePx: number): number {
  ruler ??= document.createElement('canvas').getContext('2d');
  if (ruler === null) return text.length * sizePx;
  ruler.font = `${sizePx}px ${FONT}`;
  return ruler.measureText(text).width;
}
