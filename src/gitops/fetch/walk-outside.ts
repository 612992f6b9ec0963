import type { Walk } from '../build/walk.js';
import { isFlux, sourceOf } from '../read/fields.js';
import type { Outside } from './outside.js';

/** Remote bases can name each other without end. What is still missing then stays unseen. */
const MOST_ROUNDS = 20;

/** Walks a commit again after each round of fetches, since what they bring may name more. */
export async function walkWith(outside: Outside, run: () => Promise<Walk>): Promise<Walk> {
  for (let round = 0; ; round++) {
    const walk = await run();
    if (!outside.access.fetcher) return walk;
    for (const { manifest } of walk.objects) {
      const readsChart = isFlux(manifest, 'HelmChart') || (isFlux(manifest, 'HelmRelease') && manifest.spec?.chart);
      if (readsChart) walk.sources.deliveryOf(sourceOf(manifest), walk.inventory);
    }
    if (round === MOST_ROUNDS || !(await outside.fetchWanted())) return walk;
  }
}
