const ESCAPED: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" };

/** Undoes the HTML escapes that Twitter puts in text. */
export function unescapeText(text: string): string {
  return text.includes('&') ? text.replace(/&(?:amp|lt|gt|quot|#39);/g, (escaped) => ESCAPED[escaped]) : text;
}

export const isHtml = (text: string): boolean => text.startsWith('<p>') || text.startsWith('<p ');

/** The text of a Mastodon post or profile, whose markup is only paragraphs, breaks, links and spans. */
export function withoutMarkup(html: string): string {
  const text = html.replace(/<\/p>|<br ?\/?>/gi, '\n').replace(/<[^<>]*>/g, '');
  return unescapeText(text.replaceAll('&nbsp;', ' ').replaceAll('&apos;', "'")).trim();
}

/** A screen name without its at sign, or nothing if it cannot be one. */
export function handleOf(name: string | undefined): string | undefined {
  if (name === undefined || /^\w{1,128}$/.test(name)) return name;
  const handle = name.trim().replace(/^(@|\/?u\/)/, '');
  // Bluesky shows this for every handle that it cannot verify.
  if (handle === 'handle.invalid') return undefined;
  return handle && handle.length <= 128 && !/[\p{Cc}\p{Cs}]/u.test(handle) ? handle : undefined;
}

/** Twitter v1.1 wraps the posting app's name in a link. */
export function plainApp(source: string | undefined): string | undefined {
  const name = source?.startsWith('<a ') ? source.slice(source.indexOf('>') + 1).replace('</a>', '') : source;
  return name ? unescapeText(name) : undefined;
}
