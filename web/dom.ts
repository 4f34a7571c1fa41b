// Pages are built from these alone. Strings only ever become text nodes and attribute values, so a user's words
// cannot become markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Readonly<Record<string, string | number>>;

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

function make<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return make(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return make(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(label: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onClick);
  return element;
}

/** Calls `draw` once the element has a width, and whenever that changes. */
export function onWidth(element: Element, draw: (width: number) => void): void {
  let drawnWidth = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (width === drawnWidth || width === 0) return;
    drawnWidth = width;
    draw(width);
  }).observe(element);
}

export function saveAs(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
