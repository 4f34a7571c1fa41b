import { nameWords } from '../name-key.ts';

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
  fat top day lit sat far pie pit mia ill mass loading lost despair harmony bliss nirvana libertad esperanza
`);

/** What people put before a place's name and after it. */
export const LEADING_FILLERS = wordSet(`
  the greater metro downtown uptown midtown north south east west central northern southern eastern western northeast
  northwest southeast southwest ne nw se sw n s e w upstate rural suburban sunny beautiful currently now probably mostly
  usually somewhere upper lower small town kota
`);
export const TRAILING_FILLERS = wordSet(`
  area metro non region based native suburbs state university born raised and bred made ish baby girl boy
  town city capital federal territory province prefecture selatan utara barat timur pusat
`);

/** A name that follows one of these is where the user is. */
export const PREPOSITIONS = wordSet('in near from of at around outside en em de di aus');

/** A clause with one of these tells where the user is not. */
const DENIALS = wordSet('not wish wishing dreaming formerly');

/** Words between commas. */
export type Phrase = readonly string[];

/** Phrases that are about one place. */
export type Clause = readonly Phrase[];

const MOVED_TO = /[→↠⇒⇨➔-➾»✈>▶►⏩👉]+|\sto\s/u;
const BESIDE = /[|/\\;•·&+~#@()\n]|\s[-–—]+\s|\s(?:via|by way of|x)\s|\.{3}|(?=📍)|(?!📍)[\p{So}←-⇿]/u;
/** Links and handles, as in "sc: ann_b" for Snapchat. */
const LINK = /\b(?:sc|snap(?:chat)?|ig|insta(?:gram)?)\s*:\s*\S+|\S*(?:https?:|www\.|\.com\b)\S*|(?<!\S)@\w+/gi;
/** "South East London" is not East London. */
const COMPASS = /\b(north|south)[ -](east|west)\b/gi;

export interface WrittenClause {
  readonly text: string;
  readonly phrases: Clause;
}

function splitClauses(stop: string): WrittenClause[] {
  return stop
    .split(BESIDE)
    .map((text) => ({
      text,
      phrases: text
        .split(/[,、]/)
        .map(phraseOf)
        .filter((phrase) => phrase.length > 0),
    }))
    .filter(({ phrases }) => phrases.length > 0 && !phrases.flat().some((word) => DENIALS.has(word)));
}

/** The clauses of each stop in a profile, the last stop first: in "Ames → Omaha / Iowa" those are Omaha and Iowa. */
export function splitStops(text: string): WrittenClause[][] {
  return text.replace(LINK, ' ').replace(COMPASS, '$1$2').split(MOVED_TO).reverse().map(splitClauses);
}

function phraseOf(text: string): Phrase {
  const closed = text.replace(/(?<![\p{L}\p{N}])(?:\p{L}\.){1,3}\p{L}(?![\p{L}\p{N}])/gu, (initials) =>
    initials.replaceAll('.', ''),
  );
  return nameWords(closed.replace(/(?<=\p{L}{4})\d+\b/gu, '')).filter((word) => !/^\d+$/.test(word));
}
