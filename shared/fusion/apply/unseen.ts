import { concatenate } from '../../bytes/columns.ts';
import { hashText } from '../../bytes/hash.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { toStringTable } from '../../bytes/string-table.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { latLonOf } from '../../geo/vectors.ts';
import type { UserAttribute } from '../../ingest/attributes.ts';
import { areaAt } from '../../places/area-tree.ts';
import { tokenise } from '../../words/tokenise.ts';
import type { Tokens } from '../../words/tokens.ts';
import { UNCALIBRATED } from '../calibration.ts';
import type { Evidence, Reports, TextEvidence } from '../evidence/evidence.ts';
import { toEvidence, UNLABELLED } from '../evidence/evidence.ts';
import type { KeyedReports } from '../evidence/keyed-reports.ts';
import { ReportTable, withSites } from '../evidence/keyed-reports.ts';
import { MESSAGE, plantSeed } from '../evidence/messages.ts';
import { NameReader } from '../evidence/place-names.ts';
import { readTexts } from '../evidence/read-texts.ts';
import type { Remembered } from '../evidence/remembered.ts';
import { isKnownHome, reportsOfRemembered } from '../evidence/remembered.ts';
import { NameSettler } from '../evidence/settle-names.ts';
import { distinct, NO_MENTIONS, termReader, vocabularyOf } from '../evidence/terms.ts';
import type { Model, TextReading } from '../model.ts';
import { defaultParameters } from '../model.ts';
import { toAreaCounts } from '../prior/area-prior.ts';
import { AreaShapes } from '../prior/area-shapes.ts';
import type { Site } from '../prior/sites.ts';
import { siteOfKey, TYPICAL_REACH, toSites } from '../prior/sites.ts';
import { plainPrior } from '../prior/spatial-prior.ts';
import type { PublishedModel } from '../published.ts';
import { publish } from '../published.ts';
import type { Grounds, StoredPosterior } from '../reasons.ts';
import { groundsOfRow, posteriorOfRow } from '../reasons.ts';
import type { FusionSource } from './estimator.ts';
import { Estimator } from './estimator.ts';
import { ReasonWriter } from './explain.ts';
import { countsOf, layOutPrior, layOutText, parametersOf, regionSitesOf } from './lay-out.ts';

// One user who was not in a run, as a run of their own under its model: they are row 0, and their friends follow.

export interface UnseenUser {
  readonly text: string;
  readonly attributes: readonly UserAttribute[];
  readonly friends: readonly Remembered[];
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

function siteOfHome({ lat, lon, radiusKm = 0, source }: Remembered): Site {
  const spread = source === 'box' || source === 'profile' ? (TYPICAL_REACH * radiusKm) ** 2 : 0;
  return { lat, lon, area: areaAt(lat, lon), isArea: false, spread, radiusKm };
}

function asOnePost(text: string): Tokens {
  const tokens = tokenise(text);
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
  { text: reading }: Model,
  texts?: Tokens,
): Evidence {
  const rows = countingNumbers(1 + friends.length);
  const read = ({ terms: model, inverseTemperature }: TextReading): TextEvidence => {
    const terms = termReader(texts, NO_MENTIONS, undefined, vocabularyOf(model.keys))(0);
    return readTexts(inverseTemperature, rows.length, (row) => (row === 0 ? { terms, model, wrote: true } : undefined));
  };
  return toEvidence({
    offsets: Uint32Array.of(0, ...rows.map((row) => friends.length + row)),
    neighbours: concatenate([rows.subarray(1), new Int32Array(friends.length)]),
    common: new Uint8Array(2 * friends.length),
    hashes: rows.map((row) => hashText(text + row)),
    labelFolds: new Int8Array(rows.length).fill(UNLABELLED),
    earlierDegrees: Uint32Array.of(0, ...friends.map(({ degree }) => degree + 1)),
    ...reports,
    ...(reading && texts && read(reading)),
  });
}

function reportsOf({ attributes, text, friends }: UnseenUser, settler: NameSettler): KeyedReports {
  const [reader, table] = [new NameReader(), new ReportTable(1 + friends.length)];
  for (const report of settler.settle([], reader.read(attributes, text.split('\n'), true), reader.names))
    table.add(0, report);
  for (const [at, friend] of friends.entries())
    for (const report of reportsOfRemembered(friend)) table.add(1 + at, report);
  return table.finish();
}

export function unseenEstimator(published: PublishedModel): (user: UnseenUser) => UnseenEstimate | undefined {
  const [areas, regions, parameters] = [
    new AreaShapes(countsOf(published)),
    regionSitesOf(published),
    parametersOf(published),
  ];
  const settler = new NameSettler(areas.prior, parameters);
  const estimator = new Estimator(plainPrior(toSites([]), areas));
  return (given) => {
    const friends = given.friends.toSorted((a, b) => a.lat - b.lat || a.lon - b.lon);
    const [user, homes] = [{ ...given, friends }, friends.filter(isKnownHome)];
    const keyed = reportsOf(user, settler);
    const keys = distinct(keyed.reportKeys.slice().sort());
    const sites = [...homes.map(siteOfHome), ...Array.from(keys, siteOfKey), ...regions];
    const prior = layOutPrior(published, areas.prior, toSites(sites), areas);
    const model: Model = { prior, parameters, text: layOutText(published, prior) };
    const texts = user.text.trim() === '' ? undefined : asOnePost(user.text);
    const evidence = evidenceOf(user, withSites(keyed, keys, homes.length), model, texts);

    const [first, messages] = [0, 1].map(() => new Int32Array(evidence.hashes.length * MESSAGE));
    for (const [site, home] of homes.entries()) plantSeed(first, 1 + friends.indexOf(home), site);
    estimator.use(model).passMessages({ evidence, messages: first, fold: 0 }, 0, messages);
    if (!estimator.open({ evidence, messages, fold: 0 }, 0).answer()) return undefined;

    const { point, site, isOnSite, area } = estimator.decision;
    const writer = new ReasonWriter(1, texts && model.text && { texts, model: model.text.terms });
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

/** For a run that has no model: the default parameters, and no words. */
export function plainModel(): PublishedModel {
  const prior = plainPrior(toSites([]), new AreaShapes(toAreaCounts(new Map())));
  return publish({ prior, parameters: { ...defaultParameters(), calibrations: { inferred: UNCALIBRATED } } }, 0);
}
