import { stringReader } from '../../bytes/string-table.ts';
import { loadCensus } from '../../run/load.ts';
import type { Method } from '../../run/methods.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Counts, Run } from '../../run/step.ts';
import { DEGREES, GLOBE, wordMass } from '../centres.ts';
import { cityShares } from '../cheng.ts';
import { wordFitter } from '../fit.ts';
import { buildLexicon, type ClueReader, clueReader, type Lexicon, openLexicon } from '../lexicon.ts';
import { isLocal } from '../select.ts';
import { cappedSites } from '../user-cap.ts';
import { countUsers, joinUses, type Uses } from '../uses.ts';
import { MIN_WORD_USERS, type WordTable } from '../word-table.ts';
import { loadUses, POST_TREE } from './gather.ts';
import { loadWordTable, TOKENS } from './load.ts';

const LEXICONS = workingObject<Lexicon>('trial', 'lexicon');

/** With this many users, leaving out one held-out group cannot double a word's α. */
const SETTLED_USERS = 200;

interface WordChoice {
  /** False for a word that counts neither with all seeds nor without some group. */
  isCandidate(word: string): boolean;
  counts(word: string, uses: Uses, group: number): boolean;
}

const EVERY_WORD: WordChoice = { isCandidate: () => true, counts: () => true };

/** A held-out seed must not have helped to make a word local, so each word is fitted again without each group that used it. */
async function localWords(run: Run): Promise<WordChoice> {
  const fit = wordFitter(await POST_TREE.recall(run));
  const { rule, local, settled } = await run.remember('local-words', scopedKey(run, 'trial'), async () => {
    const table = (await loadWordTable(run)) as WordTable;
    const wordAt = stringReader(table);
    const [local, settled] = [new Set<string>(), new Set<string>()];
    table.alpha.forEach((alpha, at) => {
      if (at < table.localCount) local.add(wordAt(at));
      else if (table.users[at] >= SETTLED_USERS && alpha < table.leastAlpha / 2) settled.add(wordAt(at));
    });
    return { rule: { leastAlpha: table.leastAlpha, leastGain: table.leastGain }, local, settled };
  });
  return {
    isCandidate: (word) => !settled.has(word),
    counts(word, uses, group) {
      if (group < 0) return local.has(word);
      const { alpha, gain } = fit(uses);
      return isLocal(alpha, gain, rule);
    },
  };
}

async function clueFromSites(method: Method): Promise<(uses: Uses) => number[]> {
  if (method !== 'cheng') return (uses) => wordMass(cappedSites(uses), method === 'unprojected' ? DEGREES : GLOBE);
  const { placeIdAt } = await import('../../places/locality.ts');
  return ({ sites }) => cityShares(sites, placeIdAt);
}

/** Learns what each word in one part of the vocabulary tells the trial's method. */
export async function learnClues(run: Run, part: number): Promise<Counts> {
  const { isCandidate, counts } = run.trial.method === 'all-words' ? EVERY_WORD : await localWords(run);
  const clueOf = await clueFromSites(run.trial.method);
  const lexicon = buildLexicon(joinUses(await loadUses(run, part), isCandidate), (word, uses, group) =>
    countUsers(uses.marks) >= MIN_WORD_USERS && counts(word, uses, group) ? clueOf(uses) : [],
  );
  await LEXICONS.save(run, lexicon, part);
  return {};
}

export async function loadClueReader(run: Run, shard: number): Promise<ClueReader> {
  const lexicon = await run.remember('open-lexicon', scopedKey(run, 'trial'), async () => {
    const { shards } = await loadCensus(run);
    return openLexicon(await LEXICONS.loadAll(run, shards));
  });
  return clueReader(lexicon, await TOKENS.load(run, shard));
}
