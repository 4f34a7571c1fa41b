import type { DecisionRule } from './apply/decide.ts';
import { DEFAULT_RULE } from './apply/decide.ts';
import type { Calibration, Stratum } from './calibration.ts';
import { NO_NAMES } from './evidence/name-odds.ts';
import type { TermModel } from './evidence/read-texts.ts';
import { errorModelOf } from './evidence/report-kinds.ts';
import type { SelectionModel } from './evidence/selection.ts';
import { NO_SELECTION } from './evidence/selection.ts';
import type { ReportModel } from './evidence/settle-names.ts';
import { defaultWeights } from './features.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';

// Fusion is two things. `fit/` makes a model from labelled users, and `apply/` turns a model and a user's evidence into a
// posterior. A run, each of its folds, `infer --model` and `/locate` differ only in where their model comes from.

/** All that has been learnt, laid out on the sites of the users who are to be placed. */
export interface Model {
  readonly prior: SpatialPrior;
  readonly parameters: FusionParameters;
  /** Absent where there was no text to learn from. */
  readonly text?: TextReading;
}

/** How text is read: the model of its terms, and the factor on that model's scores. */
export interface TextReading {
  readonly terms: TermModel;
  readonly inverseTemperature: number;
}

/** The part of a model that holds no place and no word of a text. */
export interface FusionParameters extends ReportModel {
  /** Of the ties: see `features.ts`. */
  readonly weights: Float64Array;
  readonly rule: DecisionRule;
  readonly selection: SelectionModel;
  /** A stratum has none where too few of its users could be checked. */
  readonly calibrations: Partial<Record<Stratum, Calibration>>;
}

export const defaultParameters = (): FusionParameters => ({
  errorModel: errorModelOf(),
  names: NO_NAMES,
  destinations: [],
  weights: defaultWeights(),
  rule: DEFAULT_RULE,
  selection: NO_SELECTION,
  calibrations: {},
});
