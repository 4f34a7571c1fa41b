import { describeAuthors, describeCalibration } from '../../shared/run/wording.ts';
import { button, type Child, fill, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count } from '../format.ts';
import { INHABITED_WORLD } from '../map/extent.ts';
import { createMap, MAP_CREDIT } from '../map/map.ts';
import { Frame } from '../map/view.ts';
import { note, showPage, warnings } from '../page.ts';
import { downloads } from './actions.ts';
import { type Asked, addressOf, askedInAddress } from './address.ts';
import { ask, withToken } from './client.ts';
import { QUESTIONS, type Question } from './forms.ts';
import { backdrop, MAP_HEIGHTS, run } from './run.ts';

const answer = html('div', { class: 'answer stack' });
/** Tells a screen reader that an answer has come, without reading all of it. */
const announcement = html('p', { class: 'unseen', role: 'status' });
const blank = html(
  'div',
  {},
  figure(
    'Map',
    'An answer appears here.',
    createMap(backdrop, { description: 'Map', frame: new Frame(INHABITED_WORLD), layers: [] }, MAP_HEIGHTS),
  ),
);
/** Each tab goes back to its last question, and its fields keep what was typed since. */
const lastAsked = new Map<string, Asked>();
/** Only the answer to the last question is shown, however the replies arrive. */
let turns = 0;

function show(...shown: Child[]): void {
  blank.hidden = fill(answer, ...shown).hasChildNodes();
  answer.ariaBusy = 'false';
  announcement.textContent = answer.querySelector('h2, .warnings, p')?.textContent ?? '';
}

/** The API names a field by its parameter, and the page by its label. */
function refusal({ message }: Error, { form }: Question): Child {
  const [, name, expected] = /^(\w+)[.\d]*: (expected .*)/.exec(message) ?? [];
  const field = form.querySelector(`[name=${name === 'ids' ? 'friends' : name}]`);
  return warnings([field ? `“${field.previousSibling?.textContent}” is too long: ${expected}` : message]);
}

/** The folder may be given a new run while the page is open. All of the page is then the old one's, so it loads again. */
async function isStale(): Promise<boolean> {
  const { finishedAt } = await ask<typeof run>('status').catch(() => run);
  if (finishedAt !== run.finishedAt) location.reload();
  return finishedAt !== run.finishedAt;
}

async function follow(keepsDraft = false): Promise<void> {
  const turn = ++turns;
  const asked = askedInAddress();
  const question = QUESTIONS.find(({ tab }) => tab === asked.tab) ?? QUESTIONS[0];
  for (const [at, other] of QUESTIONS.entries()) {
    other.form.hidden = other !== question;
    tabs[at].ariaPressed = String(other === question);
  }
  const fields = [...question.form.querySelectorAll<HTMLInputElement>('[name]')];
  for (const field of keepsDraft ? [] : fields) field.value = asked[field.name] ?? '';
  lastAsked.set(question.tab, asked);
  if (!fields.some(({ name }) => name !== 'layer' && asked[name])) return show();
  answer.ariaBusy = 'true';
  const shown = await question.answer(asked).catch((error: Error) => [refusal(error, question)]);
  if ((await isStale()) || turn !== turns) return;
  show(...shown);
  // On a phone the answer is below the form.
  if (answer.getBoundingClientRect().top > innerHeight / 2) answer.scrollIntoView();
}

function go(asked: Asked, keepsDraft = false): void {
  if (addressOf(asked) !== location.hash) history.pushState(null, '', addressOf(asked));
  void follow(keepsDraft);
}

const tabs = QUESTIONS.map(({ tab, title, form }) => {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    go({ tab, ...(Object.fromEntries(new FormData(form)) as Asked) });
  });
  return button(title, () => go({ ...lastAsked.get(tab), tab }, true));
});
addEventListener('hashchange', () => follow());
// A browser may keep the page as it was left, and whoever it shows may be erased before Back returns to it.
addEventListener('pagehide', () => show());
addEventListener('pageshow', ({ persisted }) => persisted && follow(true));
addEventListener('focus', isStale);
addEventListener('erased', async (event) => {
  const { tab, id } = askedInAddress();
  if (id === run.exampleUser) QUESTIONS[0].form.querySelector('.example')?.remove();
  history.replaceState(null, '', addressOf({ tab }));
  await follow();
  show(html('p', {}, (event as CustomEvent<string>).detail));
});

const located = `${count(run.counts.located)} of ${count(run.counts.users)} accounts located.`;
showPage(
  'Explorer',
  html(
    'span',
    {},
    `A run of the ${run.options.method} method. ${describeAuthors(run) ?? located} `,
    html('a', { href: withToken('files/report.html') }, 'Report'),
    ' · ',
    html('a', { href: withToken('openapi.json') }, 'API'),
  ),
  MAP_CREDIT,
  html(
    'div',
    { class: 'explorer' },
    html('div', {}, html('div', { class: 'tabs' }, ...tabs), ...QUESTIONS.map(({ form }) => form), announcement),
    html('div', {}, answer, blank),
  ),
  html('section', {}, note(describeCalibration(run)), downloads()),
);
await follow();
