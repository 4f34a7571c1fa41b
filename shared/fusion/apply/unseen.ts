import { hashText } from '../../bytes/hash.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { toStringTable } from '../../bytes/string-table.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { latLonOf } from '../../geo/vectors.ts';
import type { UserAttribute } from '../../ingest/attributes.ts';
import { areaAt } from '../../places/area-tree.ts';
import type { Tokens } from '../../words/tokens.ts';
import { UNCALIBRATED } from '../calibration.ts';
import type { Evidence, Reports } from '../evidence/evidence.ts';
import { NO_EVIDENCE } from '../evidence/evidence.ts';
import type { KeyedReports } from '../evidence/keyed-reports.ts';
import { ReportTable, withSites } from '../evidence/keyed-reports.ts';
import { MESSAGE, MODES, packLabelShare, packMode, packTraits, plantSeed } from '../evidence/messages.ts';
import { NO_NAMES } from '../evidence/name-odds.ts';
import { NameReader } from '../evidence/place-names.ts';
import type { Text } from '../evidence/read-texts.ts';
import { readTexts } from '../evidence/read-texts.ts';
import { NO_SELECTION } from '../evidence/selection.ts';
import { NameSettler } from '../evidence/settle-names.ts';
import { distinct, NO_MENTIONS, termReader } from '../evidence/terms.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import type { AreaCounts } from '../prior/area-prior.ts';
import { AreaShapes } from '../prior/area-shapes.ts';
import type { Site } from '../prior/sites.ts';
import { SITE, siteOfKey, TYPICAL_REACH, toSites } from '../prior/sites.ts';
import { plainPrior } from '../prior/spatial-prior.ts';
import type { PublishedModel } from '../published.ts';
import { openCounts } from '../published.ts';
import type { Grounds, StoredPosterior } from '../reasons.ts';
import { groundsOfRow, posteriorOfRow } from '../reasons.ts';
import type { FusionSource } from './estimator.ts';
import { defaultParameters, Estimator } from './estimator.ts';
import { ReasonWriter } from './explain.ts';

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
  readonly attributes: readonly UserAttribute[];
  readonly friends: readonly Friend[];
}

/** Coordinates are not yet rounded. */
export interface UnseenEstimate extends LatLon {
  /** Undefined where the run had too few seeds to know. */
  readonly radiusKm?: number;
  readonly source: FusionSource;
  readonly support: number;
  /** The smallest area that holds the point, and the percents of those around it that are named. */
  readonly area: number;
  readonly percents: number;
  readonly posterior: StoredPosterior;
  readonly grounds: Grounds;
}

const KNOWN_HOMES = ['given', 'gps', 'box', 'profile'];
const LOOSE_HOMES = ['box', 'profile'];
/** A published row does not say how many friends its user has, or how many of those are seeds. */
const [TYPICAL_DEGREE, TYPICAL_LABEL_SHARE] = [10, 0.1];
/** A guess with this radius is taken to be in the right area about half the time. */
const EVEN_ODDS_KM = 150;
const NO_COUNTS: AreaCounts = { nodes: new Int32Array(0), counts: new Float32Array(0) };

function siteOfFriend({ lat, lon, radiusKm = 0, source }: Friend): Site {
  const spread = LOOSE_HOMES.includes(source) ? (TYPICAL_REACH * radiusKm) ** 2 : 0;
  return {
    lat,
    lon,
    area: areaAt(lat, lon),
    isArea: false,
    spread,
    radiusKm: KNOWN_HOMES.includes(source) ? radiusKm : 0,
  };
}

function messagesOf(friends: readonly Friend[]): Int32Array {
  const messages = new Int32Array(friends.length * MESSAGE);
  friends.forEach((friend, at) => {
    messages[at * MESSAGE] = packMode(at, 0.95 / (1 + (friend.radiusKm ?? EVEN_ODDS_KM) / EVEN_ODDS_KM));
    messages[at * MESSAGE + MODES] = packTraits(TYPICAL_DEGREE, 1, 1) | packLabelShare(false, TYPICAL_LABEL_SHARE);
    if (KNOWN_HOMES.includes(friend.source)) plantSeed(messages, at, at);
  });
  return messages;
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

function evidenceOf(
  { text, friends }: UnseenUser,
  reports: Reports,
  reading?: { model: PublishedModel; texts: Tokens },
): Evidence {
  const textOf = (model: PublishedModel, texts: Tokens): Text => ({
    terms: termReader(texts, NO_MENTIONS, undefined, scorerOf(model))(0),
    model: { ...model, termSites: new Int32Array(0), termTraits: new Float32Array(0) },
    wrote: true,
  });
  return {
    ...NO_EVIDENCE,
    offsets: Uint32Array.of(0, friends.length),
    neighbours: countingNumbers(friends.length),
    common: new Uint8Array(friends.length),
    hashes: Int32Array.of(hashText(text + friends.length)),
    ...reports,
    ...(reading && readTexts(reading.model.inverseTemperature, 1, () => textOf(reading.model, reading.texts))),
  };
}

function reportsOf({ attributes, text }: UnseenUser, settler: NameSettler): KeyedReports {
  const [reader, table] = [new NameReader(), new ReportTable(1)];
  for (const report of settler.settle([], reader.read(attributes, text.split('\n'), true), reader.names))
    table.add(0, report);
  return table.finish();
}

/** Places users who were not in the run, with the run's own estimator. Without a model, it has the default parameters and knows no words. */
export function unseenEstimator(model: PublishedModel | undefined): (user: UnseenUser) => UnseenEstimate | undefined {
  const areas = new AreaShapes(model ? openCounts(model) : NO_COUNTS);
  const regions = Array.from(model?.lat ?? [], (lat, at): Site => {
    const { lon, regionRadiiKm } = model as PublishedModel;
    return { lat, lon: lon[at], area: areaAt(lat, lon[at]), isArea: false, spread: 0, radiusKm: regionRadiiKm[at] };
  });
  // Nothing is known of how many seeds are around such a user, so nothing follows from it.
  const parameters = model
    ? { ...model, selection: NO_SELECTION }
    : { ...defaultParameters(), calibrations: { inferred: UNCALIBRATED } };
  const settler = new NameSettler(areas.prior, {
    errorModel: parameters.errorModel,
    names: model?.names ?? NO_NAMES,
    destinations: [],
  });
  const estimator = new Estimator(plainPrior(toSites([]), areas));
  return (user) => {
    const friends = user.friends
      .filter(({ source }) => source !== 'prior')
      .sort((a, b) => a.lat - b.lat || a.lon - b.lon);
    const keyed = reportsOf(user, settler);
    const keys = distinct(keyed.reportKeys.slice().sort());
    const sites = [...friends.map(siteOfFriend), ...regions, ...Array.from(keys, siteOfKey)];
    const reports = withSites(keyed, keys, friends.length + regions.length);
    const table = toSites(sites);
    const known = model && {
      centres: table.sites.subarray(friends.length * SITE, (friends.length + regions.length) * SITE),
      regionSites: Int32Array.from(regions, (_, at) => friends.length + at),
      ...{ regionBandwidths: model.regionBandwidths, regionShares: model.regionShares },
      ...{ extentKm: model.extentKm, unlabelledShare: model.unlabelledShare },
    };
    const reading =
      model && regions.length > 0 && user.text.trim() !== '' ? { model, texts: asOnePost(user.tokens) } : undefined;
    estimator.use(plainPrior(table, areas, known), parameters);
    const evidence = evidenceOf({ ...user, friends }, reports, reading);
    if (!estimator.open({ evidence, messages: messagesOf(friends), fold: 0 }, 0).answer()) return undefined;
    const { point, site, isOnSite, area } = estimator.decision;
    const writer = new ReasonWriter(1, reading);
    writer.writePosterior(0, estimator, area);
    const support = friends.length + writer.writeEvidence(0, estimator);
    const reasons = writer.finish();
    const { lat, lon } = isOnSite ? sites[site] : latLonOf(point[0], point[1], point[2]);
    return {
      ...{ lat, lon, area, support, source: estimator.source, percents: estimator.areas.namedPercents(area) },
      radiusKm: estimator.radiusKm() || undefined,
      posterior: posteriorOfRow(reasons, 0),
      grounds: groundsOfRow(reasons, 0),
    };
  };
}
