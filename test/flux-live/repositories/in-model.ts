import { analyse } from '../../../src/analysis/analyse.js';
import { MINUTE } from '../../../src/engine/duration.js';
import { compileCluster } from '../../../src/gitops/compile.js';
import { InputError } from '../../../src/scenario/input-error.js';
import { clusterAt } from '../../../src/serve/cluster-at.js';
import { type Landing, landingOf } from './landing.js';

/** The verdict of `check` on a cluster's folder, and the objects that the default order ends with. */
export async function checkRepository(folder: string, flux: string): Promise<Landing> {
  try {
    const scenario = await compileCluster(folder, { flux });
    const { verdict } = analyse(scenario, 'check', { remedies: false }).result;
    return landingOf(verdict, clusterAt(scenario, 10 * MINUTE).objects);
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'refused', objects: {}, messages: [error.message] };
    throw error;
  }
}
