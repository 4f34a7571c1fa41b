import { BestFew } from '../../bytes/best-few.ts';
import { IntList } from '../../bytes/growing.ts';
import { accumulate } from '../../bytes/order.ts';
import { type StringTable, stringReader, toStringTable } from '../../bytes/string-table.ts';
import type { Tokens } from '../../words/tokens.ts';
import { MIN_WORD_USERS } from '../../words/word-table.ts';
import { DistinctTerms } from '../evidence/distinct-terms.ts';
import { MOST_TOKENS, termsOfWords, tokensOf } from '../evidence/terms.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import type { TextModel } from '../fit/text-model.ts';
import { regionOf } from '../prior/spatial-prior.ts';
import { CREDIT, EVIDENCE_KINDS, type Reasons, TOP_WORDS } from '../reasons.ts';
import type { Estimator } from './estimator.ts';

/** The texts of the rows to explain, and the model that read them. */
export interface Reading {
  readonly texts: Tokens;
  readonly model: TextModel;
}

/** A word counts as support when it adds this much to the answer's score. */
const LEAST_SUPPORT = 0.1;
/** In a word's own units, no region's score is farther from another's. */
const MOST_LIFT = 254;

const toPercent = (share: number): number => Math.round(100 * share);

/** The terms of the words that may be shown, which are neither too rare nor too weak to count; and each term's word. */
function showableTerms({ texts, model }: Reading): { distinct: DistinctTerms; words: Int32Array } {
  const [terms, words] = [termsOfWords(texts, scorerOf(model)), new Int32Array(model.keys.length)];
  for (let word = 0; word < terms.length; word++) {
    const term = terms[word];
    if (term >= 0 && model.users[term] >= MIN_WORD_USERS && MOST_LIFT * model.units[term] >= LEAST_SUPPORT)
      words[term] = word;
    else terms[word] = -1;
  }
  return { distinct: new DistinctTerms(terms, words.length, MOST_TOKENS), words };
}

/** Collects the reasons for each of some rows, just after the estimator has answered for it. */
export class ReasonWriter {
  private readonly table: Omit<Reasons, keyof StringTable | 'areas' | 'percents'>;
  private readonly areas = new IntList();
  private readonly percents = new IntList();
  /** Rows come in any order: where each one's areas start in those lists. */
  private readonly starts: Int32Array;
  private readonly reading: (Reading & ReturnType<typeof showableTerms>) | undefined;
  /** How much each of one row's terms speaks for the answer. */
  private readonly lifts = new Float64Array(MOST_TOKENS);
  private readonly said = new BestFew(TOP_WORDS);

  constructor(rows: number, reading: Reading | undefined) {
    this.reading = reading && { ...reading, ...showableTerms(reading) };
    this.starts = new Int32Array(rows);
    this.table = {
      firstArea: new Uint32Array(rows + 1),
      unseeded: new Uint8Array(rows),
      own: new Int8Array(rows),
      hasPosterior: new Uint8Array(rows),
      weights: new Uint8Array(rows * EVIDENCE_KINDS.length),
      words: new Int32Array(reading ? rows * TOP_WORDS : 0).fill(-1),
      wordWeights: new Uint8Array(reading ? rows * TOP_WORDS : 0),
    };
  }

  /** `area` holds the user's point. */
  writePosterior(row: number, { areas, posterior }: Estimator, area: number): void {
    const { table } = this;
    const first = this.areas.length;
    this.starts[row] = first;
    table.own[row] = -1;
    for (let at = 0; at < areas.size; at++) {
      if (areas.percents[at] === 0) continue;
      if (areas.holds(at, area)) table.own[row] = this.areas.length - first;
      this.areas.push(areas.nodes[at]);
      this.percents.push(areas.percents[at]);
    }
    table.firstArea[row + 1] = this.areas.length - first;
    table.unseeded[row] = toPercent(posterior.unseeded);
    table.hasPosterior[row] = 1;
  }

  /** Returns how many of the user's words speak for the answer. */
  writeEvidence(row: number, estimator: Estimator): number {
    const { credits, decision } = estimator;
    let total = 0;
    for (let kind = 0; kind < credits.length; kind++) total += credits[kind];
    for (let kind = 0; kind < EVIDENCE_KINDS.length && total > 0; kind++) {
      this.table.weights[row * EVIDENCE_KINDS.length + kind] = toPercent(credits[kind] / total);
    }
    return this.reading && credits[CREDIT.words] > 0 && decision.site >= 0
      ? this.writeWords(row, estimator, this.reading)
      : 0;
  }

  finish(): Reasons {
    const { words } = this.table;
    const used = [...new Set(words)].filter((word) => word >= 0);
    const positions = new Map(used.map((word, at) => [word, at]));
    const names = this.reading ? used.map(stringReader(this.reading.texts)) : [];
    accumulate(this.table.firstArea);
    return {
      ...this.table,
      areas: this.inRowOrder(this.areas.view()),
      percents: new Uint8Array(this.inRowOrder(this.percents.view())),
      words: words.map((word) => positions.get(word) ?? -1),
      ...toStringTable(names),
    };
  }

  private inRowOrder(values: Int32Array): Int32Array {
    const {
      starts,
      table: { firstArea },
    } = this;
    const ordered = new Int32Array(values.length);
    for (let row = 0; row < starts.length; row++)
      for (let at = firstArea[row], from = starts[row]; at < firstArea[row + 1]; ) ordered[at++] = values[from++];
    return ordered;
  }

  private writeWords(
    row: number,
    { posterior: { prior }, decision }: Estimator,
    { texts, model, distinct, words }: NonNullable<ReasonWriter['reading']>,
  ): number {
    const { said, lifts } = this;
    const { terms } = distinct;
    const scorer = scorerOf(model);
    const region = regionOf(prior, decision.site);
    const size = distinct.read(tokensOf(texts, row));
    for (let at = 0; at < size; at++) lifts[at] = scorer.liftOf(terms[at], region);
    let count = 0;
    let total = 0;
    said.size = 0;
    for (let at = 0; at < size; at++) {
      if (lifts[at] < LEAST_SUPPORT) continue;
      said.add(words[terms[at]], lifts[at]);
      total += lifts[at];
      count++;
    }
    for (let rank = 0; rank < said.size; rank++) {
      this.table.words[row * TOP_WORDS + rank] = said.items[rank];
      this.table.wordWeights[row * TOP_WORDS + rank] = toPercent(said.worths[rank] / total);
    }
    return count;
  }
}
