import { hasOwnNews, isLabelledIn } from '../evidence/evidence.ts';
import type { View } from '../evidence/likelihood.ts';
import {
  isSeed,
  labelShareOf,
  levelOf,
  MESSAGE,
  MODES,
  packLabelShare,
  probabilityAt,
  TRAIT,
} from '../evidence/messages.ts';

// Most users of a capture have nothing new to say after the first round. Somebody with one friend could only tell that
// friend what the friend told them, and friends hardly move someone who is sure of a self-report.

const SURE = 0.5;

/** Writes the next messages of those users, in which only the share of labels changes, and gives the other rows that have ties. */
export function passSettled({ evidence, messages, fold }: View, firstUser: number, next: Int32Array): Int32Array {
  const { offsets, neighbours, labelFolds } = evidence;
  const unsettled = new Int32Array(offsets.length - 1);
  let count = 0;
  for (let row = 0; row < unsettled.length; row++) {
    const degree = offsets[row + 1] - offsets[row];
    if (degree === 0) continue;
    const own = (firstUser + row) * MESSAGE;
    const traits = messages[own + MODES];
    const isSilent = degree === 1 && !hasOwnNews(evidence, row, fold);
    const isSure = (traits >> TRAIT.isReporter) & 1 && probabilityAt(levelOf(messages[own])) >= SURE;
    // A held-out user's last message may be from the fold that hid their label.
    const isKept = messages[own] !== 0 && labelFolds[row] < 0 && (degree === 1 || isSure);
    if (isSeed(traits) || !(isSilent || isKept)) {
      unsettled[count++] = row;
      continue;
    }
    let shares = 0;
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++)
      shares += labelShareOf(messages[neighbours[tie] * MESSAGE + MODES]);
    for (let mode = 0; mode < MODES && isKept; mode++) next[row * MESSAGE + mode] = messages[own + mode];
    next[row * MESSAGE + MODES] =
      (isKept ? traits & ~(255 << TRAIT.labelShare) : 0) |
      packLabelShare(isLabelledIn(evidence, row, fold), shares / degree);
  }
  return unsettled.subarray(0, count);
}
