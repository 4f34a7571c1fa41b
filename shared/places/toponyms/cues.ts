import { BREAK, EMPTY_HASH, extendHash, MARK, PUNCTUATION, type Tokens } from './tokens.ts';
import { LEADING_FILLERS } from './words.ts';

/**
 * What a phrase says of the name beside it. Besides a toponym's cues: `away` is a place that is not the writer's,
 * `place` shows only that the name is a place's, and `title` that it is part of a longer name.
 */
export type Sense = 'home' | 'here' | 'origin' | 'away' | 'place' | 'title';

export const isOwn = (sense: Sense | undefined): sense is 'home' | 'here' | 'origin' =>
  sense === 'home' || sense === 'here' || sense === 'origin';

/**
 * English, Spanish, Portuguese, Korean and Japanese. An underscore stands for the name. The longest phrase wins, so
 * "flight from _" undoes "from _". Case, accents and apostrophes do not matter, nor do spaces between syllables.
 */
export const PHRASES: Readonly<Record<Sense, string>> = {
  home: `
    live in _, living in _, based in _, based out of _, reside in _, residing in _, resident of _, located in _,
    just moved to _, i moved to _, we moved to _, recently moved to _, settled in _, my home in _, our home in _,
    my house in _, my apartment in _, home is _, home in _, location _, live here in _,
    living here in _, _ based, _ resident, _ transplant, _ is home, _ is my home,
    vivo en _, vivimos en _, viviendo en _, resido en _, residente en _, residente de _, radicado en _, radicada en _,
    afincado en _, afincada en _, me mudé a _, mi casa en _, vivo aquí en _,
    moro em _, moro no _, moro na _, moramos em _, morando em _, morando no _, morando na _, vivo em _, vivo no _,
    vivo na _, resido em _, residente em _, morador de _, moradora de _, me mudei para _, me mudei pra _, moro aqui em _,
    _에 살아요, _에 살고, _에 삽니다, _에 사는, _에 산다, _에서 살아요, _에서 살고, _에 거주, _ 살아요, _ 삽니다, _ 사는, _ 살고,
    _ 거주, _ 주민, _ 시민, _ 도민, _ 토박이, _살이, _으로 이사, _로 이사,
    _在住, _に在住, _住み, _に住んで, _に住む, _暮らし, _で暮らして, _に引っ越した, _に引っ越しました, _民, _市民, _県民`,
  here: `
    here in _, here at _, im in _, i am in _, we are in _, im at _, back in _, greetings from _, hello from _,
    good morning from _, live from _, currently in _, now in _,
    aquí en _, acá en _, estoy en _, estamos en _, saludos desde _,
    aqui em _, aqui no _, aqui na _, estou em _, tô em _, estamos em _,
    여기 _, 여기는 _, 여긴 _, 지금 _, _에 있어요, _에 왔,
    こちら _, こちらは _, ここ _, 今 _, _なう, _にいます, _にいる, _に来て`,
  origin: `
    from _, born in _, raised in _, grew up in _, made in _, native of _, hometown _, hometown of _, by way of _,
    _ native, _ born, _ raised, _ bred, _ girl, _ boy,
    soy de _, somos de _, nací en _, nacido en _, nacida en _, crecí en _, originario de _, originaria de _, natural de _,
    sou de _, sou do _, sou da _, nasci em _, nasci no _, nasci na _, nascido em _, nascida em _, cresci em _,
    _ 출신, _ 태생, _에서 태어, _에서 자랐, _이 고향, _가 고향, 고향은 _, 고향이 _,
    _出身, _生まれ, _育ち, 出身は _, 地元は _, _で生まれ`,
  away: `
    to _, into _, through _, visit _, visiting _, leaving _, lived in _, was in _, be in _, been in _, vacation in _,
    weekend in _, flight from _, flying from _, back from _, home from _, away from _, far from _, miles from _,
    hours from _, way from _, drive from _, driving from _, coming from _, moved from _, moving from _, be back in _,
    hacia _, voy a _, viaje a _, rumbo a _, viví en _, vivía en _, pra _, para _, morei em _, morava em _,
    _으로, _까지, _ 여행, _에 살고 싶, _에서 살고 싶, _ 살고 싶, _에 살고 있지 않, _에 사는 친구, _ 사는 친구, _에 살았,
    _へ, _まで, _旅行, _に行, _に住んでいた, _に住んでた, _に住んでいました, _に住んでました, _に住んでいない, _に住んでない,
    _に住んでいません, _に住んでみたい, _に住みたい, _住みたい, _に住む友, _在住の友, _在住の方`,
  place: 'in _, at _, near _, around _, outside _, en _, desde _, em _, _에, _에서, _で, _に, _から, _駅, _市',
  title: `
    university of _, college of _, bank of _, church of _, miss _, mr _, mrs _, dr _,
    universidad de _, universidade de _, _대학, _大学, _語, _人, _電力`,
};

/** Within a few words before a cue, these make it a denial, a wish, or someone else's. */
const UNDOING = `
  not dont doesnt didnt never no wouldnt couldnt cant wont wish wishing if would could should will ill id might to wanna
  gonna imagine used stop you u ya yall youre your who that they he she his her their people anyone anybody someone those
  friend friends family parents mom dad sister brother cousin is playing performing going
  nunca ni si ojalá quiero quisiera gente não nem se queria quem 元 昔`;
const UNDOING_WORDS = 3;
/** In tokens. A question mark farther on than this belongs to something else. */
const LONGEST_QUESTION = 20;

/** Any other word straight after a name makes the name an attribute: "Boston terriers", "Dallas Cowboys". */
const FOLLOWING = `
  is isnt was are has had will can does and or but so for to in on at with from by of as if when where because the a an
  this that i im ill we you it its my me he she they not just now today tonight tomorrow yesterday again too here next
  last soon right all already lol area metro since until
  es y o pero que de del en con por para el la los las un una hoy e é mas do da em com no na os hoje`;

/** In Japanese and Korean these close a place's name, whatever runs on after them. */
const CLOSING = '都 道 府 県 郡 市 区 町 시 군 구 도';

/**
 * The cues are a table with open addressing, of pairs: the hash of some tokens, read outwards from the name, and what
 * they are. That is their `ROLE`s and, for each `SIDE` of a name, three bits: a position in `SENSES`, or `UNFINISHED`.
 */
const SLOT_BITS = 12;
const SENSES = [undefined, 'home', 'here', 'origin', 'away', 'place', 'title'] as const;
const UNFINISHED = 7;
const SIDE = { before: 0, after: 3 } as const;
const ROLE = { filler: 64, undoing: 128, following: 256, closing: 512 } as const;

function slotOf(table: Int32Array, hash: number): number {
  let slot = 2 * (Math.imul(hash, 0x85ebca6b) >>> (32 - SLOT_BITS));
  while (table[slot + 1] !== 0 && table[slot] !== hash) slot = (slot + 2) & (table.length - 1);
  return slot;
}

/** For the build. */
export function compileCues(tokens: Tokens): Int32Array {
  const table = new Int32Array(2 << SLOT_BITS);
  const hashesOf = (text: string): number[] => Array.from(tokens.read(text).hashes.subarray(0, tokens.count));
  const change = (hash: number, changed: (bits: number) => number): void => {
    const slot = slotOf(table, hash);
    table.set([hash, changed(table[slot + 1])], slot);
  };
  const words = { filler: [...LEADING_FILLERS].join(' '), undoing: UNDOING, following: FOLLOWING, closing: CLOSING };
  for (const [role, text] of Object.entries(words) as [keyof typeof ROLE, string][])
    for (const token of hashesOf(text)) change(extendHash(EMPTY_HASH, token), (bits) => bits | ROLE[role]);
  for (const [sense, phrases] of Object.entries(PHRASES) as [Sense, string][]) {
    for (const phrase of phrases.split(',')) {
      const side = phrase.endsWith('_') ? SIDE.before : SIDE.after;
      let hash = EMPTY_HASH;
      for (const token of side === SIDE.before ? hashesOf(phrase).reverse() : hashesOf(phrase)) {
        hash = extendHash(hash, token);
        change(hash, (bits) => ((bits >> side) & UNFINISHED ? bits : bits | (UNFINISHED << side)));
      }
      change(hash, (bits) => (bits & ~(UNFINISHED << side)) | (SENSES.indexOf(sense) << side));
    }
  }
  return table;
}

/** Reads the words around a name. */
export class Cues {
  private readonly table: Int32Array;

  constructor(table: Int32Array) {
    this.table = table;
  }

  private phraseOn(side: number, hash: number): number {
    return (this.table[slotOf(this.table, hash) + 1] >> side) & UNFINISHED;
  }

  private hasRole(token: number, roles: number): boolean {
    return (this.table[slotOf(this.table, extendHash(EMPTY_HASH, token)) + 1] & roles) > 0;
  }

  /** What the words before token `first` say. Words such as "sunny" or "northern" may stand between. */
  senseBefore(text: Tokens, first: number): Sense | undefined {
    const { hashes, marks } = text;
    let name = first;
    while (name > 0 && !(marks[name] & PUNCTUATION) && this.hasRole(hashes[name - 1], ROLE.filler)) name--;
    if (marks[name] & MARK.pin) return 'home';
    let sense: Sense | undefined;
    let start = name;
    for (let at = name - 1, hash = EMPTY_HASH; at >= 0 && !(marks[at + 1] & BREAK & ~MARK.hashtag); at--) {
      hash = extendHash(hash, hashes[at]);
      const found = this.phraseOn(SIDE.before, hash);
      if (found === 0) break;
      if (found === UNFINISHED || marks[at] & MARK.glued) continue;
      sense = SENSES[found];
      start = at;
    }
    return this.unlessUndone(sense, text, start);
  }

  /** What the words after the tokens from `first` up to `end` say. */
  senseAfter(text: Tokens, first: number, end: number): Sense | undefined {
    const { hashes, marks, count } = text;
    if (marks[end] & MARK.pin && end === count) return 'home';
    let sense: Sense | undefined;
    for (let at = end, hash = EMPTY_HASH; at < count && !(marks[at] & BREAK); at++) {
      hash = extendHash(hash, hashes[at]);
      const found = this.phraseOn(SIDE.after, hash);
      if (found === 0) break;
      if (found !== UNFINISHED && (SENSES[found] !== 'title' || marks[end] & MARK.glued)) sense = SENSES[found];
    }
    return this.unlessUndone(sense, text, first);
  }

  /** Whether a token is a word that can stand beside a name without belonging to it. */
  isLinking({ hashes }: Tokens, at: number): boolean {
    return this.hasRole(hashes[at], ROLE.following | ROLE.filler);
  }

  /** Whether the word at `at` runs on from the one before it, as in "Paris Hilton". */
  runsOn(text: Tokens, at: number): boolean {
    const mark = text.marks[at];
    if (mark & MARK.syllable) return (mark & MARK.glued) > 0 && !this.hasRole(text.hashes[at - 1], ROLE.closing);
    return !(mark & PUNCTUATION) && !this.isLinking(text, at);
  }

  /** A denial, a wish, a question or another person's home is not the writer's place. */
  private unlessUndone(sense: Sense | undefined, { hashes, marks }: Tokens, start: number): Sense | undefined {
    if (!isOwn(sense)) return sense;
    for (let at = start - 1; at >= start - UNDOING_WORDS && !(marks[at + 1] & BREAK); at--) {
      if (this.hasRole(hashes[at], ROLE.undoing)) return 'away';
    }
    let next = start + 1;
    while (!(marks[next] & MARK.start) && next < start + LONGEST_QUESTION) next++;
    return marks[next] & MARK.question ? 'away' : sense;
  }
}
