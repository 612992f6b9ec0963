import { textAt } from '../../../model/flux/kinds/references.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Manifests } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { isModelledElsewhere } from '../build/installation.js';
import { describeKinds, describeObjects } from './assumptions.js';
import { assumeCrds, type BroughtKind } from './crds.js';
import { assumeObjects, needsIn } from './objects.js';
import { type Survey, soundsClusterScoped } from './survey.js';

type Provides = Scenario['cluster']['provides'];

/** What the cluster is taken to have beside the repository's manifests, over both commits. */
export class Assumed {
  readonly provides: Provides;
  readonly crds: readonly KubeObject[];
  readonly chartCrds: Record<ObjectKey, Manifests> = {};
  readonly sentences: readonly string[];
  /** Secrets that the change takes out of Git and has an operator make instead. They are there throughout. */
  readonly handedOver: ReadonlySet<ObjectKey>;
  /** In Git, but applied by hand with the bootstrap. */
  readonly seeds: Manifests;

  constructor(head: Survey, base: Survey | undefined, given: Provides) {
    // An object that the change removes from Git is not assumed to exist, or its removal would go unnoticed.
    const wanted = [...assumeObjects(head)];
    this.handedOver = new Set(
      wanted.map(([key]) => key).filter((key) => base?.created.has(key) && hasMaker(head, key)),
    );
    const added = wanted.filter(([key]) => this.handedOver.has(key) || !base?.created.has(key));
    const objects = new Map(
      [...(base ? assumeObjects(base) : []), ...added].filter(([key]) => !given.objects.includes(key)),
    );
    const outside = outsideKinds(head, base);
    const kinds = outside.filter(({ kind }) => !given.kinds.includes(kind));
    const brought = kinds.filter(({ releases }) => releases.length > 0);
    for (const { releases, crd } of brought) {
      for (const release of releases) this.chartCrds[release] = [...(this.chartCrds[release] ?? []), crd];
    }
    this.crds = outside
      .filter((each) => soundsClusterScoped(parseKey(each.kind).kind) || brought.includes(each))
      .map(({ crd }) => crd);
    const { inventory } = (base ?? head).walk;
    const seeds = [...objects].flatMap(([key, reason]) => (reason === 'seed' && inventory.get(key)?.manifest) || []);
    this.seeds = seeds.filter(({ metadata }) => metadata.namespace === 'flux-system');
    const provided = [...objects.keys()].filter((key) => !this.seeds.some((seed) => keyOf(seed) === key));
    this.provides = {
      objects: [...new Set([...given.objects, ...provided, ...awaitedParts(head)])],
      kinds: given.kinds,
    };
    this.sentences = [...describeKinds(kinds), ...describeObjects(objects)];
  }
}

/** A kind that the base already uses has its CRD by the time of the change, wherever that came from. */
function outsideKinds(head: Survey, base: Survey | undefined): BroughtKind[] {
  if (!base) return assumeCrds(head);
  const old = assumeCrds(base).map((kind) => ({ ...kind, releases: [] }));
  const added = assumeCrds(head).filter(
    ({ kind }) => !old.some((one) => one.kind === kind) && !base.definedKinds.has(kind),
  );
  return [...old, ...added];
}

/** Whether something like an ExternalSecret, a SealedSecret or a Certificate names the Secret. */
function hasMaker({ manifests, created }: Survey, key: ObjectKey): boolean {
  const { groupKind, namespace, name } = parseKey(key);
  const makes = ({ apiVersion, metadata, spec }: KubeObject): boolean =>
    /\..*\//.test(apiVersion) &&
    !/(k8s|fluxcd)\.io\//.test(apiVersion) &&
    metadata.namespace === namespace &&
    [metadata.name, textAt(spec, 'target', 'name'), textAt(spec, 'secretName')].includes(name);
  return groupKind === 'Secret' && !created.has(key) && manifests.some(makes);
}

/** The parts of Flux's own installation that a health check waits for. */
function awaitedParts({ manifests }: Survey): ObjectKey[] {
  const installed = new Set(manifests.filter(isModelledElsewhere).map(keyOf));
  return manifests.flatMap(needsIn).flatMap(({ key }) => (installed.has(key) ? [key] : []));
}
