import { stringReader } from '../../bytes/string-table.ts';
import { loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Counts, Run } from '../../run/step.ts';
import { type WordFit, wordFitter } from '../fit.ts';
import { observedRings } from '../profile.ts';
import { selectLocalWords, tabulateFits } from '../select.ts';
import { groupUsers } from '../user-groups.ts';
import { joinUses } from '../uses.ts';
import type { FittedWords, WordProfile, WordTable } from '../word-table.ts';
import { wordsCsv } from '../words-csv.ts';
import { loadUses, POST_TREE } from './gather.ts';
import { loadWordTable, WORD_PROFILES, WORD_TABLE } from './load.ts';

const FITTED = workingObject<FittedWords>('fold', 'words/fitted');

/** The table's first words, which are the local ones and then the nearest to being so, keep where they were used. */
const MAX_PROFILES = 3000;

export async function fitWords(run: Run, part: number): Promise<Counts> {
  const fit = wordFitter(await POST_TREE.recall(run));
  const words: string[] = [];
  const fits: WordFit[] = [];
  for (const [word, uses] of joinUses(await loadUses(run, part))) {
    words.push(word);
    fits.push(fit(uses));
  }
  await FITTED.save(run, tabulateFits(words, fits), part);
  return { words: words.length };
}

export async function chooseLocalWords(run: Run): Promise<Counts> {
  const { store, job, trial } = run;
  const { shards } = await loadCensus(run);
  const parts = await FITTED.loadAll(run, shards);
  const table = selectLocalWords(parts, job.options.localWords);
  await WORD_TABLE.save(run, table);
  if (trial.fold === undefined) await store.putResult('words.csv', wordsCsv(table, job.options.decimals));
  return { localWords: table.localCount };
}

export async function profileLocalWords(run: Run, part: number): Promise<Counts> {
  const table = (await loadWordTable(run)) as WordTable;
  const wordAt = stringReader(table);
  const ranks = new Map(
    Array.from({ length: Math.min(table.alpha.length, MAX_PROFILES) }, (_, at) => [wordAt(at), at]),
  );
  const tree = await POST_TREE.recall(run);
  const ranked: [number, WordProfile][] = [];
  for (const [word, uses] of joinUses(await loadUses(run, part), (word) => ranks.has(word))) {
    const rank = ranks.get(word) as number;
    const groups = groupUsers(uses, run.job.options.decimals);
    ranked.push([rank, { groups, rings: rank < table.localCount ? observedRings(uses, tree, table.alpha[rank]) : [] }]);
  }
  await WORD_PROFILES.save(run, { ranked }, part);
  return {};
}
