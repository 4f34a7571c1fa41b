import { pick } from '../../bytes/columns.ts';
import { exchange } from '../../run/exchange.ts';
import { ALIASES, loadCensus } from '../../run/load.ts';
import type { Located } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { loadOwnAnswers } from './answers.ts';

/** Persons' answers, on their way to the rows of their other accounts. */
interface AliasAnswers extends Located {
  readonly rows: Int32Array;
}

const COLUMNS = [
  'lat',
  'lon',
  'points',
  'sources',
  'radiusKm',
  'support',
  'rounds',
  'places',
  'zones',
  'areas',
  'percents',
] as const;

const ALIAS_ANSWERS = exchange<AliasAnswers>('trial', 'alias-answers');

/** Sends the answers of a shard's persons to the shards of the accounts that `--identities` joins to them. */
export const answerAliases: StepWork = async (run, shard) => {
  const [{ shards, firstUser }, answers] = await Promise.all([loadCensus(run), loadOwnAnswers(run, shard)]);
  const aliases = await run.remember('all-aliases', '', () => ALIASES.loadAll(run, shards));
  const isHere = (person: number): boolean => person >= firstUser[shard] && person < firstUser[shard + 1];
  const buckets = aliases.map(({ rows, persons }) => {
    const personRows = persons.filter(isHere).map((person) => person - firstUser[shard]);
    const columns = COLUMNS.map((name) => [name, pick(answers[name], personRows)]);
    return { rows: rows.filter((_, alias) => isHere(persons[alias])), ...Object.fromEntries(columns) };
  });
  await ALIAS_ANSWERS.write(run, shard, buckets);
  return {};
};

/** The trial's final word on each of a shard's users. */
export async function loadLocated(run: Run, shard: number): Promise<Located> {
  const [census, located] = await Promise.all([loadCensus(run), loadOwnAnswers(run, shard)]);
  if (census.aliases === 0) return located;
  for (const answers of await ALIAS_ANSWERS.read(run, census.shards, shard)) {
    for (const name of COLUMNS) {
      for (let alias = 0; alias < answers.rows.length; alias++)
        located[name][answers.rows[alias]] = answers[name][alias];
    }
  }
  return located;
}
