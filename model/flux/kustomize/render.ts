// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, `reconcile` up to `apply`.

import { valueAt } from '../../../src/engine/json.js';
import { resourceOfKey } from '../../kubernetes/cluster/server.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { withFields } from '../../kubernetes/plain-data.js';
import { accountExists } from '../../kubernetes/workloads/access.js';
import { readPrebuilt } from '../../remotes/prebuilt.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, rewording, wrapping } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import { type Artifact, downloadArtifact } from '../source/artifact.js';
import { type BuildResult, buildOverlay, postBuild } from './build.js';
import { accountOf, type KustomizeSettings, type Reconcile } from './context.js';
import { rememberIntent } from './intent.js';
import { say } from './messages.js';
import { warnOfLostLabels } from './normalize.js';
import { inApplyOrder } from './order.js';
import { unbuiltFields } from './overlay.js';
import { nameOf } from './resource-id.js';
import { roundTrip } from './round-trip.js';
import { specOf, variableKeysOf } from './spec.js';

export const cachesConfig = (settings: KustomizeSettings): boolean =>
  settings.behaviours.cachesSecrets === true || featureGate(settings, 'CacheSecretsAndConfigMaps');

/** Downloads the artifact and builds its manifests, in apply order. A failure's reason is that of Ready. */
export const render = call((reconcile: Reconcile & { readonly artifact: Artifact }, client): Manifests => {
  const { object, settings } = reconcile;
  const content = rewording(
    (failure) => ({ ...failure, ...say.downloadFailed({ error: failure.message }) }),
    () => downloadArtifact(client, reconcile.artifact),
  );
  const built = content.assumed ? [] : manifestsOf(buildOverlay(object, content.files ?? {}));
  requireCredentials(client, reconcile);
  if (!content.assumed && !readPrebuilt(content.files ?? {}, object)) {
    for (const text of unbuiltFields(object)) client.assume(text);
  }
  if (content.assumed || specOf(object).kubeConfig) return [];
  if (built.length === 0 && settings.behaviours.emptyFolderFailsBuild) fail(say.folderEmpty({}, client));
  const sources = built[0] ? variableSources(client, object, built[0]) : [];
  const manifests = manifestsOf(postBuild(object, built, sources, isStrict(settings), client));
  warnOfLostLabels(client, built);
  rememberIntent(client.tx, client.key, manifests);
  return inApplyOrder(manifests, settings).map((manifest) => normalized(client, manifest, reconcile));
});

function manifestsOf(build: BuildResult): Manifests {
  return 'failure' in build ? fail(build.failure) : build.manifests;
}

function isStrict(settings: KustomizeSettings): boolean {
  const { strictSubstitutionGate, strictSubstitutionByDefault = false } = settings.behaviours;
  return (
    strictSubstitutionGate === true &&
    featureGate(settings, 'StrictPostBuildSubstitutions', strictSubstitutionByDefault)
  );
}

function requireCredentials(client: Client, reconcile: Reconcile): void {
  const account = accountOf(reconcile);
  if (account && reconcile.settings.behaviours.impersonatesByToken && !accountExists(client, account)) {
    fail(say.accountNotFound(account, client));
  }
  const { kubeConfig, decryption } = specOf(reconcile.object);
  const { namespace } = reconcile.object.metadata;
  const requireSecret = (name: string | undefined, complaint: typeof say.keyUnreadable): void => {
    const key = name && objectKey('Secret', namespace, name);
    if (key) wrapping(client, complaint, { namespace, name }, () => readConfig(client, key, false));
  };
  requireSecret(kubeConfig?.secretRef?.name, say.kubeConfigUnreadable);
  requireSecret(decryption?.secretRef?.name, say.keyUnreadable);
}

function variableSources(client: Client, kustomization: KubeObject, first: KubeObject): KubeObject[] {
  const references = specOf(kustomization).postBuild?.substituteFrom ?? [];
  const tolerant = client.settings.behaviours.optionalSubstituteFrom === true;
  return variableKeysOf(kustomization).flatMap((key, index) => {
    const optional = tolerant && references[index]?.optional === true;
    const read = () =>
      wrapping(client, say.variablesUnreadable, parseKey(key), () => readConfig(client, key, optional));
    return wrapping(client, say.postBuildFailed, nameOf(first), read) ?? [];
  });
}

/** The watch on Secrets and ConfigMaps has only their metadata, so without a full cache they are read from the server. */
function readConfig(client: Client, key: ObjectKey, optional: boolean): KubeObject | null {
  const cached = cachesConfig(client.settings);
  const found = cached ? client.getCached(key) : client.get(key);
  if (found || optional) return found;
  const { kind, name } = parseKey(key);
  return fail({ message: `${cached ? kind : resourceOfKey(client, key)} "${name}" not found` });
}

function normalized(client: Client, manifest: KubeObject, { object, settings }: Reconcile): KubeObject {
  const encrypted = valueAt(manifest, 'sops', 'mac') !== undefined;
  if (encrypted && manifest.kind === 'Secret' && !specOf(object).decryption) {
    fail(say.stillEncrypted({ object: displayKey(keyOf(manifest)) }));
  }
  const plain = withFields(manifest, { status: undefined, ...(encrypted && { sops: undefined }) });
  return roundTrip(client, plain, settings.behaviours);
}
