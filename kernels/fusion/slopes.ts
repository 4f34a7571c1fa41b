import { all, plus, times } from '../simd';
import { candidateInputs, inputSlopes, outputGradient, outputSlopes, outputWeights } from './buffers.generated';
import { CANDIDATE_FEATURES, INPUTS, MOST_CANDIDATES, SCALES } from './layout.generated';

// The chain rule through the layers of candidates.ts, for shared/fusion/fit/gradient.ts.

const inputs: usize = memory.data(4 * INPUTS, 16);

/** `row` is where a row of weights starts, in bytes. */
function throughRow(row: usize, slope: f32, length: i32): void {
  if (slope === 0) return;
  for (let at = 0; at < 4 * length; at += 16) {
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
export function throughLayers(candidate: i32, inputCount: i32): void {
  for (let at = 0; at < 4 * inputCount; at += 4) {
    store<f32>(inputs + at, load<f32>(candidateInputs + MOST_CANDIDATES * at + 4 * candidate));
    store<f32>(inputSlopes + at, 0);
  }
  for (let output = 0; output <= SCALES; output++)
    throughRow(4 * INPUTS * output, load<f32>(outputSlopes + 4 * output), inputCount);
  for (let input = CANDIDATE_FEATURES; input < inputCount; input++) {
    const row = 4 * (INPUTS * (1 + SCALES) + CANDIDATE_FEATURES * (input - CANDIDATE_FEATURES));
    if (load<f32>(inputs + 4 * input) > 0) throughRow(row, load<f32>(inputSlopes + 4 * input), CANDIDATE_FEATURES);
  }
}
