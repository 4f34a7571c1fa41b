// How answers are put into words, on the terminal and in the browser alike.

const SOURCE_WORDING: Readonly<Record<string, string>> = {
  given: 'a given home',
  gps: 'their GPS posts',
  box: 'their tagged places',
  profile: 'a profile home',
  ties: 'their ties',
  words: 'their words',
  'friend-words': "their friends' words",
  'own-places': 'their own places',
  'own-profile': 'their profile',
  prior: 'the prior alone',
};

export const describeSource = (source: string): string => SOURCE_WORDING[source] ?? source;

export const percent = (share: number, decimals = 0): string => `${(share * 100).toFixed(decimals)}%`;

/** "Omaha, Nebraska, United States", without gaps or repeats. */
export function placeOf({ place, region, country }: Record<'place' | 'region' | 'country', string | null>): string {
  return [...new Set([place, region, country])].filter((name) => name !== null).join(', ');
}

/** Many a county has the name of a town. */
export const countyName = (county: string): string => `${county} (county)`;

/** The same, with the county where no town is named. */
export function smallestAreaOf(area: Parameters<typeof placeOf>[0] & { readonly county?: string | null }): string {
  return placeOf({ ...area, place: area.place ?? (area.county ? countyName(area.county) : null) });
}
