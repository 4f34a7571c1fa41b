import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';
import { latLonOf } from '../geo/vectors.ts';
import type { Tokens } from '../words/tokens.ts';
import { MIN_WORD_USERS } from '../words/word-table.ts';
import type { Estimator } from './estimator.ts';
import { termFinder, tokensOf, wordKeys } from './evidence/terms.ts';
import { SITE } from './prior/sites.ts';
import { regionOf } from './prior/spatial-prior.ts';
import { EVIDENCE_KINDS, type Reasons, RUNNERS_UP, TOP_WORDS } from './reasons.ts';
import type { TextModel } from './train/text-model.ts';

/** The texts of the rows to explain, and the model that read them. */
export interface Reading {
  readonly texts: Tokens;
  readonly model: TextModel;
}

/** A word counts as support when it adds this much to the answer's score. */
const LEAST_SUPPORT = 0.1;

const toPercent = (share: number): number => Math.round(100 * share);

/** Collects the reasons for each of some rows, just after the estimator has answered for it. */
export class ReasonWriter {
  private readonly table: Omit<Reasons, keyof StringTable>;
  private readonly reading: Reading | undefined;
  /** For each word of the texts' vocabulary, its term, or -1 if it is unknown or too rare to show. */
  private readonly terms: Int32Array;
  /** Each term's score under the prior, worked out on first use. */
  private readonly baselines: Float32Array;

  constructor(rows: number, reading: Reading | undefined) {
    this.reading = reading;
    this.table = {
      percents: new Uint8Array(rows * (1 + RUNNERS_UP)),
      runnerLat: new Float32Array(rows * RUNNERS_UP),
      runnerLon: new Float32Array(rows * RUNNERS_UP),
      weights: new Uint8Array(rows * EVIDENCE_KINDS.length),
      words: new Int32Array(reading ? rows * TOP_WORDS : 0).fill(-1),
      wordWeights: new Uint8Array(reading ? rows * TOP_WORDS : 0),
    };
    this.baselines = new Float32Array(reading?.model.keys.length ?? 0).fill(Number.NaN);
    this.terms = reading
      ? Int32Array.from(wordKeys(reading.texts), termFinder(reading.model.keys)).map((term) =>
          term >= 0 && reading.model.users[term] >= MIN_WORD_USERS ? term : -1,
        )
      : new Int32Array(0);
  }

  /** Returns how many of the user's words speak for the answer. */
  write(row: number, estimator: Estimator): number {
    const { lifts } = estimator;
    const total = lifts[0] + lifts[1] + lifts[2] + lifts[3];
    for (let kind = 0; kind < lifts.length && total > 0; kind++) {
      this.table.weights[row * lifts.length + kind] = toPercent(lifts[kind] / total);
    }
    this.writeAreas(row, estimator);
    return this.reading && lifts[1] > 0 ? this.writeWords(row, estimator, this.reading) : 0;
  }

  finish(): Reasons {
    const { words } = this.table;
    const used = [...new Set(words)].filter((word) => word >= 0);
    const positions = new Map(used.map((word, at) => [word, at]));
    const names = this.reading ? used.map(stringReader(this.reading.texts)) : [];
    return { ...this.table, words: words.map((word) => positions.get(word) ?? -1), ...toStringTable(names) };
  }

  private writeAreas(row: number, { modes, decision, posterior }: Estimator): void {
    const { percents, runnerLat, runnerLon } = this.table;
    const { sites } = posterior.prior;
    let own = 0;
    let runners = 0;
    let left = 100;
    for (let mode = 0; mode < modes.count; mode++) {
      if (modes.areOneArea(sites, modes.sites[mode], decision.site)) own += modes.probabilities[mode];
      else if (runners < RUNNERS_UP) {
        const at = modes.sites[mode] * SITE;
        const { lat, lon } = latLonOf(sites[at], sites[at + 1], sites[at + 2]);
        runnerLat[row * RUNNERS_UP + runners] = lat;
        runnerLon[row * RUNNERS_UP + runners] = lon;
        const percent = Math.min(left - 1, toPercent(modes.probabilities[mode]));
        percents[row * (1 + RUNNERS_UP) + ++runners] = percent;
        left -= percent;
      }
    }
    own += posterior.regionWeight(regionOf(posterior.prior, decision.site)) || 0;
    percents[row * (1 + RUNNERS_UP)] = Math.max(1, Math.min(left, toPercent(own)));
  }

  private writeWords(row: number, { posterior: { prior }, decision }: Estimator, { texts, model }: Reading): number {
    const regions = prior.regionShares.length;
    const region = regionOf(prior, decision.site);
    const said: { word: number; weight: number }[] = [];
    for (const word of new Set(tokensOf(texts, row))) {
      const term = this.terms[word];
      if (term < 0) continue;
      if (Number.isNaN(this.baselines[term])) {
        this.baselines[term] = prior.regionShares.reduce(
          (sum, prior, other) => sum + prior * model.scores[term * regions + other],
          0,
        );
      }
      const weight = model.units[term] * (model.scores[term * regions + region] - this.baselines[term]);
      if (weight >= LEAST_SUPPORT) said.push({ word, weight });
    }
    const total = said.reduce((sum, { weight }) => sum + weight, 0);
    said.sort((a, b) => b.weight - a.weight || a.word - b.word);
    said.slice(0, TOP_WORDS).forEach(({ word, weight }, rank) => {
      this.table.words[row * TOP_WORDS + rank] = word;
      this.table.wordWeights[row * TOP_WORDS + rank] = toPercent(weight / total);
    });
    return said.length;
  }
}
