import { type Child, html } from '../dom.ts';
import { note } from '../page.ts';
import { type Asked, linkTo } from './address.ts';
import { hasWordModel, layerName, run } from './run.ts';
import { answerUnseen, NO_WORD_MODEL } from './unseen.ts';
import { answerUser } from './user.ts';
import { answerWord } from './word.ts';

export interface Question {
  /** As the address gives it. */
  readonly tab: string;
  readonly title: string;
  readonly form: HTMLFormElement;
  answer(asked: Asked): Promise<Child[]>;
}

const PLAIN = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };

const line = (label: string, name: string, attributes = {}): HTMLElement =>
  html('label', {}, label, html('input', { ...PLAIN, name, ...attributes }));

const lines = (label: string, name: string, rows: number): HTMLElement =>
  html('label', {}, label, html('textarea', { ...PLAIN, name, rows }));

/** A choice of layer, shown only where the run has several. */
function layerChoice(label: string, otherwise: string): Child {
  const options = run.layers.map((layer) => html('option', {}, layerName(layer)));
  const choice = html('select', { name: 'layer' }, html('option', { value: '' }, otherwise), ...options);
  return run.layers.length > 1 && html('label', {}, label, choice);
}

function question(
  tab: string,
  title: string,
  answer: Question['answer'],
  example: Asked,
  ...fields: Child[]
): Question {
  const [value] = Object.values(example);
  const offer = value && html('p', { class: 'note example' }, 'For example: ', linkTo({ tab, ...example }, value));
  const submit = html('button', { type: 'submit' }, 'Look up');
  return { tab, title, answer, form: html('form', { class: 'stack' }, ...fields, submit, offer) };
}

export const QUESTIONS: readonly Question[] = [
  question(
    'user',
    'User',
    answerUser,
    { id: run.exampleUser },
    line('User id', 'id', { required: '' }),
    layerChoice('Layer', 'all layers'),
  ),
  question('word', 'Word', answerWord, { word: run.words[0] }, line('A word', 'word', { required: '' })),
  question(
    'text',
    'Someone new',
    answerUnseen,
    { location: 'Little Rock, AR' },
    note('Place someone who is not in the run. Any one field is enough.'),
    lines('What someone wrote', 'text', 3),
    !hasWordModel && note(NO_WORD_MODEL),
    line('Their profile’s location', 'location'),
    lines('Their bio', 'bio', 2),
    lines('Their friends’ ids, between commas, spaces or lines', 'friends', 2),
    layerChoice('Their friends’ layer', 'whichever has most of them'),
  ),
];
