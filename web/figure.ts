import { button, type Child, html, saveAs, svg } from './dom.ts';
import { FONT, INK, MUTED, textWidth } from './theme.ts';

/** XML has no way to write these, and one in a name would make the file unreadable. */
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const MARGIN_PX = 12;

/** SVG does not break lines itself. */
function paragraph(text: string, sizePx: number, colour: string, width: number, top: number): [SVGElement, number] {
  const lines: string[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, sizePx) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  const baseline = (line: number): number => top + (line + 1) * (sizePx + 4);
  const texts = lines.map((line, at) => svg('text', { y: baseline(at) }, line));
  return [svg('g', { 'font-size': sizePx, fill: colour }, ...texts), baseline(lines.length - 1) + 8];
}

/** The picture on a white sheet, between its title and its caption, so that it can be read away from the page. */
function sheetOf(picture: SVGSVGElement, title: string, caption: string): SVGElement {
  const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
  const [heading, top] = paragraph(title, 15, INK, width, 0);
  const [footing, bottom] = paragraph(`${caption} ${picture.dataset.credit ?? ''}`, 11, MUTED, width, top + height);
  const size = { width: width + 2 * MARGIN_PX, height: bottom + MARGIN_PX };
  const moved = svg('g', { transform: `translate(0,${top})` }, picture.cloneNode(true));
  return svg(
    'svg',
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, 'font-family': FONT },
    svg('rect', { ...size, fill: 'white' }),
    svg('g', { transform: `translate(${MARGIN_PX},4)` }, heading, moved, footing),
  );
}

/** Gives the SVG inside `body` a title, a caption and a button that saves it as it stands. */
export function figure(title: string, caption: Child, body: HTMLElement): HTMLElement {
  const footing = caption ? html('figcaption', {}, caption) : undefined;
  const save = (): void => {
    const sheet = sheetOf(body.querySelector('svg') as SVGSVGElement, title, footing?.textContent ?? '');
    const text = new XMLSerializer().serializeToString(sheet).replace(NOT_IN_XML, '\ufffd');
    const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['figure'];
    saveAs(`${[...name.join('-')].slice(0, 80).join('')}.svg`, new Blob([text], { type: 'image/svg+xml' }));
  };
  const head = html(
    'div',
    { class: 'figure-head' },
    html('h3', {}, title),
    button('Save SVG', save, { class: 'save' }),
  );
  return html('figure', {}, head, body, footing);
}
