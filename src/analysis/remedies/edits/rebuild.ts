import type { ObjectKey } from '../../../../model/kubernetes/object.js';
import type { Scenario } from '../../../../model/world/scenario.js';
import type { BudgetLimits } from '../../../engine/budget.js';
import { Checker } from '../../../engine/checker.js';
import { LimitReached } from '../../../engine/errors.js';
import { compileCluster } from '../../../gitops/compile.js';
import type { Finding, Remedy, Result } from '../../../report/report.js';
import { InputError } from '../../../scenario/input-error.js';
import { maskerOf } from '../../../secrets/masker.js';
import { narrowed } from '../../change/narrow.js';
import { ClusterSystem } from '../../cluster-system.js';
import type { Unbuilt } from './try-edits.js';

/** For one finding, the alternatives for each fault. */
export type UnbuiltEdits = { readonly finding: Finding; readonly edits: readonly (readonly Unbuilt[])[] };

/** Each builds the whole repository. */
const MOST_BUILDS = 6;

/** With `--base`, the finding is from the part of the cluster that the change reaches. The edit's objects join that part. */
function samePart(built: Scenario, before: Scenario, objects: readonly ObjectKey[]): Scenario {
  const [{ change }, near] = [built, before.repository?.change?.near];
  if (!change || !near) return built;
  const builds = Object.entries(near.builds).map(([builder, kept]) => [builder, [...kept, ...objects]]);
  return narrowed({ ...built, change }, { ...near, builds: Object.fromEntries(builds) });
}

async function cureBy(
  { files, objects, flux, judge }: Unbuilt,
  { scenario, extension }: ClusterSystem,
  limits: BudgetLimits,
) {
  const left = (limits.deadline ?? Number.POSITIVE_INFINITY) - performance.now();
  if (left <= 0) return undefined;
  try {
    const timeout = Number.isFinite(left) ? left : undefined;
    const base = scenario.repository?.change?.base;
    const built = await compileCluster(scenario.file ?? '.', { flux, base, timeout, edited: files });
    if ((built.unchecked?.length ?? 0) > (scenario.unchecked?.length ?? 0)) return undefined;
    const system = new ClusterSystem(samePart(built, scenario, objects), extension);
    const remedy = judge(new Checker(system, limits).run(system.boot()).run);
    return remedy && maskerOf(built).mask(maskerOf(scenario).mask(remedy));
  } catch (error) {
    const isExpected =
      error instanceof InputError || error instanceof LimitReached || (error as Error).name === 'TimeoutError';
    if (isExpected) return undefined;
    throw error;
  }
}

/** Builds the repository with each edit made in memory, starts a cluster from it, and adds the edits that cure. */
export async function withRebuiltCures(
  result: Result,
  pending: readonly UnbuiltEdits[],
  system: ClusterSystem,
  limits: BudgetLimits,
): Promise<Result> {
  let builds = 0;
  const findings: Finding[] = [];
  for (const finding of result.findings) {
    const own = pending.find(
      (each) => each.finding.property === finding.property && each.finding.object === finding.object,
    );
    const cures: Remedy[] = [];
    for (const alternatives of own?.edits ?? []) {
      for (const edit of alternatives) {
        const cure = builds++ < MOST_BUILDS && (await cureBy(edit, system, limits));
        if (cure && cures.push(cure)) break;
      }
    }
    findings.push({ ...finding, remedies: [...cures, ...finding.remedies] });
  }
  const notes =
    builds > MOST_BUILDS
      ? [`not all edits were tried: the repository is built again at most ${MOST_BUILDS} times`]
      : [];
  return { ...result, findings, notes: [...result.notes, ...notes] };
}
