// The words of a profile's location, and what stands between them.
import { foldLetters, fullWord } from '../name-key.ts';

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Some town is called each of these, but in a profile they are jokes or plain words. */
export const NOT_PLACES = wordSet(`
  earth planetearth world theworld worldwide global international universe galaxy space moon themoon mars venus jupiter
  saturn neptune pluto sun star cloud clouds sky heaven hell paradise paraiso eden utopia limbo atlantis olympus valhalla
  gotham gothamcity metropolis wonderland neverland narnia hogwarts mordor asgard oz zion babylon sparta springfieldusa
  here there home house casa bed room nowhere somewhere anywhere everywhere around away unknown none null na no yes hi ok
  me you in on or de the and all any my it is at as to so be by do am pm id man god love hope peace faith
  life time best happy normal mobile college university school church work office online internet web twitter
  city town village whitehouse country county state states island beach coast lake river bay valley hills mountain mountains forest
  park garden ocean sea desert north south east west central center centre downtown uptown midtown midwest northeast
  northwest southeast southwest eastcoast westcoast eastern western northern southern upperwest eastside westside
  southside northside freedom liberty independence union
  enterprise opportunity surprise mission commerce republic nation victory mundo tierra terra lua luna marte
  cyberspace northpole southpole lossantos middleearth
  fat top day lit sat far pie pit mia ill mass loading lost despair harmony bliss nirvana libertad esperanza
`);

/** What people put before a place's name and after it. */
export const LEADING_FILLERS = wordSet(`
  the greater metro downtown uptown midtown north south east west central northern southern eastern western northeast
  northwest southeast southwest ne nw se sw n s e w upstate rural suburban sunny beautiful currently now probably mostly
  usually somewhere southeastern southwestern northeastern northwestern upper lower small town kota inner regional nth sth
`);
export const TRAILING_FILLERS = wordSet(`
  area metro non region based native suburbs state university born raised bred made ish baby girl boy
  town city capital federal territory province prefecture selatan utara barat timur pusat
`);

/** A name that follows one of these is where the user is. */
export const PREPOSITIONS = wordSet('in near from of at around outside en em de di');

/** What stands before a word. A name runs only across spaces, and an address across commas and dashes too. */
export const GAP = { space: 0, comma: 1, dash: 2, beside: 3, via: 4, move: 5 } as const;

export interface Words {
  /** As `nameWords` gives them. */
  readonly words: readonly string[];
  /** One more than the words: the text starts and ends with `beside`. */
  readonly gaps: readonly number[];
}

/** Links and handles, as in "sc: ann_b" for Snapchat. */
const LINK =
  /\b(?:sc\s*:|(?:snap(?:chat)?|ig|insta(?:gram)?)\s*[:;|•-])\s*\S+|\S*(?:https?:|www\.|\.com\b)\S*|(?<!\S)@\w+/g;
const MAY_LINK = /[:@]|www\.|\.com|\b(?:sc|snap|ig|insta)/;
/** "South East London" is not East London. */
const COMPASS = /\b(north|south)[ -](east|west)\b/g;
/** As in "p e r t h". */
const SPACED_OUT = /\b(?:[a-z] ){3,}[a-z]\b/g;
/** What is before a word, and then initials ("d.c") or a word. */
const WORD = /([^\p{L}\p{M}\p{N}]*)((?:\p{L}\.){1,3}\p{L}(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+)/uy;

const SIGNS: readonly (readonly [RegExp, number])[] = [
  [/[→↠⇒⇨➔-➾»✈>▶►⏩👉]/u, GAP.move],
  [/[|/\\;•·&+~#@\n\p{So}←-⇿]|\.{3}/u, GAP.beside],
  [/[,、]/, GAP.comma],
  [/[():!?]|\s[-–—]|[-–—]\s|--/, GAP.dash],
];
/** A full stop after this many letters ends a sentence, and not an abbreviation. */
const SENTENCE_LETTERS = 4;
const JOINING: ReadonlyMap<string, number> = new Map(Object.entries({ to: GAP.move, via: GAP.via, x: GAP.beside }));
/** The rest of a phrase after one of these tells where the user is not. */
const DENIALS = wordSet('not wish wishing dreaming formerly');

function gapOf(between: string, before: string): number {
  if (between === ' ' || between === '') return GAP.space;
  if (between === ', ') return GAP.comma;
  const isStop = before.length >= SENTENCE_LETTERS && between.includes('.');
  return SIGNS.find((sign) => sign[0].test(between))?.[1] ?? (isStop ? GAP.dash : GAP.space);
}

/** Numbers are left out, also in "lyon 7e" and "london2012". */
export function splitWords(text: string): Words {
  const folded = foldLetters(text);
  const plain = (MAY_LINK.test(folded) ? folded.replace(LINK, '|') : folded)
    .replace(COMPASS, '$1$2')
    .replace(SPACED_OUT, (letters) => letters.replaceAll(' ', ''))
    .replace(' by way of ', ' via ');
  const words: string[] = [];
  const gaps: number[] = [];
  let gap: number = GAP.beside;
  let before = '';
  let isDenied = false;
  WORD.lastIndex = 0;
  for (let match = WORD.exec(plain); match !== null; match = WORD.exec(plain)) {
    const word = /[.\d]/.test(match[2]) ? match[2].replace(/\.|^\d.*|(?<=\p{L}{4})\d+$/gu, '') : match[2];
    const own = gapOf(match[1], before);
    before = word;
    const joining =
      match[1] !== '' && match[1] !== '-' && plain[WORD.lastIndex] === ' ' ? JOINING.get(word) : undefined;
    isDenied = DENIALS.has(word) || (isDenied && own === GAP.space);
    gap = Math.max(gap, own, joining ?? GAP.space);
    if (word === '' || joining !== undefined || isDenied) continue;
    words.push(fullWord(word));
    gaps.push(gap);
    gap = GAP.space;
  }
  gaps.push(GAP.beside);
  return { words, gaps };
}
