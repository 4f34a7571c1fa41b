import { UserError } from '../errors.ts';
import type { InputFile, Job } from './job.ts';

type Tagged = Pick<InputFile, 'kind' | 'layer'>;

const holdsAccounts = (file: Tagged): boolean => file.kind !== 'exclude' && file.kind !== 'identities';

/** The layers that the job's accounts are on: one empty name when no input is tagged. */
export function layersOf(job: { readonly inputs: readonly Tagged[] }): string[] {
  return [...new Set(job.inputs.filter(holdsAccounts).map((file) => file.layer))].sort();
}

/** The layers on which a list of exclusions holds. Without a tag it holds on all: opting out must not fail quietly. */
export function layersReached(job: Job, file: number): string[] {
  const { layer } = job.inputs[file];
  const layers = layersOf(job);
  return layer === '' || layers[0] === '' ? layers : [layer];
}

/** An untagged file among tagged ones would be a layer of its own, joined to nothing. */
export function checkLayers(inputs: readonly InputFile[]): void {
  const layers = layersOf({ inputs });
  const untagged = inputs.find((file) => holdsAccounts(file) && file.layer === '');
  if (untagged && layers.length > 1) {
    throw new UserError(
      `${untagged.name} has no layer, but other inputs do. Tag it too, as in ${layers[1]}=${untagged.name}.`,
    );
  }
  const stray = inputs.find((file) => file.kind === 'exclude' && file.layer !== '' && !layers.includes(file.layer));
  if (stray && layers[0] !== '') {
    throw new UserError(`${stray.name} is tagged "${stray.layer}", expected one of the layers ${layers.join(', ')}.`);
  }
}
