import type { Topic } from '../../places/topic.ts';
import type { WorkingObject } from '../../run/objects.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import type { Evidence, Reports, TextEvidence } from '../evidence/evidence.ts';
import type { KeyedReports } from '../evidence/keyed-reports.ts';
import type { ReportModel } from '../evidence/settle-names.ts';
import type { Counted } from '../fit/count-names.ts';
import type { FusionParameters } from '../model.ts';
import type { AreaCounts, AreaPrior } from '../prior/area-prior.ts';
import type { CellTree } from '../prior/cells.ts';
import type { LabelSpread, Places } from '../prior/spatial-prior.ts';
import type { Reasons } from '../reasons.ts';
import type { Schedule } from '../schedule.ts';

// What fusion's steps leave for each other. Those of a fold have its number first in their address, then a shard's.

const stored = <T extends object>(name: string): WorkingObject<T> => workingObject('trial', name);

/** What the seeds and the self-reports alone teach, and which users are to be labelled. */
export interface Labelling extends ReportModel, AreaCounts, Omit<Counted, 'counts'> {
  readonly topic?: Topic;
  /** At most this many users are labelled. */
  readonly labelled: number;
  /** The share of possible anchors that are used, and of those the share held out, over this many inner folds. */
  readonly anchorShare: number;
  readonly heldOutShare: number;
  readonly folds: number;
  /** Whether anchors are so many, and seeds so few among them, that one fold serves both. */
  readonly isMostlyAnchors: boolean;
}

/** The labelled users, ascending: seeds and anchors. */
export interface Labels {
  readonly users: Int32Array;
  readonly sites: Int32Array;
  readonly confidences: Float32Array;
  readonly isSeed: Uint8Array;
  /** For an anchor, the position in `REPORT_GROUPS` of the reports that make them one. */
  readonly groups: Uint8Array;
  /** The inner fold that hides each, or `ALWAYS_SHOWN`. */
  readonly folds: Int8Array;
  readonly degrees: Uint32Array;
}

/** What the later steps go by. */
export interface FusionPlan extends Schedule {
  /** Whether there is text, or are mentioned accounts, to learn from. */
  readonly hasTerms: boolean;
  /** How many times as often a held-out user with text is learnt from, where labelled users write less than the others do. */
  readonly writerDraws: number;
  /** The most text regions that the map is cut into. */
  readonly regions: number;
  /** The sites that have keys start here, in the order of their keys. */
  readonly firstKeyedSite: number;
}

/** The evidence of the users that a fold holds out in a shard, and of a sample of unlabelled ones. */
export interface HeldOut extends Evidence {
  readonly users: Int32Array;
}

export const REPORT_MODEL = stored<Labelling>('report-model');
export const AREA_PRIOR = stored<AreaPrior>('area-prior');
export const SETTLED_REPORTS = stored<KeyedReports>('settled-reports');
/** For each row that is an anchor by its words, the place names in them. */
export const LABEL_WORDS = stored<{ names: [row: number, keys: string[]][] }>('label-words');
export const FUSION_PLACES = stored<Places>('places');
export const CELL_TREE = stored<CellTree>('cell-tree');
export const SITE_KEYS = stored<{ keys: Float64Array }>('site-keys');
export const LABELS = stored<Labels>('labels');
export const LABEL_SPREADS = stored<LabelSpread>('label-spread');
export const FUSION_PLAN = stored<FusionPlan>('fusion-plan');
export const OWN_EVIDENCE = stored<Reports & Pick<Evidence, 'hashes' | 'labelFolds' | 'earlierDegrees'>>(
  'own-evidence',
);
export const TEXT_EVIDENCE = stored<TextEvidence>('text-evidence');
export const HELD_OUT = stored<HeldOut>('held-out');
/** By fold, round and shard. */
export const MESSAGES = stored<{ messages: Int32Array }>('messages');
/** By round. */
export const ROUND_WEIGHTS = stored<{ weights: Float64Array }>('weights');
export const PARAMETERS = stored<FusionParameters>('parameters');
export const REASONS = stored<Reasons>('reasons');

export const loadPlan = (run: Run): Promise<FusionPlan> => FUSION_PLAN.recall(run);
