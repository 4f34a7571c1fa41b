import type { Evaluation } from '../../shared/evaluate/evaluation.ts';
import { HIDDEN_WORDING } from '../../shared/evaluate/table.ts';
import { count, distance, share } from '../format.ts';
import { headlines, note, pageData, section, showPage, warnings } from '../page.ts';
import { accuracySection } from './accuracy.ts';
import { agreementSection } from './agreement.ts';
import { analysesSection } from './analyses.ts';
import { breakdownsSection } from './breakdowns.ts';
import { calibrationSection } from './calibration.ts';
import { styleMethods } from './methods.ts';
import { misplacementSection } from './misplacement.ts';

const evaluation = pageData<Evaluation>();
const methods = styleMethods(evaluation.methods);
const [best] = methods.filter(({ kind }) => kind === 'method').sort((a, b) => b.auc - a.auc);

const { counts, agreement } = evaluation;
const isScored = methods.length > 0;

const figures: [string, string][] = isScored
  ? [
      [count(counts.scored), 'users scored'],
      [count(Math.round(counts.visible_seeds)), 'homes that a method saw'],
    ]
  : agreement.map((test) => [
      share(test.within_161_km),
      `agree to 161 km with ${HIDDEN_WORDING[test.group]} hidden, against ${share(test.one_town_within_161_km)} with one town for all`,
    ]);
if (best) {
  figures.push(
    [share(best.coverage), `located by ${best.method}`],
    [`${distance(best.median_km)} km`, 'median error of those located'],
    [share(best.within_km[161]), 'of all are within 161 km'],
  );
}

const UNSCORED = `Accuracy, who is placed well and calibration are all measured against known homes, and the input has too few: ${count(counts.homes)}.`;
const sections = isScored
  ? [
      accuracySection(methods, evaluation.curve_km),
      misplacementSection(evaluation.misplacement),
      breakdownsSection(methods),
      calibrationSection(methods),
      agreementSection(agreement),
    ]
  : [agreementSection(agreement), section('Accuracy', note(UNSCORED))];

showPage(
  isScored ? 'How well the methods do' : 'How well the evidence agrees',
  evaluation.design.description,
  `Made by Whereabouts ${evaluation.version}. Every figure is also in evaluation.json.`,
  headlines(figures),
  warnings(evaluation.warnings),
  ...sections,
  analysesSection(evaluation),
);
