// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, `reconcile` up to `apply`.

import { displayKey, type KubeObject, keyOf, parseKey } from '../../kubernetes/object.js';
import { asObject, isEmpty, withFields } from '../../kubernetes/plain-data.js';
import { readPrebuilt } from '../../remotes/prebuilt.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, rewording, wrapping } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import { nameOf } from '../common/resource-id.js';
import { type Artifact, downloadArtifact } from '../source/artifact.js';
import { type Build, type BuildResult, buildOverlay, postBuild } from './build.js';
import type { KustomizeSettings, Reconcile } from './context.js';
import { importKeys, readConfig, requireClient, requireDecryption } from './credentials.js';
import { rememberIntent } from './intent.js';
import { say } from './messages.js';
import { warnOfLostLabels } from './normalize.js';
import { inApplyOrder } from './order.js';
import { unbuiltFields } from './overlay-fields.js';
import { roundTrip } from './round-trip.js';
import { staysEncrypted } from './sops.js';
import { specOf, variableKeysOf } from './spec.js';
import { isSubstitutionDisabled, type Strictness } from './substitute.js';

/** Downloads the artifact and builds its manifests, in apply order. A failure's reason is that of Ready. */
export const render = call((reconcile: Reconcile & { readonly artifact: Artifact }, client): Manifests => {
  const { object, settings } = reconcile;
  const content = rewording(
    (failure) => ({ ...failure, ...say.downloadFailed({ error: failure.message }) }),
    () => downloadArtifact(client, reconcile.artifact),
  );
  const build = content.assumed ? { manifests: [] } : buildOverlay(object, content.files ?? {});
  // The path is checked before the credentials, and kustomize runs after.
  if ('failure' in build && build.failure.reason === 'ArtifactFailed') fail(build.failure);
  requireClient(client, reconcile);
  const keys = importKeys(client, reconcile);
  const { manifests: built, empty } = succeeded(build);
  if (content.assumed) return [];
  if (!readPrebuilt(content.files ?? {}, object)) for (const text of unbuiltFields(object)) client.assume(text);
  requireDecryption(client, reconcile, keys, built);
  const first = built.find((manifest) => !isSubstitutionDisabled(manifest));
  const sources = first ? variableSources(client, object, first) : [];
  const { manifests } = succeeded(postBuild(object, built, sources, strictnessOf(settings), client));
  if (specOf(object).kubeConfig) return [];
  const { emptyFolderFailsBuild, emptyListFailsBuild } = settings.behaviours;
  if (empty && (empty === 'list' ? emptyListFailsBuild : emptyFolderFailsBuild)) fail(say.folderEmpty({}, client));
  warnOfLostLabels(client, built);
  rememberIntent(client.tx, client.key, manifests);
  return inApplyOrder(manifests, settings).map((manifest) => normalized(client, manifest, reconcile));
});

const succeeded = (build: BuildResult): Build => ('failure' in build ? fail(build.failure) : build);

function strictnessOf(settings: KustomizeSettings): Strictness {
  const { strictSubstitutionGate, strictSubstitutionByDefault = false } = settings.behaviours;
  if (!strictSubstitutionGate || !featureGate(settings, 'StrictPostBuildSubstitutions', strictSubstitutionByDefault)) {
    return 'none';
  }
  return strictSubstitutionByDefault ? 'all' : 'bare';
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

export const APPLIED_ENCRYPTED =
  'It is applied with its values still encrypted, as its Kustomization has no decryption.';

/**
 * The controller looks for `sops` only after the round trip through the Secret's Go type, which drops that field unless
 * ciphertext in `data` makes it fail. So encrypted `stringData` is applied as it is.
 */
function normalized(client: Client, manifest: KubeObject, { settings }: Reconcile): KubeObject {
  const { convertsStringData } = settings.behaviours;
  const isEncrypted = manifest.kind === 'Secret' && manifest.sops !== undefined;
  if (isEncrypted && !staysEncrypted(manifest, client)) {
    if (!convertsStringData || !isEmpty(asObject(manifest.data))) {
      fail(say.stillEncrypted({ object: displayKey(keyOf(manifest)) }));
    }
    client.warn(APPLIED_ENCRYPTED, keyOf(manifest));
  }
  const plain = withFields(manifest, { status: undefined, ...(isEncrypted && { sops: undefined }) });
  return roundTrip(client, plain, settings.behaviours);
}
