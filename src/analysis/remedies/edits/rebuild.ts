import type { Scenario } from '../../../../model/world/scenario.js';
import { compileCluster } from '../../../gitops/compile.js';
import type { Finding, Remedy, Result } from '../../../report/report.js';
import { InputError } from '../../../scenario/input-error.js';
import { maskerOf } from '../../../secrets/masker.js';
import type { Unbuilt } from './try-edits.js';

/** For one finding, the alternatives for each fault. */
export type UnbuiltEdits = { readonly finding: Finding; readonly edits: readonly (readonly Unbuilt[])[] };

export interface Rebuilding {
  readonly scenario: Scenario;
  /** As `performance.now()` counts. */
  readonly deadline?: number;
  /** One run in the default order, judged as the first was. */
  replay(scenario: Scenario, timeout: number | undefined): Result;
}

/** Each builds the whole repository. */
const MOST_BUILDS = 3;

const isSame = (one: Finding, other: Finding): boolean =>
  one.property === other.property && one.object === other.object;

async function cureBy(
  edit: Unbuilt,
  before: Result,
  { scenario, deadline = Number.POSITIVE_INFINITY, replay }: Rebuilding,
) {
  const left = (): number | undefined =>
    Number.isFinite(deadline) ? Math.max(1, deadline - performance.now()) : undefined;
  if (performance.now() > deadline) return undefined;
  try {
    const options = { flux: edit.flux, base: scenario.repository?.change?.base, timeout: left(), edited: edit.files };
    const built = await compileCluster(scenario.file ?? '.', options);
    if ((built.unchecked?.length ?? 0) > (scenario.unchecked?.length ?? 0)) return undefined;
    const { findings } = replay(built, left());
    const isCutShort = performance.now() > deadline;
    const remedy =
      !isCutShort && edit.judge(findings, (finding) => !before.findings.some((old) => isSame(old, finding)));
    return remedy && maskerOf(built).mask(maskerOf(scenario).mask(remedy));
  } catch (error) {
    if (error instanceof InputError || (error as Error).name === 'TimeoutError') return undefined;
    throw error;
  }
}

/** Builds the repository with each edit made in memory, runs it, and adds the edits that cure. */
export async function withRebuiltCures(
  result: Result,
  pending: readonly UnbuiltEdits[],
  rebuilding: Rebuilding,
): Promise<Result> {
  let builds = 0;
  const findings: Finding[] = [];
  for (const finding of result.findings) {
    // A finding that is accepted is not worth a build in every run.
    const own = finding.known ? undefined : pending.find((each) => isSame(each.finding, finding));
    const cures: Remedy[] = [];
    for (const alternatives of own?.edits ?? []) {
      for (const edit of alternatives) {
        const cure = builds++ < MOST_BUILDS && (await cureBy(edit, result, rebuilding));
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
