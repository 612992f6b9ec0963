import { expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { findingsOf, run } from '../scenarios/outcome.js';
import { COLD_START } from './cases.js';
import { repository } from './repository.js';

it("finds a cold start's race by a stated assumption, not by where the scenario came from", async () => {
  const { files } = COLD_START['a release that can lose a race for its namespace'];
  const scenario = await compileCluster(repository(files).cluster);
  const result = run(scenario, 'check');
  expect(findingsOf(result)).toEqual(['eventually-ready HelmRelease/default/web']);
  expect(result.assumptions).toContainEqual(expect.stringMatching(/^first-requeue-is-immediate/));
  expect(findingsOf(run({ ...scenario, assume: [] }, 'check'))).toEqual([]);
});
