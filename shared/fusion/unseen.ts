import { hashText } from '../bytes/hash.ts';
import { countingNumbers } from '../bytes/order.ts';
import { toStringTable } from '../bytes/string-table.ts';
import { radiusKm } from '../calibrate/radius.ts';
import { latLonOf } from '../geo/vectors.ts';
import type { Tokens } from '../words/tokens.ts';
import { CALIBRATION_FEATURES, defaultParameters, Estimator } from './estimator.ts';
import { type Evidence, NO_CLAIMS, NO_CLUES } from './evidence/evidence.ts';
import { BELIEF, MODES, packMode, packTraits, plantSeed } from './evidence/messages.ts';
import { NO_MENTIONS, termReader } from './evidence/terms.ts';
import { readClues } from './evidence/text.ts';
import { ReasonWriter } from './explain.ts';
import { nearestRegion } from './prior/regions.ts';
import { evenDensity } from './prior/seed-density.ts';
import { CELL_OF, SITE, toSites } from './prior/sites.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';
import type { PublishedModel } from './published.ts';
import { type Explanation, explainRow } from './reasons.ts';

export { MODEL_FILE, openModel, type PublishedModel } from './published.ts';

/** A friend's row as the run published it. */
export interface Friend {
  readonly lat: number;
  readonly lon: number;
  readonly radiusKm?: number;
  readonly source: string;
}

export interface UnseenUser {
  /** The text, and its words as `tokenise` gives them. */
  readonly text: string;
  readonly tokens: readonly string[];
  readonly friends: readonly Friend[];
}

/** Coordinates are not yet rounded. */
export interface UnseenEstimate {
  readonly lat: number;
  readonly lon: number;
  /** Undefined where the run had too few seeds to know. */
  readonly radiusKm?: number;
  readonly source: 'ties' | 'words' | 'prior';
  readonly support: number;
  readonly explanation: Explanation;
}

const KNOWN_HOMES = ['given', 'gps', 'box', 'profile'];
/** A published row does not say how many friends its user has, or how far apart a run's users live. */
const [TYPICAL_DEGREE, TYPICAL_EXTENT_KM] = [10, 2000];
/** A guess with this radius is taken to be in the right area about half the time. */
const EVEN_ODDS_KM = 150;

/** A map that holds only the friends, and then the model's regions. */
function priorOf(model: PublishedModel | undefined, friends: readonly Friend[]): SpatialPrior {
  const [lat, lon] = [model?.lat ?? [], model?.lon ?? []];
  const sites = toSites(
    [...friends.map((friend) => friend.lat), ...lat],
    [...friends.map((friend) => friend.lon), ...lon],
  );
  const centres = sites.subarray(friends.length * SITE);
  const all = countingNumbers(sites.length / SITE);
  for (const site of all) sites[site * SITE + CELL_OF] = site;
  return {
    sites,
    cellRegions: Uint8Array.from(all, (site) => nearestRegion(centres, sites, site)),
    centres,
    regionSites: all.subarray(friends.length),
    regionSizes: new Int32Array(lat.length),
    regionSpreads: model?.regionSpreads ?? new Float32Array(0),
    extentKm: model?.extentKm ?? TYPICAL_EXTENT_KM,
    regionShares: model?.regionShares ?? new Float64Array(0),
    ...evenDensity(all.length),
  };
}

function beliefsOf(friends: readonly Friend[]): Int32Array {
  const beliefs = new Int32Array(friends.length * BELIEF);
  friends.forEach((friend, at) => {
    beliefs[at * BELIEF] = packMode(at, 0.95 / (1 + (friend.radiusKm ?? EVEN_ODDS_KM) / EVEN_ODDS_KM));
    beliefs[at * BELIEF + MODES] = packTraits(TYPICAL_DEGREE, 1, 1);
    if (KNOWN_HOMES.includes(friend.source)) plantSeed(beliefs, at, at);
  });
  return beliefs;
}

function asOnePost(tokens: readonly string[]): Tokens {
  const words = [...new Set(tokens)].sort();
  const numbers = new Map(words.map((word, number) => [word, number]));
  return {
    ...toStringTable(words),
    hashes: Int32Array.from(words, hashText),
    tokens: Int32Array.from(tokens, (token) => numbers.get(token) as number),
    firstToken: Uint32Array.of(0, tokens.length),
    firstPost: Uint32Array.of(0, 1),
  };
}

/** Undefined when there is no evidence. Without a model, only friends count, with default parameters. */
export function locateUnseen(model: PublishedModel | undefined, user: UnseenUser): UnseenEstimate | undefined {
  const friends = user.friends
    .filter(({ source }) => source !== 'prior')
    .sort((a, b) => a.lat - b.lat || a.lon - b.lon);
  const prior = priorOf(model, friends);
  const reading =
    model && model.regionShares.length > 0 && user.text.trim() !== ''
      ? { model, texts: asOnePost(user.tokens) }
      : undefined;
  const noLandmarks = { termSites: new Int32Array(0), termTraits: new Float32Array(0) };
  const evidence: Evidence = {
    offsets: Uint32Array.of(0, friends.length),
    neighbours: countingNumbers(friends.length),
    kinds: new Uint8Array(0),
    counts: new Uint8Array(0),
    common: new Uint8Array(friends.length),
    hashes: Int32Array.of(hashText(user.text + friends.length)),
    ...NO_CLAIMS,
    ...(reading
      ? readClues({ ...reading.model, ...noLandmarks }, prior.regionShares, reading.model.sharpness, 1, (row) => ({
          terms: termReader(reading.texts, NO_MENTIONS)(row),
          wrote: true,
        }))
      : NO_CLUES),
  };
  const estimator = new Estimator(prior, model ?? defaultParameters());
  if (!estimator.answer(evidence, 0, beliefsOf(friends))) return undefined;
  const reasons = new ReasonWriter(1, reading);
  const support = friends.length + reasons.write(0, estimator);
  const features = new Float32Array(CALIBRATION_FEATURES);
  estimator.describe(features, 0);
  const [x, y, z] = estimator.decision.point;
  const { lat, lon } = (estimator.decision.isOnSite && friends[estimator.decision.site]) || latLonOf(x, y, z);
  return {
    lat,
    lon,
    radiusKm:
      model && !estimator.isBeyondProbes()
        ? model.radius && radiusKm(model.radius, features, 0)
        : Math.exp(estimator.logRadius()),
    source: estimator.source() as UnseenEstimate['source'],
    support,
    explanation: explainRow(reasons.finish(), 0) as Explanation,
  };
}
