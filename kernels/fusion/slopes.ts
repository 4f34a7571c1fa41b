import { all, plus, times } from '../simd';
import { candidateInputs, inputSlopes, outputGradient, outputSlopes, outputWeights } from './buffers.generated';
import { CANDIDATE_FEATURES, MOST_CANDIDATES, SCALES } from './layout.generated';

// The chain rule through the outputs of candidates.ts, for shared/fusion/fit/gradient.ts.

const inputs: usize = memory.data(4 * CANDIDATE_FEATURES, 16);

/** `row` is where a row of weights starts, in bytes. */
function throughRow(row: usize, slope: f32): void {
  if (slope === 0) return;
  for (let at = 0; at < 4 * CANDIDATE_FEATURES; at += 16) {
    v128.store(
      row + at,
      plus(v128.load(row + at, outputGradient), times(all(slope), v128.load(at, inputs))),
      outputGradient,
    );
    v128.store(
      at,
      plus(v128.load(at, inputSlopes), times(all(slope), v128.load(row + at, outputWeights))),
      inputSlopes,
    );
  }
}

/** From the slopes in one candidate's outputs, adds to the weights' gradient, and leaves the slopes in its inputs. */
export function throughOutputs(candidate: i32): void {
  for (let at = 0; at < 4 * CANDIDATE_FEATURES; at += 4) {
    store<f32>(inputs + at, load<f32>(candidateInputs + MOST_CANDIDATES * at + 4 * candidate));
    store<f32>(inputSlopes + at, 0);
  }
  for (let output = 0; output <= SCALES; output++)
    throughRow(4 * CANDIDATE_FEATURES * output, load<f32>(outputSlopes + 4 * output));
}
