import type { KubeObject, ObjectKey } from '../../kubernetes/object.js';
import type { Account } from '../../kubernetes/workloads/access.js';
import type { Settings } from '../../runtime/definition.js';
import type { Manifests } from '../../world/action.js';
import type { PatchOptions } from '../common/patch-stage.js';
import { flagValue } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import type { Artifact } from '../source/artifact.js';
import type { KustomizeBehaviour } from './behaviours.js';
import type { InventoryEntry } from './inventory.js';
import { FIELD_MANAGER, isMarked } from './keys.js';
import { specOf } from './spec.js';

export type KustomizeSettings = Settings<KustomizeBehaviour>;

/** What the apply has done with one object. */
export type Handled = InventoryEntry & { readonly skipped?: true };

/** The part of the context that every call needs. */
export type Reconcile = Pick<Context, 'object' | 'settings' | 'cleanup'>;

export type Context = ReconcileContext<KustomizeBehaviour> & {
  readonly artifact?: Artifact;
  /** Built, and waiting for their stage. */
  readonly pending?: Manifests;
  /** What the dry runs of the present stage found to differ. */
  readonly changed?: Manifests;
  readonly handled?: readonly Handled[];
  /** What the finished stages created or configured. */
  readonly changeLog?: readonly string[];
  /** What the next wait is for. */
  readonly awaited?: readonly ObjectKey[];
  /** How the fields that kubectl manages are taken over, if they are. */
  readonly cleanup?: 'merge' | 'rename';
  /** Entries to prune. */
  readonly stale?: readonly InventoryEntry[];
};

/** The account that the Kustomization acts as, if any. On another cluster, nothing is known of accounts. */
export function accountOf({ object, settings }: Reconcile): Account | undefined {
  const { serviceAccountName, kubeConfig } = specOf(object);
  const fallback = settings.behaviours.tenancyFlags && flagValue(settings, 'default-service-account');
  const name = serviceAccountName || fallback;
  return name && !kubeConfig ? { namespace: object.metadata.namespace ?? '', name } : undefined;
}

/** From Flux 0.26 an apply takes over the updates of `kustomize-controller`, so the status has another manager. */
export const statusWriter: PatchOptions<Context> = {
  manager: ({ settings }) => (settings.behaviours.finalizerByUpdate ? FIELD_MANAGER : `gotk-${FIELD_MANAGER}`),
  // From v0.30 conditions and status are two patches. No reader acts on the first alone, so the model makes one.
  wholeStatus: () => true,
};

/** Whether the object is marked not to be applied, or not to be pruned, in a way that this release knows. */
export function isLeftAlone(
  object: KubeObject,
  { settings: { behaviours } }: Reconcile,
  by: 'apply' | 'prune',
): boolean {
  const heedsIgnore = by === 'apply' ? behaviours.ssaPolicyKeys : behaviours.pruningSparesIgnored;
  return (
    (behaviours.reconcileDisabledKey === true && isMarked(object, 'reconcile', 'disabled')) ||
    (heedsIgnore === true && isMarked(object, 'ssa', 'ignore'))
  );
}
