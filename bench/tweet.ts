/** Spreads row numbers evenly over a range. */
export const scatter = (row: number, range: number): number => (Math.imul(row, 0x9e3779b1) >>> 0) % range;

const fields = (names: string, key: (name: string) => string, value: unknown): object =>
  Object.fromEntries(names.split(' ').map((name) => [key(name), value]));

const MANHATTAN = JSON.parse('[[[-74.03,40.68],[-74.03,40.88],[-73.91,40.88],[-73.91,40.68]]]');

function user(id: number): object {
  const image = `https://images.example.com/profile_images/${id}/picture_normal.jpg`;
  return {
    id,
    id_str: `${id}`,
    name: `User ${id}`,
    screen_name: `user${id}`,
    location: 'Springfield, IL',
    description: `Account ${id} writes about coffee, bridges and rivers, and about little else that anyone recalls.`,
    created_at: 'Wed May 23 06:01:13 +0000 2007',
    ...fields('url utc_offset time_zone lang following follow_request_sent notifications', String, null),
    ...fields('protected verified geo_enabled contributors_enabled is_translator default_profile', String, false),
    ...fields('followers friends listed favourites statuses', (name) => `${name}_count`, id % 9999),
    ...fields('background link sidebar_border sidebar_fill text', (name) => `profile_${name}_color`, 'C0DEED'),
    ...fields('background_image background_image_https image image_https', (name) => `profile_${name}_url`, image),
    ...fields('background_tile use_background_image', (name) => `profile_${name}`, true),
    profile_banner_url: `https://images.example.com/profile_banners/${id}/1497623424`,
  };
}

/** An invented tweet with the fields that the v1.1 stream sent. A third are retweets, and a quarter have a place. */
export function tweet(row: number, nested = false): object {
  const id = 1_000_000 + scatter(row, 50_000);
  return {
    created_at: `Wed Oct 10 20:${10 + (row % 50)}:24 +0000 2018`,
    id: 1.05e18 + 4096 * row,
    id_str: `105${`${row}`.padStart(16, '0')}`,
    text: `@user${id + 1} café number ${row} by the river &amp; the old bridge, where the queue is long… https://t.co/abc`,
    source: '<a href="http://example.com/download/phone" rel="nofollow">Twitter for iPhone</a>',
    ...fields('status_id status_id_str user_id user_id_str screen_name', (name) => `in_reply_to_${name}`, null),
    user: user(id),
    geo: null,
    coordinates: null,
    place: row % 4 ? null : { place_type: 'city', bounding_box: { type: 'Polygon', coordinates: MANHATTAN } },
    ...(row % 3 === 0 && !nested && { retweeted_status: tweet(row + 1, true) }),
    ...fields('quote reply retweet favorite', (name) => `${name}_count`, 0),
    entities: {
      hashtags: [],
      urls: [{ url: 'https://t.co/abc', expanded_url: `https://example.com/${row}`, indices: [90, 113] }],
      user_mentions: [{ screen_name: `user${id + 1}`, id: id + 1, id_str: `${id + 1}`, indices: [0, 12] }],
    },
    lang: 'en',
    ...(!nested && { timestamp_ms: `${1_539_202_764_000 + row}` }),
  };
}

type Masked = { readonly [key: string]: Masked | undefined };

/** A masked tweet with invented values for the fields that masking took out and that nothing reads. */
export function unmasked(masked: Masked): object {
  const row = Number(masked.id_str);
  const { entities, ...invented } = tweet(row, true) as Masked;
  const { user: author, retweeted_status: original, quoted_status: quoted } = masked;
  return {
    ...invented,
    ...masked,
    source: `<a href="http://example.com/download/app" rel="nofollow">${masked.source}</a>`,
    user: { ...user(Number(author?.id_str)), ...author },
    entities: { ...entities, symbols: [], ...masked.entities },
    ...fields('truncated is_quote_status favorited retweeted possibly_sensitive', String, false),
    ...(original && { retweeted_status: unmasked(original) }),
    ...(quoted && { quoted_status: unmasked(quoted) }),
  };
}
