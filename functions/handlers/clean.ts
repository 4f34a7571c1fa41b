import { connectFromEnvironment } from '../aws/connect.ts';
import { type CleanUpEvent, cleanUp } from '../run/clean-up.ts';
import { findUncleanedEndings, type SweepEvent } from '../run/sweep.ts';

const cloud = connectFromEnvironment();

export const handler = (event: CleanUpEvent | SweepEvent): Promise<unknown> =>
  event.action === 'sweep' ? findUncleanedEndings(cloud, event) : cleanUp(cloud, event);
