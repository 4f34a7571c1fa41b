import { html } from '../dom.ts';

// What the page shows follows from its address alone, so reloading, going back and sharing a link all work. The
// question is in the fragment, which a browser sends to no server.

/** A tab, and the values of its form's fields. */
export type Asked = Readonly<Record<string, string | undefined>>;

export function addressOf(asked: Asked): string {
  return `#${new URLSearchParams(Object.entries(asked).flatMap(([name, value]) => (value ? [[name, value]] : [])))}`;
}

export const askedInAddress = (): Asked => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (asked: Asked, text: string): HTMLElement => html('a', { href: addressOf(asked) }, text);
