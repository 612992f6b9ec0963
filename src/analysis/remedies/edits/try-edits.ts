import { storedKeys, storedObject } from '../../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../../../../model/kubernetes/object.js';
import { isPrebuiltPath, prebuiltFile } from '../../../../model/remotes/prebuilt.js';
import type { BudgetLimits } from '../../../engine/budget.js';
import { Checker } from '../../../engine/checker.js';
import { MINUTE } from '../../../engine/duration.js';
import { ModelMistake } from '../../../engine/errors.js';
import { jsonEqual } from '../../../engine/json.js';
import { judgeRun } from '../../../engine/run/judge-run.js';
import type { Run } from '../../../engine/run/simulation.js';
import { type Violation, violationKey } from '../../../engine/violation.js';
import type { Finding, Remedy } from '../../../report/report.js';
import { hideSecrets } from '../../../secrets/places.js';
import { ClusterSystem } from '../../cluster-system.js';
import type { ClusterCase } from '../../findings/findings.js';
import { Lacks } from '../../findings/lacks.js';
import { rootCauses } from '../../findings/root-cause.js';
import type { RootCause } from '../../result-builder.js';
import { lastReleaseIn, type Treatment, throughFlux } from '../remedy-catalogue.js';
import type { Trial } from '../trial.js';
import { type Delivery, deliveriesOf } from './deliver.js';
import { excerptDiff } from './diff.js';
import { type Alternatives, type Change, type Edit, editedManifests, editedScenario } from './edit.js';
import { orderingEdits } from './ordering.js';
import { referenceEdits } from './references.js';
import { selectionEdits } from './selections.js';
import { slipEdits } from './slips.js';
import { switchEdits } from './switches.js';
import { type EditedFiles, Workspace } from './workspace.js';
import { Written } from './written.js';

/** An edit after which a repository has to be built again, before it can be tried. */
export interface Unbuilt {
  readonly files: EditedFiles;
  readonly flux: string;
  /** Gives the remedy if the findings of the edited repository show a cure. */
  judge(findings: readonly Finding[], isNew: (finding: Finding) => boolean): Remedy | undefined;
}
export type Remedies = { readonly remedies: Remedy[]; readonly unbuilt: (readonly Unbuilt[])[] };

/** How many faults of one object are mended in one edit, each showing only once the one before it is gone. */
const MOST_FAULTS = 3;
const MOST_TRIED = 12;
/** A spec is edited at any time, so a few places in the loop stand for all. */
const PLACES = 2;

const addedBy = ({ changes }: Edit): ObjectKey[] =>
  changes.flatMap((change) => ('beside' in change ? [change.object] : []));

const joined = (first: Edit, second: Edit): Edit => ({
  action: first.action,
  summary: `${first.summary} ${second.summary}`,
  changes: [...first.changes, ...second.changes],
  warning: [...new Set([first.warning, second.warning])].filter(Boolean).join('; '),
  prevents: first.prevents || second.prevents,
});

function reported(change: Change): NonNullable<Remedy['changes']>[number] {
  const object = displayKey(change.object);
  if ('beside' in change) return { object, value: change.value, beside: displayKey(change.beside) };
  if (!('path' in change)) return { ...change, object };
  const at = { kind: object.split('/')[0], path: change.path.map(String) };
  return { ...change, object, was: hideSecrets(change.was, at), value: hideSecrets(change.value, at) };
}

/** Derives edits from one finding's root cause, and tries each from its stuck loop. */
class EditTrial {
  private readonly lacks: Lacks;
  private readonly written: Written;
  private readonly workspace: Workspace;
  private readonly release: string;
  private tried = 0;

  constructor(
    private readonly entry: ClusterCase,
    private readonly system: ClusterSystem,
    private readonly trial: Trial,
    private readonly limits: BudgetLimits,
  ) {
    this.lacks = new Lacks(trial.stuck, system.world, entry.cause.root);
    this.written = new Written(this.lacks.cluster, entry.timeline);
    this.workspace = new Workspace(system.scenario);
    this.release = lastReleaseIn(entry, system.world);
  }

  all(): Remedies {
    const groups = this.candidates(this.lacks, this.entry.cause);
    const remedies = groups.flatMap(
      (group) =>
        this.firstCure(
          group.filter((edit) => !this.altersBuilds(edit)),
          1,
        ) ?? [],
    );
    const unbuilt = groups.map((group) =>
      group.filter((edit) => this.altersBuilds(edit)).flatMap((edit) => this.unbuilt(edit)),
    );
    // Two faults of one object lead to the same edit, in either order.
    const distinct = new Map(
      remedies.map((remedy) => [String(remedy.changes?.map((each) => JSON.stringify(each)).sort()), remedy]),
    );
    return { remedies: [...distinct.values()], unbuilt: unbuilt.filter((group) => group.length > 0) };
  }

  private candidates(lacks: Lacks, { circle }: RootCause): Alternatives[] {
    const written = new Written(lacks.cluster, this.entry.timeline);
    return [
      ...referenceEdits(lacks, written),
      ...selectionEdits(lacks, written, this.workspace),
      ...slipEdits(lacks, written),
      ...orderingEdits(lacks, written, circle),
      ...switchEdits(lacks, written),
    ].map((group) => group.filter(({ changes }) => changes.length > 0));
  }

  private firstCure(edits: Alternatives, faults: number): Remedy | undefined {
    for (const edit of edits) {
      const remedy = this.tried++ < MOST_TRIED ? this.cure(edit, faults) : undefined;
      if (remedy) return remedy;
    }
    return undefined;
  }

  private cure(edit: Edit, faults: number): Remedy | undefined {
    const { places } = this.trial;
    let plain: Run | undefined;
    for (const { deliveries, afterwards } of this.ways(edit)) {
      const steps = [...deliveries.map(({ action }) => action), ...(afterwards ? [MINUTE, ...afterwards.steps] : [])];
      const [first, ...others] = [places[0], places[places.length >> 1]].slice(0, Math.min(PLACES, places.length));
      const run = first && this.trial.treat(first, steps);
      plain ??= run;
      if (!run || !this.isCured(edit, run)) continue;
      if (others.some((place) => !this.isCured(edit, place && this.trial.treat(place, steps)))) continue;
      if (edit.prevents && !this.worksFromStart(edit)) return undefined;
      return this.remedyOf(edit, deliveries, afterwards, this.trial.costOf(edit.action, run, true));
    }
    return plain && faults < MOST_FAULTS && !edit.prevents ? this.withNextFault(edit, plain, faults) : undefined;
  }

  /** The edit alone, and then with what it may take to make a controller look again. */
  private ways(edit: Edit): { deliveries: Delivery[]; afterwards?: Treatment }[] {
    const [deliveries, byHand] = [false, true].map((also) =>
      deliveriesOf(this.written, edit.changes, this.release, also),
    ) as [Delivery[], Delivery[]];
    const nudges = throughFlux(this.lacks.subject, this.system.world, this.release).filter(({ action }) =>
      ['reconcile-reset', 'suspend-resume'].includes(action),
    );
    const altersSubject = edit.changes.some(({ object }) => object === this.lacks.subject);
    return [
      { deliveries },
      ...(byHand.length > deliveries.length ? [{ deliveries: byHand }] : []),
      ...(altersSubject ? [] : nudges.slice(-1).map((afterwards) => ({ deliveries, afterwards }))),
    ];
  }

  /** What the edit brings to light in objects that were never applied before is a finding of its own, and only a warning. */
  private isCured(edit: Edit, run: Run | undefined): boolean {
    const { subject, creator, failure } = this.lacks;
    // What a controller made may be replaced by another, so it is its creator that has to be well.
    const patient = creator ? keyOf(creator) : subject;
    const made = edit.changes.flatMap((change) => ('path' in change ? [] : [change.object]));
    const needed = this.lacks.stored(patient) ? [patient, ...made] : made;
    if (!run || needed.some((key) => !storedObject(run.space.view(run.last.state), key))) return false;
    const counts = (each: Violation): boolean =>
      each.subject === subject || each.subject === patient
        ? each.instant === undefined || violationKey(each) === violationKey(failure)
        : !this.trial.before.has(violationKey(each)) &&
          (addedBy(edit).includes(each.subject) || !!this.lacks.stored(each.subject));
    return !judgeRun(run).some(counts);
  }

  private withNextFault(edit: Edit, run: Run, faults: number): Remedy | undefined {
    const { subject, failure } = this.lacks;
    const cause = rootCauses(run, judgeRun(run)).find(
      ({ root, affects }) => root.property === failure.property && [root.subject, ...affects].includes(subject),
    );
    // An edit that changed nothing is no part of a cure.
    if (!cause || jsonEqual(cause.root.detail, failure.detail)) return undefined;
    const isNew = (next: Edit): boolean =>
      !next.prevents && !this.altersBuilds(next) && !edit.summary.includes(next.summary);
    const next = this.candidates(new Lacks(run, this.system.world, cause.root), cause)
      .flat()
      .filter(isNew);
    return this.firstCure(
      next.map((each) => joined(edit, each)),
      faults + 1,
    );
  }

  private worksFromStart(edit: Edit): boolean {
    const scenario = editedScenario({ ...this.system.scenario, timeline: this.entry.timeline }, edit.changes);
    const system = new ClusterSystem(scenario, this.system.extension);
    const { violations } = new Checker(system, this.limits).run(system.boot(), this.entry.counterexample.schedule);
    return violations.every((each) => each.subject !== this.lacks.subject && this.trial.before.has(violationKey(each)));
  }

  /** A repository's commits hold what kustomize built, which says nothing of another path or of another file. */
  private altersBuilds({ changes }: Edit): boolean {
    if (!this.written.remotes.some(({ head }) => Object.keys(head?.files ?? {}).some(isPrebuiltPath))) return false;
    return changes.some((change) => {
      if (!('path' in change)) return !('keys' in change);
      const before = this.written.manifest(change.object);
      const builds = [before ?? [], editedManifests(before ? [before] : [], [change])].flat();
      return (
        new Set(builds.map((each) => prebuiltFile(each, { manifests: [] })[0])).size > 1 &&
        builds.some((each) => each.spec?.sourceRef)
      );
    });
  }

  private unbuilt(edit: Edit): Unbuilt[] {
    const files = this.workspace.edited(edit.changes);
    const judge: Unbuilt['judge'] = (findings, isNew) => {
      const { subject, creator, cluster } = this.lacks;
      const own = [subject, creator ? keyOf(creator) : subject, ...addedBy(edit)].map(displayKey);
      const existing = storedKeys(cluster.tx).map(displayKey);
      const counts = (finding: Finding): boolean =>
        own.includes(finding.object) || (isNew(finding) && existing.includes(finding.object));
      const next = findings.find(isNew);
      const cost = next && `then ${next.object} violates ${next.property}`;
      return findings.some(counts) ? undefined : this.remedyOf(edit, [], undefined, cost);
    };
    return files ? [{ files, flux: this.release, judge }] : [];
  }

  private remedyOf(edit: Edit, deliveries: readonly Delivery[], afterwards?: Treatment, cost?: string): Remedy {
    const { action, summary, changes } = edit;
    const isWritten = deliveries.length === 0 || deliveries.some(({ isInFile }) => isInFile);
    const files = isWritten ? this.workspace.edited(changes) : undefined;
    const patch = files && this.workspace.patch(files);
    const byHand = deliveries.filter(({ isInFile }) => !(patch && isInFile));
    const commands = [patch?.command, ...byHand.map(({ command }) => command), afterwards?.command];
    const mayBeUndone = byHand.some(({ isInFile, command }) => isInFile && command);
    const warnings = [edit.warning, cost, mayBeUndone && 'if Git holds the manifest, make the change there'];
    return {
      action,
      outcome: 'cures',
      summary,
      diff: patch?.diff ?? (isWritten ? excerptDiff(changes, (key) => this.written.manifest(key)) : undefined),
      command: commands.filter(Boolean).join('\n'),
      changes: changes.map(reported),
      warning: warnings.filter(Boolean).join('; ') || undefined,
    };
  }
}

/** The edits that cure a finding. Those that do not were only guesses, and are not listed. */
export function tryEdits(entry: ClusterCase, system: ClusterSystem, trial: Trial, limits: BudgetLimits): Remedies {
  const none = { remedies: [], unbuilt: [] };
  const { subject, instant } = entry.cause.root;
  // By the end of a run in which the violation passed, its cause is gone too.
  if (system.extension.withoutFlux || !subject.includes('/') || instant !== undefined) return none;
  try {
    return new EditTrial(entry, system, trial, limits).all();
  } catch (error) {
    // The scenario itself never takes users' code there, so its verdict stands.
    if (error instanceof ModelMistake) return none;
    throw error;
  }
}
