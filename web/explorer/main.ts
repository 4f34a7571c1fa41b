import type { ExplorerData } from '../../shared/report/data.ts';
import { button, fill, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count } from '../format.ts';
import { loadBackdrop } from '../map/backdrop.ts';
import { INHABITED_WORLD } from '../map/extent.ts';
import { createMap, MAP_CREDIT, type Scene } from '../map/map.ts';
import { pageData, showPage, warnings } from '../page.ts';
import type { Shown } from './answers.ts';
import { type Question, questionsFor } from './forms.ts';

const EMPTY_SCENE: Scene = { description: 'Map', extent: INHABITED_WORLD, layers: [] };

const { labels, layers, method, users, located } = pageData<ExplorerData>();
const backdrop = await loadBackdrop(labels);
const form = html('form');
const answer = html('div', { class: 'answer', 'aria-live': 'polite' });
const pictures = html('div', { class: 'word-detail' });
/** Only the answer to the last question is shown, however the replies arrive. */
let asked = 0;

function show({ text, scene = EMPTY_SCENE, chart }: Shown): void {
  fill(answer, ...text);
  fill(pictures, figure(scene.description, '', createMap(backdrop, scene, [440, 520])), chart);
}

function choose(question: Question): void {
  for (const tab of tabs) tab.ariaPressed = String(tab.textContent === question.name);
  fill(form, ...question.fields, html('button', { type: 'submit' }, 'Look up'));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const turn = ++asked;
    const shown = await question.answer().catch(({ message }: Error): Shown => ({ text: [warnings([message])] }));
    if (turn === asked) show(shown);
  };
  asked++;
  show({ text: [] });
}

const questions = questionsFor(layers);
const tabs = questions.map((question) => button(question.name, () => choose(question)));
choose(questions[0]);

showPage(
  'Explorer',
  html(
    'span',
    {},
    `${count(located)} of ${count(users)} users located by the ${method} method. `,
    html('a', { href: 'files/report.html' }, 'Report'),
    ' · ',
    html('a', { href: 'openapi.json' }, 'API'),
  ),
  MAP_CREDIT,
  html('div', { class: 'explorer' }, html('div', {}, html('div', { class: 'tabs' }, ...tabs), form, answer), pictures),
);
