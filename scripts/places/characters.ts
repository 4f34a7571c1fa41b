import { nameWords } from '../../shared/places/name-key.ts';
import { KIND, KIND_BITS } from '../../shared/places/toponyms/tokens.ts';

const KINDS: readonly (readonly [RegExp, number])[] = [
  [/['’‘ʻʼ`]|[\u0300-\u036f]|[\ufe00-\ufe0f]/, KIND.silent],
  [/\p{Script=Han}|ヶ/u, KIND.han],
  [/\p{Script=Hiragana}/u, KIND.hiragana],
  [/\p{Script=Katakana}|ー/u, KIND.katakana],
  [/\p{Script=Hangul}/u, KIND.hangul],
  [/\p{Lu}/u, KIND.upper],
  [/[\p{L}\p{M}\p{N}]/u, KIND.lower],
  [/[.!?\n|•。！？]/, KIND.stop],
  [/\s/, KIND.space],
  [/[-–—/:_]/, KIND.dash],
  [/[,、，]/, KIND.comma],
];

/** The table that `Tokens` reads by. */
export const CHARACTERS: Int32Array = new Int32Array(2 ** 16).map((_, unit) => {
  const character = String.fromCharCode(unit);
  const kind = KINDS.find(([pattern]) => pattern.test(character))?.[1] ?? KIND.sign;
  return ((nameWords(character)[0]?.charCodeAt(0) ?? unit) << KIND_BITS) | kind;
});
