import { NAMING } from '../names.ts';
import { findCoordinates } from './coordinates.ts';
import { readFlags } from './countries.ts';
import { foremost, type Meaning, withWeight } from './meanings.ts';
import { findMentions, type Mention } from './mentions.ts';
import { readProse } from './prose.ts';
import { type Cue, isLikely, MOST_WORDINESS, type Toponym } from './reading.ts';
import { relate } from './relate.ts';
import { GAP, splitWords, type Words } from './words.ts';

type Found = Toponym<Meaning>;

/** Platforms allow 30 to 100 characters; anything much longer is not a location. */
const MAX_LENGTH = 160;

const withCue = ({ key, readings, wordiness }: Found, cue: Cue): Found => ({ key, readings, cue, wordiness });

/** A stop before an arrow is an origin, if a later one is a place; and so is what follows "via". */
function markOrigins({ gaps }: Words, mentions: readonly Mention[], found: readonly (Found | undefined)[]): Found[] {
  let latest = 0;
  for (let at = 0; at < found.length; at++) if (isLikely(found[at])) latest = mentions[at].first;
  const arrival = gaps.lastIndexOf(GAP.move, latest);
  const via = gaps.indexOf(GAP.via, Math.max(0, arrival));
  const present: Found[] = [];
  const past: Found[] = [];
  for (let at = 0; at < found.length; at++) {
    const toponym = found[at];
    if (toponym === undefined || toponym.wordiness > MOST_WORDINESS) continue;
    const { first } = mentions[at];
    if (first < arrival || (via >= 0 && first >= via)) past.push(withCue(toponym, 'origin'));
    else present.push(toponym);
  }
  return past.length === 0 ? present : present.concat(past);
}

const SYLLABLES = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;

/** What is not just names may be a sentence with cues in it, or Japanese or Korean, whose words run together. */
function withProse(text: string, listed: readonly Found[]): Found[] {
  const written = readProse(text.normalize('NFKC'));
  if (written.some((toponym) => isLikely(toponym) && SYLLABLES.test(toponym.key))) return written;
  return listed.map((toponym) => {
    const cue = written.find(({ key }) => key === toponym.key)?.cue;
    return cue === 'home' || cue === 'origin' ? withCue(toponym, cue) : toponym;
  });
}

function readPoint(text: string): Found | undefined {
  const point = findCoordinates(text.normalize('NFKC'));
  if (point === undefined) return undefined;
  const rest = { entity: -1, weight: 1, isPart: false, population: 0, writers: 0, zone: -1, countryCode: '' };
  const reading = withWeight({ ...point, ...rest, level: 'point', naming: NAMING.own }, 1);
  return { key: '', readings: [reading], cue: 'none', wordiness: 0 };
}

/** The places that a profile's location names, in their order, but with the stops before an arrow last, as origins. */
export function readLocation(text: string): Found[] {
  if (text.length > MAX_LENGTH) return [];
  const point = /[\d０-９]/.test(text) ? readPoint(text) : undefined;
  if (point !== undefined) return [point];
  const words = splitWords(text);
  const mentions = findMentions(words);
  const listed = markOrigins(words, mentions, relate(words, mentions));
  const explained = mentions.reduce((sum, { first, end, toponym }) => sum + (isLikely(toponym) ? end - first : 0), 0);
  const isSentence = explained < words.words.length && (listed.length > 0 || SYLLABLES.test(text));
  const toponyms = isSentence || text.includes('📍') ? withProse(text, listed) : listed;
  if (toponyms.length === 0) return readFlags(text);
  const distinct: Found[] = [];
  for (const { key, readings, cue, wordiness } of toponyms)
    if (!distinct.some((other) => other.key === key))
      distinct.push({ key, readings: foremost(key, readings), cue, wordiness });
  return distinct;
}
