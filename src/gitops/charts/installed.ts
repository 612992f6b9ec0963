import { attempt } from '../../../model/flux/common/calls.js';
import { transformed } from '../../../model/flux/helm/post-render.js';
import { isHook } from '../../../model/flux/helm/render.js';
import type { Rendering } from '../../../model/flux/helm/rendering.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { pluralOf } from '../../../model/kubernetes/builtin/catalog.js';
import { groupKindOf, type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { withPath } from '../../../model/kubernetes/plain-data.js';
import { Kinds } from '../../scenario/kinds.js';
import { soundsClusterScoped } from '../assume/survey.js';
import { isModelledElsewhere } from '../build/installation.js';
import { isFlux, listAt } from '../read/fields.js';
import type { ReleaseInput } from './release-input.js';
import type { RenderedRelease } from './render-release.js';

/** The models stand for Flux's own installation, and nothing has built what a chart's Kustomization would apply. */
const isLeftOut = (object: KubeObject): boolean => isModelledElsewhere(object) || isFlux(object, 'Kustomization');

export const installsMore = (object: KubeObject): boolean => fluxKindOf(object)?.installs === true;

export const modelled = (rendering: Rendering): Rendering => ({
  ...rendering,
  crds: rendering.crds.filter((object) => !isLeftOut(object)),
  manifests: rendering.manifests.filter((object) => !isLeftOut(object)),
});

/** What the release puts in the cluster, after its post-renderers and in its namespace. */
export function installedBy({ manifest, namespace }: ReleaseInput, { rendering }: RenderedRelease): KubeObject[] {
  if (manifest.spec?.kubeConfig) return [];
  const { crds, manifests } = modelled(rendering);
  const isTested = manifest.spec?.test !== undefined;
  const running = manifests.filter(
    (object) => isTested || !isHook(object) || !/^test/.test(String(object.metadata.annotations?.['helm.sh/hook'])),
  );
  const patched = attempt(() => transformed(manifest, running));
  const all = [
    ...(textAt(manifest.spec, 'install', 'crds') === 'Skip' ? [] : crds),
    ...(patched.failure ? running : patched.value),
  ];
  const kinds = new Kinds(all);
  return all.map((object) => {
    const isNamespaced = kinds.isNamespaced(groupKindOf(object)) && !soundsClusterScoped(object.kind);
    return withPath(
      object,
      ['metadata', 'namespace'],
      isNamespaced ? (object.metadata.namespace ?? namespace) : undefined,
    );
  });
}

/** An operator or a hook can create what the chart's roles allow. A part that was not seen may hold more. */
export function mayMakeOf(
  { namespace, manifest }: ReleaseInput,
  { rendering, stubs }: RenderedRelease,
): (key: ObjectKey) => boolean {
  const { manifests, isGuess, error } = rendering;
  const rules = manifests
    .filter(({ kind }) => /^(Cluster)?Role$/.test(kind))
    .flatMap((role) => listAt(role, 'rules').map((rule) => ({ rule, isLocal: role.kind === 'Role' })));
  const isAdmin = manifests.some(
    (object) => object.kind === 'ClusterRoleBinding' && textAt(object.roleRef, 'name') === 'cluster-admin',
  );
  const appliesMore = manifests.some(installsMore);
  const isPartial = isGuess === true || error !== undefined || stubs.length > 0;
  return (key) => {
    const { kind, namespace: home } = parseKey(key);
    if (manifest.spec?.kubeConfig) return false;
    if (appliesMore || (isPartial && (kind === 'CustomResourceDefinition' || home === namespace))) return true;
    // Many operators may create namespaces, and next to none makes one that other manifests then use.
    if (kind === 'Namespace') return false;
    return (
      isAdmin ||
      rules.some(({ rule, isLocal }) => {
        const covers = (field: string, word: string): boolean =>
          listAt(rule, field).some((one) => one === '*' || one === word);
        return (
          (!isLocal || home === namespace) &&
          covers('verbs', 'create') &&
          covers('resources', pluralOf(kind)) &&
          covers('apiGroups', parseKey(key).group)
        );
      })
    );
  };
}
