import type { RunReport } from '../../shared/report/data.ts';
import { describeAuthors, describeCalibration } from '../../shared/run/wording.ts';
import { html } from '../dom.ts';
import { count, distance } from '../format.ts';
import { loadBackdrop } from '../map/backdrop.ts';
import { MAP_CREDIT } from '../map/map.ts';
import { headlines, note, pageData, showPage, warnings } from '../page.ts';
import { coverageSection } from './coverage.ts';
import { inputsSection } from './inputs.ts';
import { usersSection } from './users.ts';
import { wordsSection } from './words.ts';

const report = pageData<RunReport>();
const { counts, options, radii } = report;
const backdrop = await loadBackdrop(report.labels);

const TERMS = `Authors are the accounts with their own posts, ties or home in the input, less feeds, and each person once. Someone is located if they have a best guess${options.method === 'fusion' ? ', and an area is named if it is likelier than not' : ''}.`;

const figures: [string, string][] = [
  [count(counts.users), 'accounts in the input'],
  [count(counts.seeds), 'known homes'],
];
if (radii) figures.push([`${distance(radii.medianKm)} km`, 'median radius']);
if (counts.ties > 0) figures.push([count(counts.ties), 'ties']);
if (counts.posts > 0) figures.push([count(counts.posts), 'posts']);

showPage(
  'Where the authors live',
  `Estimated by the ${options.method} method on ${report.finishedAt.slice(0, 10)}.`,
  `Made by Whereabouts ${report.version}. ${MAP_CREDIT}`,
  html('div', { class: 'lead' }, html('p', {}, describeAuthors(report)), note(describeCalibration(report))),
  headlines(figures),
  html('p', { class: 'lead terms' }, TERMS),
  warnings(report.warnings),
  usersSection(report, backdrop),
  coverageSection(report),
  wordsSection(report, backdrop),
  inputsSection(report),
);
