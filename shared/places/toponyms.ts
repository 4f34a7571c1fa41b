// Place names in what people write. Each reader returns every place that the words may mean, and leaves the choice
// among them to a prior.
export { readCommunity } from './toponyms/community.ts';
export { readLanguage, readTimeZone } from './toponyms/countries.ts';
export { readLocation } from './toponyms/location.ts';
export { readProse, readProseAt } from './toponyms/prose.ts';
export type { Cue, Reading, Toponym } from './toponyms/reading.ts';
