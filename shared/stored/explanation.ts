import type { Cause, EvidenceKind, SelfReport } from '../fusion/reasons.ts';
import type { Options } from '../run/options.ts';
import { SOURCE, SOURCES } from '../run/shards.ts';
import type { Reasoning, UserRow } from './answers.ts';
import { describeSource, percent } from './wording.ts';

// Why a user is where they are, in the words of `lookup --explain` and of the explorer.

interface Explained {
  readonly source: string;
  readonly country: string | null;
  readonly explanation?: Reasoning | null;
}

export const isKnownHome = (source: string): boolean => (SOURCES as readonly string[]).indexOf(source) < SOURCE.ties;

/** What follows "placed by". */
export function describeBasis({ source, explanation }: Explained): string {
  const isWeak = explanation && !isKnownHome(source) && !Object.values(explanation.weights).some(Boolean);
  return isWeak || source === 'prior'
    ? 'the prior, which is where the run’s other users live, since their own evidence says little'
    : describeSource(source);
}

/** A row names only areas that hold its best guess, which may lie outside a country that is barely likelier than not. */
export function unnamedCountry({ country, explanation }: Explained): { name: string; why: string } | undefined {
  const likely = explanation?.areas.find(({ level, probability }) => level === 'country' && probability > 0.5);
  if (country !== null || !likely?.country) return undefined;
  const why = `${likely.country} has ${percent(likely.probability)}, but the best guess, which is the likeliest single spot, lies outside it. The row therefore names no area.`;
  return { name: likely.country, why };
}

const SELF_REPORT_WORDING: Readonly<Record<SelfReport, readonly [EvidenceKind, string]>> = {
  location: ['profile', 'its location points to'],
  bio: ['profile', 'its bio points to'],
  gps: ['places', 'GPS in or near'],
  tag: ['places', 'tagged in'],
  statement: ['words', 'they place themselves in'],
  mention: ['words', 'they name'],
};

export function describeReport({ kind, area }: Reasoning['self_reports'][number]): [EvidenceKind, string] {
  const [evidence, wording] = SELF_REPORT_WORDING[kind];
  return [evidence, `${wording} ${area}`];
}

/** Runs of formats 1 and 2 kept words that had no weight. */
export const tellingWords = ({ weights, words }: Reasoning): Reasoning['words'] => (weights.words >= 0.1 ? words : []);

const CAUSE_WORDING: Readonly<Record<Exclude<Cause, 'out-of-reach'>, string>> = {
  radius: 'They had a best guess, but its radius was unknown or wider than the run’s --max-radius.',
  'no-evidence': 'They have no usable tie, and no post or profile that tells of a place.',
  'weak-evidence':
    'They give only a faint sign of a place, such as a language or a time zone, and no tie leads to a located account.',
  'no-located-ties':
    'No post or profile of theirs tells of a place, and none of their ties led to a located account within the run’s rounds.',
};

const OUT_OF_REACH: Readonly<Record<string, string>> = {
  fusion: 'No post or profile of theirs tells of a place, and no tie led to a located account.',
  words: 'The words method needs a local word in their posts, and they wrote none.',
  'friend-words': 'The friend-words method needs a local word in their own posts or their friends’, and there is none.',
};

/** Where the run did not record the cause, this gives all that its options allow. */
export function whyUnlocated({ author, feed, cause }: UserRow, options?: Options): string {
  const isOpen = cause === undefined || cause === 'out-of-reach';
  const sentences = [
    !author && 'The input only mentions or quotes this account.',
    feed && 'It is a feed, such as a bot or a news account, so its posts are not taken to tell of a home.',
    !isOpen && CAUSE_WORDING[cause],
    cause === 'out-of-reach' && !options && 'The run’s method found no chain of ties, or local word, to go by.',
    isOpen &&
      options &&
      (OUT_OF_REACH[options.method] ??
        `The ${options.method} method needs a chain of ties to a known home, and none reached them within the run’s rounds.`),
    isOpen &&
      options?.maxDispersion !== undefined &&
      'Or else their neighbours are more spread out than the run’s --max-dispersion.',
    cause === undefined &&
      options?.maxRadius !== undefined &&
      'Or else their radius was unknown or wider than the run’s --max-radius.',
  ];
  return sentences.filter(Boolean).join(' ');
}
