import { nameKey } from '../name-key.ts';
import { NAMING } from '../names.ts';
import { readSign } from './countries.ts';
import { wordOdds } from './lexicon.ts';
import { foremost, isTown, meaningsOf, within } from './meanings.ts';
import { asAddress, chanceOf, type Toponym } from './reading.ts';
import { wordSet } from './words.ts';

/** What communities put before their place's name, and after it. */
const PREFIX = /^(ask|casual|moveto|movingto|mastodon|mstdn|masto|toot|social)/;
const SUFFIX =
  /(jobs|list|classifieds|housing|apartments|food|eats|beer|music|events|social|meetups?|friends|r4r|politics|news|biking|cycling|bike|gardening|circlejerk|mastodon|toot)$/;

/** Countries' domains that are sold to the world for what they spell. */
const GENERIC_DOMAINS = wordSet(
  'ac ag ai am as bz cc cd cf co cx dj fm ga gd gg gl gq gs im io is la li ly me ml mn ms mu nu pm pw re rs sc sh so st su sx tc tf tk tm to tv vc vg ws',
);
/** Domains that are a place's short name. Those of cities (.berlin, .nyc) are read as any label is. */
const PLACE_DOMAINS: Readonly<Record<string, string>> = {
  scot: 'scotland',
  cat: 'catalunya',
  eus: 'euskadi',
  bzh: 'bretagne',
  kiwi: 'newzealand',
  irish: 'ireland',
  swiss: 'switzerland',
};
/** Servers whose names mean another place than the gazetteer's. */
const SERVERS: Readonly<Record<string, string>> = { 'norden.social': 'norddeutschland', 'aus.social': 'australia' };

/** Anyone may join a country's server, and some domains are chosen for their spelling. */
const DOMAIN_WORDINESS = 0.1;
/** A community that is named for a word outnumbers the town's by less than the word does in running text. */
const NAME_FACTOR = 0.25;
const MOST_ODDS = 3;
const FEWEST_PEOPLE = 10_000;
const MAX_LENGTH = 100;

function readName(key: string): Toponym | undefined {
  const odds = NAME_FACTOR * (wordOdds(key) ?? Number.POSITIVE_INFINITY);
  const meanings = meaningsOf(key).filter(({ naming }) => naming !== NAMING.code);
  if (odds > MOST_ODDS || !meanings.some(({ population }) => population >= FEWEST_PEOPLE)) return undefined;
  return { key, readings: foremost(key, meanings), cue: 'none', wordiness: chanceOf(odds) };
}

const SHORTEST_TOWN = 4;

/** "columbiamo", "portlandmaine". */
function readAddress(key: string): Toponym | undefined {
  for (let cut = key.length - 2; cut >= SHORTEST_TOWN; cut--) {
    const regions = meaningsOf(key.slice(cut)).filter(
      ({ level, naming }) => level !== 'town' && naming !== NAMING.other,
    );
    const towns =
      regions.length === 0
        ? []
        : meaningsOf(key.slice(0, cut)).filter(
            (town) => isTown(town) && town.naming <= NAMING.everyday && town.population >= FEWEST_PEOPLE,
          );
    const readings = within(towns, regions);
    if (readings.length > 0) return asAddress(key, foremost(key, readings));
  }
  return undefined;
}

function readLabel(label: string): Toponym | undefined {
  const key = nameKey(label);
  const bare = key.replace(PREFIX, '').replace(SUFFIX, '');
  return readName(key) ?? readAddress(key) ?? readName(bare) ?? readAddress(bare);
}

function readHost(host: string): Toponym[] {
  const labels = host.split('.');
  const domain = labels[labels.length - 1];
  const isCountrys = domain.length === 2 && !GENERIC_DOMAINS.has(domain);
  const countries = isCountrys ? readSign('codes', domain === 'uk' ? 'gb' : domain) : [];
  const names = Object.hasOwn(SERVERS, host)
    ? [SERVERS[host]]
    : labels.filter((label) => label.length > 2 || label === 'eu');
  const named = names.flatMap(
    (label) => readLabel(label === domain && Object.hasOwn(PLACE_DOMAINS, label) ? PLACE_DOMAINS[label] : label) ?? [],
  );
  if (countries.length === 0) return named.slice(0, 1);
  const [inside] = named.flatMap(({ key }) => {
    const readings = foremost(key, within(meaningsOf(key), countries));
    return readings.length > 0 ? [{ key, readings, cue: 'address' as const, wordiness: DOMAIN_WORDINESS }] : [];
  });
  return [inside ?? { key: domain, readings: countries, cue: 'none', wordiness: DOMAIN_WORDINESS }];
}

/** The place of a subreddit ("r/Iowa", "AskNYC") or of a Mastodon server ("sfba.social", "mastodon.nz"), if it has one. */
export function readCommunity(name: string): Toponym[] {
  const plain = name
    .trim()
    .toLowerCase()
    .replace(/^(\/?r\/|https?:\/\/)|\/$/g, '');
  // Reddit files a user's own page under "u_" and their name.
  if (plain.length > MAX_LENGTH || /^\/?u[_/]/.test(plain)) return [];
  return plain.includes('.') ? readHost(plain) : [readLabel(plain) ?? []].flat();
}
