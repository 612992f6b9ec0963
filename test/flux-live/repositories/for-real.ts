import { conditionOf } from '../../../model/flux/common/conditions.js';
import { dependencyKeysOf } from '../../../model/flux/kinds/references.js';
import { inventoryOf, keyOfEntry } from '../../../model/flux/kustomize/inventory.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { eventually } from '../../live/real-server.js';
import { type Api, objectIn } from '../cluster/api.js';
import { namespaceNamed, syncOf } from './draw.js';
import { isReady, type Landing, landingOf } from './landing.js';

const LONGEST_SECONDS = 600;
const KINDS = ['GitRepository.source.toolkit.fluxcd.io', 'Kustomization.kustomize.toolkit.fluxcd.io'];

type Seen = ReadonlyMap<ObjectKey, KubeObject>;

/** Nothing in these repositories is cured by a retry, except a wait for a dependency that then gets Ready. */
function hasEnded(key: ObjectKey, seen: Seen): boolean {
  const object = seen.get(key);
  const { status = 'Unknown', reason } = conditionOf(object, 'Ready') ?? {};
  if (!object || status === 'Unknown') return false;
  // The conditions are written before the rest of the status.
  if (status === 'True') return object.status?.observedGeneration === object.metadata.generation;
  if (reason !== 'DependencyNotReady') return true;
  const hasFailed = (other: ObjectKey): boolean => hasEnded(other, seen) && !isReady(seen.get(other) as KubeObject);
  return dependencyKeysOf(object).some((other) => other.endsWith('/absent') || hasFailed(other));
}

async function create(api: Api, manifest: KubeObject): Promise<void> {
  const { code, body } = await api.create(manifest);
  if (code >= 300) throw new Error(JSON.stringify(body));
}

/** Bootstraps the repository that `url` serves, and waits until each Kustomization has an outcome. */
export async function landForReal(api: Api, namespace: string, url: string): Promise<Landing> {
  const seen = new Map<ObjectKey, KubeObject>();
  const stops = KINDS.map((kind) =>
    api.watch(kind, (object) => object.metadata.namespace === namespace && seen.set(keyOf(object), object)),
  );
  const outcomeOf = async (key: ObjectKey): Promise<KubeObject> => {
    await eventually(key, async () => hasEnded(key, seen), LONGEST_SECONDS);
    return seen.get(key) as KubeObject;
  };
  const madeBy = async (key: ObjectKey): Promise<KubeObject[]> => {
    const kustomization = await outcomeOf(key);
    const made = inventoryOf(kustomization)
      .map(keyOfEntry)
      .filter((other) => other !== key);
    const read = async (other: ObjectKey) =>
      other.startsWith('Kustomization.') ? madeBy(other) : (objectIn(await api.send('GET', other)) ?? []);
    return [kustomization, ...(await Promise.all(made.map(read))).flat()];
  };
  try {
    const [source, root] = syncOf(namespace, url) as [KubeObject, KubeObject];
    for (const manifest of [namespaceNamed(namespace), source]) await create(api, manifest);
    if (!isReady(await outcomeOf(keyOf(source)))) throw new Error('the source was not fetched');
    await create(api, root);
    const objects = await madeBy(keyOf(root));
    const kustomizations = objects.filter(({ kind }) => kind === 'Kustomization');
    return landingOf(kustomizations.every(isReady) ? 'holds' : 'violated', objects);
  } finally {
    for (const stop of stops) stop();
  }
}
