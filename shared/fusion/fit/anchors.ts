import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import type { Reports } from '../evidence/evidence.ts';
import { groupOf, isRemembered, REPORT, REPORT_GROUPS, type ReportGroup } from '../evidence/report-kinds.ts';
import { SelfReports } from '../evidence/self-reports.ts';
import type { ReportModel } from '../evidence/settle-names.ts';
import { Posterior } from '../posterior.ts';
import { SCALES } from '../prior/scales.ts';
import { squaredKm } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import type { Counted } from './count-names.ts';

// Fusion learns from labelled users. A seed is one. So is an anchor: a user whose self-reports of one group name a town
// that is probably theirs. An anchor's label only teaches; their own answer comes from all their evidence, as anyone's.

export interface Anchor {
  readonly group: ReportGroup;
  readonly site: number;
  /** The probability that they live within a metropolis's reach of it. */
  readonly confidence: number;
}

/** Place names in posts are many and often wrong, so they must be surer. */
const LEAST_CONFIDENCE = { places: 0.35, profile: 0.35, words: 0.5 };
const [METROPOLIS_KM, METROPOLIS_SCALE] = [50, 3];
const [ANCHOR_SALT, WORDS_SALT] = [0x616e6368, 0x776f7264];

/** The heaviest town of a posterior, and the weight near it. */
function likeliestTown({ size, sites, weights, isArea, bandwidths, prior }: Posterior): Omit<Anchor, 'group'> {
  const nearWeights = Array.from(weights.subarray(0, size), (weight, at) => {
    if (prior.siteSpreads[sites[at]] > METROPOLIS_KM ** 2 / 2) return 0;
    return isArea[at]
      ? weight
      : weight *
          bandwidths.subarray(at * SCALES, at * SCALES + METROPOLIS_SCALE + 1).reduce((sum, share) => sum + share);
  });
  const site = sites[nearWeights.indexOf(Math.max(...nearWeights))];
  const isNear = (at: number): boolean => squaredKm(prior.sites, site, prior.sites, sites[at]) <= METROPOLIS_KM ** 2;
  const confidence = nearWeights.reduce((sum, weight, at) => sum + (isNear(at) ? weight : 0), 0);
  return { site, confidence };
}

/** Words make anchors only as far as they count for the prior. Where several groups would do, the hash chooses, so that each gets checked against the others. */
export function anchorFinder(
  prior: SpatialPrior,
  reports: Reports,
  { errorModel, names, mentionShare, topicShare }: ReportModel & Omit<Counted, 'counts'>,
): (row: number, hash: number) => Anchor | undefined {
  const [posterior, likelihood] = [new Posterior(prior), new SelfReports()];
  likelihood.errorModel = errorModel;
  return (row, hash) => {
    const [first, end] = [reports.firstReport[row], reports.firstReport[row + 1]];
    // An earlier run's model may have learnt from a user that it knew.
    if (reports.reportKinds.subarray(first, end).some(isRemembered)) return undefined;
    const draw = hashFraction(mixHashes(hash, WORDS_SALT));
    const isWanted = (start: number, group: ReportGroup): boolean => {
      const [kind, area] = [reports.reportKinds[start], prior.siteAreas[reports.reportSites[start]]];
      const isTopical = group === 'words' && names.topic !== undefined && prior.areas.holds(names.topic, area);
      return groupOf(kind) === group && draw < (kind === REPORT.mention ? mentionShare : isTopical ? topicShare : 1);
    };
    const anchors = REPORT_GROUPS.flatMap((group) => {
      if (group === 'locale' || group === 'ties') return [];
      posterior.clear();
      likelihood.multiplyAll(posterior, reports, first, end, (start) => isWanted(start, group));
      const town = posterior.size > 0 ? likeliestTown(posterior) : undefined;
      return town && town.confidence > LEAST_CONFIDENCE[group] ? [{ group, ...town }] : [];
    });
    return anchors[Math.floor(hashFraction(mixHashes(hash, ANCHOR_SALT)) * anchors.length)];
  };
}
