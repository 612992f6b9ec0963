import type { Remedy } from '../report/report.js';

import { withAction } from './rebuild/draft.js';
import { toScenario } from './rebuild/to-scenario.js';
import type { Simulator } from './run.js';
import type { Suspect } from './suspects/suspect.js';
import { horizonOf, type Trial } from './trial.js';

/** Whether taking the hidden cause away is enough, found by running that from the stuck state. */
export function undoing(simulator: Simulator, suspect: Suspect, { cause, release, draft, fit }: Trial): Remedy[] {
  if (!cause.undo || !fit) return [];
  const { action, command, steps } = cause.undo;
  const at = fit.at + 1;
  const mended = withAction(draft, at, ...steps(draft));
  const last = simulator.watch(toScenario(mended, release.flux, 'diagnosis'), at + horizonOf(cause, draft))?.moments;
  if (!last?.length) return [];
  const over = last.filter(({ time }) => time >= at).map((moment) => suspect.isOver(moment));
  return [{ action, command, outcome: over.at(-1) ? 'cures' : over.includes(true) ? 'temporary' : 'no-effect' }];
}
