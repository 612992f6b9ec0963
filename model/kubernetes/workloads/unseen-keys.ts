// Which Secrets and ConfigMaps get keys that no manifest shows. These rules are assumptions, and reports name them.
import { memoize } from '../../../src/engine/collections.js';
import { valueAt } from '../../../src/engine/json.js';
import type { World } from '../../runtime/definition.js';
import { type KubeObject, keyOf } from '../object.js';
import { asObject } from '../plain-data.js';

/** The annotations and labels that ask a replicator, a generator or a CA injector to fill an object. */
const FILLED = /replicate-from|\/reflects$|autogenerate|\/inject-|sealedsecrets\.bitnami\.com\/(managed|patch)/;
/** Such as ExternalSecret, SealedSecret, Certificate and Bundle. */
const MAKER = /.Secret|^Secret.|^Certificate$|^Bundle$|^OnePasswordItem$/;
const NAME_FIELDS = [['target', 'name'], ['destination', 'name'], ['template', 'metadata', 'name'], ['secretName']];

const makersIn = memoize(({ manifests }: World) => manifests.filter(({ kind }) => MAKER.test(kind)));

function hasMaker(world: World, { metadata: { name, namespace } }: KubeObject): boolean {
  return makersIn(world).some(({ metadata, spec }) => {
    const target = NAME_FIELDS.map((path) => valueAt(spec, ...path)).find(Boolean) ?? metadata.name;
    return target === name && (metadata.namespace ?? namespace) === namespace;
  });
}

/** In a repository, an empty object, or one that Flux creates only once, is there for something else to fill. */
function isPlaceholder({ data, binaryData, metadata }: KubeObject): boolean {
  const isEmpty = Object.keys({ ...asObject(data), ...asObject(binaryData) }).length === 0;
  return isEmpty || /^(IfNotPresent|Merge)$/i.test(String(metadata.annotations?.['kustomize.toolkit.fluxcd.io/ssa']));
}

export function hasUnseenKeys(world: World, holder: KubeObject): boolean {
  const { cluster, assumptions } = world.scenario;
  const { annotations, labels } = holder.metadata;
  return (
    cluster.provides.objects.includes(keyOf(holder)) ||
    holder.type === 'kubernetes.io/service-account-token' ||
    Object.keys({ ...annotations, ...labels }).some((name) => FILLED.test(name)) ||
    hasMaker(world, holder) ||
    (assumptions !== undefined && isPlaceholder(holder))
  );
}
