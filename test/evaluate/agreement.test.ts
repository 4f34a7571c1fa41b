import { expect, test } from 'vitest';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { evaluationSchema } from '../../shared/evaluate/settings.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

test("agreement's yardstick is the share of the commonest surroundings", async () => {
  // Omaha and Lincoln are 80 km apart, and together outnumber Denver.
  const towns = [...Array(30).fill('Omaha, NE'), ...Array(30).fill('Lincoln, NE'), ...Array(40).fill('Denver, CO')];
  const driver = await createMemoryDriver({
    profiles: `user_id,location\n${towns.map((town, at) => `u${at},"${town}"\n`).join('')}`,
    edges: `source,target\n${towns.map((town, at) => `u${at},u${towns[at + 1] === town ? at + 1 : at - 2}\n`).join('')}`,
  });
  const { agreement } = await evaluateJob(driver, evaluationSchema.parse({ methods: ['fusion'] }));
  expect(agreement).toMatchObject([{ group: 'profile', users: 100, one_town_within_161_km: 0.6 }]);
});
