import { targetNamespace } from '../../../model/flux/helm/spec.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf, isFluxGroup } from '../../../model/flux/kinds.js';
import {
  CRD_KIND,
  displayKey,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import type { Manifests } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { valueAt } from '../../engine/json.js';
import { isModelledElsewhere } from '../build/installation.js';
import type { Difference } from '../change/difference.js';
import { describeKinds, describeObjects, type Sentence } from './assumptions.js';
import { type BroughtKind, outsideKindsIn } from './crds.js';
import { needsIn, type Reason, reasonFor, type Wanted, wantedBy } from './objects.js';
import { hasMaker, isMisnamed } from './secret-makers.js';
import { type Survey, soundsClusterScoped } from './survey.js';
import { type Unseen, unseenIn } from './unseen.js';

type Provides = Scenario['cluster']['provides'];
type Reasons = Map<ObjectKey, Reason>;

/** What the cluster is taken to have beside the repository's manifests, over both commits. */
export class Assumed {
  readonly provides: Provides;
  readonly crds: readonly KubeObject[];
  readonly chartCrds: Record<ObjectKey, Manifests> = {};
  /** The kinds whose CRD nothing could have made. */
  readonly absentKinds: readonly GroupKind[];
  readonly sentences: readonly Sentence[];
  /** What a change needs that only something new and unseen could make, each in a sentence. */
  readonly unchecked: string[] = [];
  /** Secrets that the change takes out of Git and has an operator make instead. They are there throughout. */
  readonly handedOver = new Set<ObjectKey>();
  /** In Git, but applied by hand with the bootstrap. */
  readonly seeds: Manifests;

  constructor(
    private readonly head: Survey,
    private readonly difference: Difference | undefined,
    private readonly given: Provides,
  ) {
    const unseen = unseenIn(head);
    const running = this.#running();
    const added = this.#added(running, unseen);
    const [oldKinds, newKinds] = this.#kinds(unseen);
    const outside = [...oldKinds, ...newKinds];
    const isAssumed = ({ kind, isAbsent }: BroughtKind): boolean => !isAbsent && !given.kinds.includes(kind);
    const brought = outside.filter((each) => isAssumed(each) && each.releases.length > 0);
    for (const { releases, crd } of brought) {
      for (const release of releases) this.chartCrds[release] = [...(this.chartCrds[release] ?? []), crd];
    }
    for (const { kind, doubts } of newKinds.filter(isAssumed)) if (doubts) this.#doubt(`the CRD of ${kind}`, doubts);
    this.absentKinds = outside.flatMap(({ kind, isAbsent }) => (isAbsent ? [kind] : []));
    this.crds = outside
      .filter((each) => soundsClusterScoped(parseKey(each.kind).kind) || brought.includes(each))
      .map(({ crd }) => crd);
    const objects = [...running, ...added];
    const { inventory } = (difference?.base ?? head).walk;
    const seeds = objects.flatMap(([key, reason]) => (reason === 'seed' && inventory.get(key)?.manifest) || []);
    this.seeds = seeds.filter(({ metadata }) => metadata.namespace === 'flux-system');
    const provided = objects.map(([key]) => key).filter((key) => !this.seeds.some((seed) => keyOf(seed) === key));
    const installed = difference ? installedBy(difference) : { objects: [], kinds: [] };
    this.provides = {
      objects: [...new Set([...installed.objects, ...given.objects, ...provided, ...awaitedParts(head)])],
      kinds: [...new Set([...given.kinds, ...installed.kinds])],
    };
    const isStillMissing = ([key, reason]: [ObjectKey, Reason]): boolean =>
      reason !== 'running' || !head.created.has(key);
    const old = new Map([...running].filter(isStillMissing));
    this.sentences = [
      ...describeKinds(newKinds.filter(isAssumed)).map((text) => ({ text })),
      ...describeObjects(added).map(({ text, reason }) => ({ text, isRoutine: reason === 'seed' })),
      ...describeKinds(oldKinds.filter(isAssumed)).map((text) => ({ text, isRoutine: true })),
      ...describeObjects(old).map(({ text, reason }) => ({ text, isRoutine: reason !== 'running' })),
    ];
  }

  /** The base is a running cluster, so whatever it needs and does not create exists. */
  #running(): Reasons {
    const reasons: Reasons = new Map();
    if (!this.difference) return reasons;
    const { base, head, revealed } = this.difference;
    const unseen = unseenIn(base);
    const hidden = wantedBy(head, revealed).filter(({ key }) => !head.created.has(key));
    const made = namespacesOfReleases(base);
    for (const wanted of [...wantedBy(base, base.all), ...hidden]) {
      const { key } = wanted;
      const isMissing = !base.created.has(key) && !made.has(key);
      const reason = reasonFor(base, wanted, unseen) ?? (isMissing ? 'running' : undefined);
      // What the cluster provides is not judged, so it must not stand in for an object that the change brings.
      const isBrought =
        head.created.has(key) && (fluxKindOf(key) || (reason === 'running' && wanted.role !== 'namespace'));
      if (reason && !isBrought && !reasons.has(key) && !this.given.objects.includes(key)) reasons.set(key, reason);
    }
    return reasons;
  }

  /** What the working tree needs beyond that, and something out of sight may have made. */
  #added(running: Reasons, unseen: readonly Unseen[]): Reasons {
    const { head, difference } = this;
    const reasons: Reasons = new Map();
    const made = namespacesOfReleases(head);
    const existing = new Set([
      ...this.given.objects,
      ...running.keys(),
      ...(difference ? installedBy(difference).objects : []),
    ]);
    for (const wanted of wantedBy(head, head.all)) {
      const { key, role, holder } = wanted;
      if (existing.has(key) || reasons.has(key)) continue;
      const makers = difference ? unseen.filter((one) => mayServeChange(difference, one, wanted)) : unseen;
      const reason = reasonFor(head, wanted, made.has(key) && difference ? [] : makers);
      if (!reason || (reason === 'secret' && isMisnamed(head, key, difference?.created ?? []))) continue;
      // An object that the change removes from Git is not assumed to exist, or its removal would go unnoticed.
      if (difference?.base.created.has(key)) {
        if (!hasMaker(head, key)) continue;
        this.handedOver.add(key);
      }
      reasons.set(key, reason);
      if (!difference || reason !== 'unseen' || role !== 'namespace') continue;
      this.#doubt(
        displayKey(key),
        makers.filter((one) => one.mayMake(key, holder.manifest)).map((one) => one.key),
      );
    }
    return reasons;
  }

  /** The kinds from outside that the base has, wherever their CRDs came from, and those that the working tree adds. */
  #kinds(unseen: readonly Unseen[]): [BroughtKind[], BroughtKind[]] {
    const { head, difference } = this;
    const current = outsideKindsIn(head, unseen);
    if (!difference) return [[], current.map((one) => ({ kind: one.kind, crd: one.crd, ...one.atColdStart() }))];
    const { base, revealed } = difference;
    const hidden = new Set(revealed.map(({ manifest }) => groupKindOf(manifest)));
    const old = [...outsideKindsIn(base, []), ...current.filter(({ kind }) => hidden.has(kind))];
    const added = current.filter(({ kind }) => !old.some((one) => one.kind === kind) && !base.definedKinds.has(kind));
    // An operator brings all the kinds of its group, and of the groups beside and below that.
    const isInstalled = (group: string): boolean => old.some((one) => projectOf(one.group) === projectOf(group));
    return [
      old.map(({ kind, crd }) => ({ kind, crd, releases: [] })),
      added.map((one) => ({
        kind: one.kind,
        crd: one.crd,
        ...(isInstalled(one.group) ? { releases: [] } : one.whenFirstNeeded(difference)),
      })),
    ];
  }

  #doubt(what: string, makers: readonly ObjectKey[]): void {
    this.unchecked.push(
      `The change needs ${what}, which no manifest creates. ${makers.map(displayKey).join(' or ')} may, but can't be seen here. If so, add it to cluster.provides in stuckcheck.yaml.`,
    );
  }
}

/** The domain of a group, unless many projects share that. */
function projectOf(group: string): string {
  return /(^|[.-])(k8s|sigs|coreos|fluxcd|example)\.\w+$/.test(group) ? group : group.split('.').slice(-2).join('.');
}

/** Whether something unseen can excuse what a change is the first to need. What stays as it was makes nothing new. */
function mayServeChange(difference: Difference, { key, isGap }: Unseen, wanted: Wanted): boolean {
  if (difference.mayDeliverOther(key)) return true;
  return wanted.role !== 'namespace' && !(isGap && fluxKindOf(wanted.key));
}

/** The namespaces that Helm creates for releases. */
function namespacesOfReleases({ releases }: Survey): Set<ObjectKey> {
  const creating = releases.filter(({ manifest }) => valueAt(manifest.spec, 'install', 'createNamespace') === true);
  return new Set(creating.map(({ manifest }) => objectKey('Namespace', '', targetNamespace(manifest))));
}

/** The namespaces and kinds that the base makes. A running cluster has them, so no race of its cold start matters. */
function installedBy({ base, head, held }: Difference): Provides {
  // Helm refuses to take over a namespace that is there before its chart.
  const ofCharts = new Set([base, head].flatMap(({ looks }) => looks.flatMap(({ makes = [] }) => makes.map(keyOf))));
  const written = base.manifests.filter((manifest) => groupKindOf(manifest) === 'Namespace').map(keyOf);
  const filled = base.walk.builds.flatMap(({ kustomization: { manifest }, outcome }) => {
    const name =
      outcome.type === 'elsewhere' && !manifest.spec?.kubeConfig && textAt(manifest, 'spec', 'targetNamespace');
    return name ? [objectKey('Namespace', '', name)] : [];
  });
  const namespaces = [...written, ...filled, ...namespacesOfReleases(base)].map((key) => base.scoped(key));
  const used = new Set([...base.all, ...head.all].map(({ manifest }) => groupKindOf(manifest)));
  const heldCrds = base.all.filter(
    ({ manifest }) => groupKindOf(manifest) === CRD_KIND && held.has(base.scoped(keyOf(manifest))),
  );
  const staying = new Set([...head.definedKinds, ...heldCrds.map(({ manifest }) => kindDefinedBy(manifest))]);
  return {
    objects: namespaces.filter((key) => !ofCharts.has(key)),
    kinds: [...base.definedKinds].filter((kind) => staying.has(kind) && used.has(kind) && !isFluxGroup(kind)),
  };
}

/** The parts of Flux's own installation that a health check waits for. */
function awaitedParts({ manifests }: Survey): ObjectKey[] {
  const installed = new Set(manifests.filter(isModelledElsewhere).map(keyOf));
  return manifests.flatMap(needsIn).flatMap(({ key }) => (installed.has(key) ? [key] : []));
}
