import { BestFew } from '../../bytes/best-few.ts';
import type { Tokens } from '../../words/tokens.ts';
import { MIN_WORD_USERS } from '../../words/word-table.ts';
import type { TermModel } from '../evidence/read-texts.ts';
import {
  MOST_TOKENS,
  NO_MENTIONS,
  type TermReader,
  termReader,
  termsOfWords,
  type Vocabulary,
  vocabularyOf,
} from '../evidence/terms.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import { FEWEST_USERS } from '../fit/corpus.ts';
import { KERNELS, nearestScale } from '../prior/scales.ts';
import { kernelsBetween } from '../prior/sites.ts';
import { regionOf, type SpatialPrior } from '../prior/spatial-prior.ts';
import { TOP_WORDS } from '../reasons.ts';

/** A word counts as support when it adds this much to the answer's score, or is a landmark about this near. */
const LEAST_LIFT = 0.1;
const LANDMARK_SCALE = nearestScale(35);

/**
 * Shares out what one model made of a text among its terms. The model of regions and the landmarks each have a part:
 *
 *   share = ofRegions · lift / Σ lift  +  ofLandmarks · nearness / Σ nearness
 *
 * where the sums are over the terms that speak for the answer: known words, and the pieces of other words. Only whole
 * words of enough users are shown, so their shares need not add up to 1.
 */
export class TellingWords {
  /** After `read`: the words of the texts with the largest shares. */
  readonly best = new BestFew(TOP_WORDS);
  private readonly model: TermModel;
  private readonly termsOf: TermReader;
  /** Each term's word, or -1 if it may not be shown. */
  private readonly words: Int32Array;
  /** A row's words that speak for the answer, and how much. */
  private readonly found = new Int32Array(MOST_TOKENS + 1);
  private readonly lifts = new Float64Array(MOST_TOKENS + 1);
  private readonly nearnesses = new Float64Array(MOST_TOKENS + 1);

  constructor(
    texts: Tokens,
    model: TermModel,
    readerWith = (vocabulary: Vocabulary): TermReader => termReader(texts, NO_MENTIONS, undefined, vocabulary),
  ) {
    this.model = model;
    const vocabulary = vocabularyOf(model.keys);
    const find = (key: number): number => {
      const term = vocabulary.find(key);
      return term >= 0 && model.users[term] >= FEWEST_USERS ? term : -1;
    };
    this.termsOf = readerWith({ find, hasPieces: vocabulary.hasPieces, keepsWordsWhole: true });
    this.words = new Int32Array(model.keys.length).fill(-1);
    termsOfWords(texts, vocabulary).forEach((term, word) => {
      if (term >= 0 && model.users[term] >= MIN_WORD_USERS) this.words[term] = word;
    });
  }

  /** Returns how many of the row's words speak for a site. */
  read(row: number, prior: SpatialPrior, site: number, ofRegions: number, ofLandmarks: number): number {
    const { best, words, model, lifts, nearnesses, found } = this;
    const [terms, scorer, region] = [this.termsOf(row), scorerOf(model), regionOf(prior, site)];
    let allLifts = Number.MIN_VALUE;
    let allNearnesses = Number.MIN_VALUE;
    let count = 0;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at];
      const landmark = ofLandmarks > 0 && term < model.termSites.length ? model.termSites[term] : -1;
      allLifts += lifts[count] = ofRegions > 0 ? Math.max(0, scorer.liftOf(term, region)) : 0;
      allNearnesses += nearnesses[count] =
        landmark < 0 ? 0 : KERNELS[kernelsBetween(prior.sites, landmark, site) + LANDMARK_SCALE];
      if (Math.max(lifts[count], nearnesses[count]) >= LEAST_LIFT && words[term] >= 0) found[count++] = words[term];
    }
    best.size = 0;
    for (let at = 0; at < count; at++)
      best.add(found[at], (ofRegions * lifts[at]) / allLifts + (ofLandmarks * nearnesses[at]) / allNearnesses);
    return count;
  }
}
