import type { RadiusModel } from '../../../calibrate/radius.ts';
import { workingObject } from '../../../run/objects.ts';
import type { Run } from '../../../run/step.ts';

/** There is no model where the trial had too few seeds to measure its errors. */
export const RADIUS_MODEL = workingObject<{ model?: RadiusModel }>('trial', 'radius-model');

export const loadRadiusModel = async (run: Run): Promise<RadiusModel | undefined> =>
  (await RADIUS_MODEL.recall(run)).model;
