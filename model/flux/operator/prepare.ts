// Source: controlplaneio-fluxcd/flux-operator v0.58.1 internal/controller/resourceset_controller.go, up to the apply.
import { CRD_KIND, displayKey, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { asObject, isEmpty, withFields } from '../../kubernetes/plain-data.js';
import { healthOf } from '../../kubernetes/workloads/health.js';
import { type Prebuilt, readPrebuilt } from '../../remotes/prebuilt.js';
import { remoteNamed } from '../../remotes/remote.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call } from '../common/calls.js';
import { isReady } from '../common/conditions.js';
import { evaluate } from '../common/expressions.js';
import { fluxKindOf } from '../kinds.js';
import { labelled } from '../kustomize/build.js';
import type { Reconcile } from '../kustomize/context.js';
import { inApplyOrder } from '../kustomize/order.js';
import { roundTrip } from '../kustomize/round-trip.js';
import { copiedFrom, type Dependency, dependenciesOf, namedProvidersOf, RESOURCE_SET, STEP } from './kinds.js';

export type Prepared =
  | { readonly outcome: 'ready'; readonly steps: readonly Manifests[] }
  | { readonly outcome: 'blocked' | 'stalled'; readonly message: string; readonly steps?: undefined };

/** Checks the dependencies and providers, and gives the objects of each step in the order of their apply. */
export const prepare = call((reconcile: Reconcile, client): Prepared => {
  const { object } = reconcile;
  for (const dependency of dependenciesOf(object)) {
    const obstacle = obstacleIn(client, dependency);
    const message = `Retrying dependency check: dependency ${dependency.apiVersion}/${displayKey(dependency.key)} ${obstacle}`;
    if (obstacle) return { outcome: 'blocked', message };
  }
  const absent = namedProvidersOf(object).find((key) => isInGit(client, key) && !client.get(key));
  if (absent) {
    const { namespace, name } = parseKey(absent);
    const message = `failed to compute inputs: failed to get provider ${namespace}/${name}: not found`;
    return { outcome: 'stalled', message };
  }
  const built = expansionOf(client, object);
  if ('error' in built) return { outcome: 'stalled', message: built.error };
  const stepOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[STEP];
  const steps = [...new Set(built.manifests.map(stepOf))].map((step) =>
    built.manifests
      .filter((manifest) => stepOf(manifest) === step)
      .map((manifest) => finished(client, manifest, reconcile)),
  );
  return { outcome: 'ready', steps: steps.map((manifests) => inApplyOrder(manifests, reconcile.settings)) };
});

/** Templates are expanded as a repository is read, so the result is among the files of its newest commit. */
function expansionOf(client: Client, resourceSet: KubeObject): Prebuilt {
  for (const name of Object.keys(client.world.scenario.remotes)) {
    const built = readPrebuilt(remoteNamed(client, name).head?.files ?? {}, resourceSet);
    if (built) return built;
  }
  return { manifests: [] };
}

const isInGit = ({ world }: Client, key: ObjectKey): boolean => world.manifests.some((one) => keyOf(one) === key);

function obstacleIn(client: Client, { key, ready, readyExpr }: Dependency): string | undefined {
  const { groupKind } = parseKey(key);
  const isModelled = fluxKindOf(key) !== undefined || groupKind === RESOURCE_SET;
  if (client.world.scenario.cluster.provides.objects.includes(key)) return undefined;
  if (!isModelled && !isInGit(client, key)) {
    client.assume(
      'A ResourceSet depends on these. No manifest has them, so they are taken to exist and be ready.',
      key,
    );
    return undefined;
  }
  const found = client.get(key);
  if (!found) return 'not found';
  if (!ready || groupKind === CRD_KIND) return undefined;
  const judged = readyExpr && isModelled ? evaluate(readyExpr, found) : undefined;
  if (judged !== undefined) return judged === true ? undefined : `not ready: expression '${readyExpr}'`;
  if (groupKind === RESOURCE_SET) return isReady(found) ? undefined : 'not ready';
  const status = healthOf(client, key);
  return status === 'Current' ? undefined : `not ready: status ${status}`;
}

function finished(client: Client, expanded: KubeObject, { object, settings }: Reconcile): KubeObject {
  const annotations = withFields(asObject(expanded.metadata.annotations), { [STEP]: undefined });
  const metadata = withFields(expanded.metadata, { annotations: isEmpty(annotations) ? undefined : annotations });
  return roundTrip(client, labelled({ ...withCopiedData(client, expanded), metadata }, object), settings.behaviours);
}

/** Source: internal/controller/resourceset_controller_configs.go, `copyResources`. */
function withCopiedData(client: Client, manifest: KubeObject): KubeObject {
  const key = copiedFrom(manifest);
  if (!key) return manifest;
  const source = client.get(key) ?? fail({ message: `failed to copy data from ${key}: not found` });
  // What the cluster provides has no data that can be seen, and a typed Secret without its keys would be refused.
  return withFields(manifest, { data: source.data, type: source.data && (manifest.type ?? source.type) });
}
