import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import type { Reports } from '../evidence/evidence.ts';
import { groupOf, isRemembered, REPORT, type ReportGroup } from '../evidence/report-kinds.ts';
import { factorEnd, SelfReports } from '../evidence/self-reports.ts';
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
const ANCHOR_GROUPS = ['places', 'profile', 'words'] as const;
const [METROPOLIS_KM, METROPOLIS_SCALE] = [50, 3];
const [ANCHOR_SALT, WORDS_SALT] = [0x616e6368, 0x776f7264];

/** Leaves each component of a posterior only the weight that lies in its own metropolis, and gives the heaviest's site. */
function likeliestTown({ size, sites, weights, isArea, bandwidths, prior }: Posterior): number {
  let best = 0;
  for (let at = 0; at < size; at++) {
    let near = isArea[at];
    for (let scale = 0; scale <= METROPOLIS_SCALE && !isArea[at]; scale++) near += bandwidths[at * SCALES + scale];
    weights[at] *= prior.siteSpreads[sites[at]] > METROPOLIS_KM ** 2 / 2 ? 0 : near;
    if (weights[at] > weights[best]) best = at;
  }
  return sites[best];
}

function weightNear({ size, sites, weights, prior }: Posterior, site: number): number {
  let weight = 0;
  for (let at = 0; at < size; at++)
    if (squaredKm(prior.sites, site, prior.sites, sites[at]) <= METROPOLIS_KM ** 2) weight += weights[at];
  return weight;
}

/** Words make anchors only as far as they count for the prior. Where several groups would do, the hash chooses, so that each gets checked against the others. */
export function anchorFinder(
  prior: SpatialPrior,
  reports: Reports,
  { errorModel, names, mentionShare, topicShare }: ReportModel & Omit<Counted, 'counts'>,
): (row: number, hash: number) => Anchor | undefined {
  const [posterior, likelihood] = [new Posterior(prior), new SelfReports()];
  likelihood.errorModel = errorModel;
  const { firstReport, reportKinds, reportSites } = reports;
  const shareOf = (report: number): number => {
    if (reportKinds[report] === REPORT.mention) return mentionShare;
    const isSaid = groupOf(reportKinds[report]) === 'words' && names.topic !== undefined;
    return isSaid && prior.areas.holds(names.topic, prior.siteAreas[reportSites[report]]) ? topicShare : 1;
  };
  return (row, hash) => {
    const first = firstReport[row];
    const end = firstReport[row + 1];
    // An earlier run's model may have learnt from a user that it knew.
    for (let at = first; at < end; at++) if (isRemembered(reportKinds[at])) return undefined;
    const draw = hashFraction(mixHashes(hash, WORDS_SALT));
    const anchors: Anchor[] = [];
    for (const group of ANCHOR_GROUPS) {
      posterior.clear();
      for (let start = first, stop = start; start < end; start = stop) {
        stop = factorEnd(reports, start, end);
        if (groupOf(reportKinds[start]) === group && draw < shareOf(start))
          likelihood.multiply(posterior, reports, start, stop);
      }
      if (posterior.size === 0) continue;
      const site = likeliestTown(posterior);
      const confidence = weightNear(posterior, site);
      if (confidence > LEAST_CONFIDENCE[group]) anchors.push({ group, site, confidence });
    }
    return anchors[Math.floor(hashFraction(mixHashes(hash, ANCHOR_SALT)) * anchors.length)];
  };
}
