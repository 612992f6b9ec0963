import * as helm from '../helm/messages.js';
import * as kustomize from '../kustomize/messages.js';
import * as source from '../source/messages.js';
import { cause, defineSites } from './site.js';

const SOURCE_KINDS = ['GitRepository', 'HelmRepository', 'OCIRepository', 'Bucket', 'HelmChart', 'ExternalArtifact'];

/** What an object's spec names is not there, or is not what it must be. */
export const REFERENCES = defineSites(
  "each controller's internal/controller; fluxcd/pkg runtime/secrets, runtime/acl, runtime/cel and chartutil",
  {
    secretMissing: {
      says: [
        "secrets '{name}' not found",
        "secret '{name}' not found",
        "configmaps '{name}' not found",
        "ConfigMap '{name}' not found",
        "could not find Secret '{path}'",
        "could not find ConfigMap '{path}'",
      ],
      means:
        "The Secret or ConfigMap was not there when the controller looked. It looks only in the object's own namespace.",
      retry: 'hopeful',
      causes: [
        cause(
          'It was never created, or has another name or namespace.',
          'Create it in the namespace of the object that names it, or correct the name.',
          { as: 'absent' },
        ),
        cause(
          "A kustomize generator gives it a name with a hash, and the reference is not rewritten, since kustomize does not know Flux's fields.",
          'Add a nameReference configuration, or set disableNameSuffixHash.',
          { only: /values|substitute|could not find/i, clue: /(?:configMap|secret)Generator/ },
        ),
        cause(
          'The Kustomization that needs it is also the one that would create it.',
          'Move it to a Kustomization that this one depends on.',
          { only: /substitute|decrypt/i },
        ),
      ],
      check: 'kubectl get secrets,configmaps -n {namespace}',
      needs: ['absent', 'replaced'],
    },
    sourceMissing: {
      says: [
        ...SOURCE_KINDS.map((kind) => `${kind}.source.toolkit.fluxcd.io '{name}' not found`),
        kustomize.say.sourceNotFoundLog,
        "ImageRepository.image.toolkit.fluxcd.io '{name}' not found",
        'referenced ImageRepository does not exist',
        'referenced git repository does not exist',
        'referenced git repository is missing',
      ],
      means:
        'The source that it refers to was not found. A reference without a namespace means the namespace of the object itself.',
      retry: 'hopeful',
      causes: [
        cause(
          'The source is in another namespace, or has another name or kind.',
          'Correct the reference, and give it a namespace.',
        ),
        cause(
          'The source was never applied, for example because no kustomization.yaml lists its file.',
          'Add the source.',
          { as: 'absent' },
        ),
      ],
      check: 'flux get sources all --all-namespaces',
      needs: ['absent'],
    },
    dependencyMissing: {
      says: ["dependency '{path}' not found", helm.say.dependencyUnreadable],
      on: ['Kustomization', 'HelmRelease'],
      role: 'opaque',
      means: 'An entry of spec.dependsOn names an object that was not found.',
      retry: 'hopeful',
      causes: [
        cause(
          'The dependency is in another namespace, or has another name.',
          'Correct the entry, and give it a namespace.',
        ),
        cause(
          'The dependency is of another kind. A Kustomization can depend only on Kustomizations, and a HelmRelease only on HelmReleases.',
          'Depend on a Kustomization that has a health check for it.',
        ),
        cause('The dependency was never applied.', 'Add it, or drop the entry.', { as: 'absent' }),
      ],
      check: 'kubectl get kustomizations,helmreleases --all-namespaces',
      needs: ['absent'],
    },
    accountMissing: {
      says: [
        "ServiceAccount '{name}' not found",
        "serviceaccounts '{name}' not found",
        kustomize.say.cannotPrune,
        'failed to find account to impersonate',
      ],
      means: 'The ServiceAccount to act as was not found in the namespace of the object.',
      retry: 'hopeful',
      causes: [
        cause('It was never created there, or was deleted first.', 'Create it, or correct spec.serviceAccountName.', {
          as: 'absent',
        }),
      ],
      check: 'kubectl get serviceaccounts -n {namespace}',
      needs: ['absent'],
    },
    crossNamespace: {
      says: [
        'cross-namespace references have been blocked',
        'cross-namespace references are not allowed',
        'access denied to cross-namespace sources',
      ],
      means: 'It refers to an object in another namespace, and its controller runs with --no-cross-namespace-refs.',
      retry: 'stalled',
      fix: 'Put the object that it refers to in the same namespace, or drop the flag.',
      needs: [],
    },
    accessList: {
      says: ["can't be accessed due to missing ACL labels", "can't be accessed due to ACL labels mismatch"],
      on: ['ImagePolicy'],
      means: 'The ImageRepository is in another namespace, and its spec.accessFrom does not admit this one.',
      retry: 'futile',
      fix: 'Add a namespaceSelector for this namespace to spec.accessFrom.',
      needs: [],
    },
    valuesKeyMissing: {
      says: [helm.say.valuesKeyMissing],
      on: ['HelmRelease'],
      means:
        'The Secret or ConfigMap of spec.valuesFrom exists, but lacks the key. Without valuesKey, the key is values.yaml.',
      retry: 'futile',
      fix: 'Rename the key, or set valuesKey to the one that is there.',
      check: 'kubectl describe secrets,configmaps -n {namespace}',
      needs: [],
    },
    valuesUnreadable: {
      says: [
        'unable to read values from key',
        'unable to merge value from key',
        'failed to read values data',
        helm.say.yamlNotMap,
      ],
      on: ['HelmRelease'],
      role: 'opaque',
      means: 'A key of spec.valuesFrom does not hold Helm values.',
      retry: 'futile',
      causes: [
        cause('The key holds a single value, and the entry has no targetPath.', 'Set targetPath.', {
          only: /unmarshal string/,
        }),
        cause(
          'With targetPath the value is parsed as by helm --set, so commas, dots and braces are special.',
          'Quote or escape the value, or give it as YAML without targetPath.',
          { only: /target path|has no value/ },
        ),
        cause(
          'The text is not a YAML mapping: it is misindented, still encrypted, or encoded twice.',
          'Correct the text.',
        ),
      ],
    },
    valuesNotSet: {
      says: [helm.strvals.noValue, helm.strvals.wrongType],
      within: /values reference/,
      on: ['HelmRelease'],
      means:
        'With targetPath the value is parsed as by helm --set, and this one has a comma or another special character.',
      retry: 'futile',
      fix: 'Quote or escape the value, or give it as YAML without targetPath.',
    },
    secretKeysMissing: {
      says: [
        'secret data: required field',
        'secret data: requires a',
        source.secret.halfKeyPair,
        source.secret.noCertificates,
        source.secret.halfBasicAuth,
        source.secret.noProxyAddress,
        source.secret.passwordWithoutUser,
        source.secret.certificateType,
        "signing key secret '{name}' does not contain",
      ],
      means: 'The Secret exists, but does not have the keys that the message names.',
      retry: 'futile',
      fix: 'Give the Secret exactly those keys, with values that are not empty.',
      check: 'kubectl describe secrets -n {namespace}',
      needs: [],
    },
    kubeConfig: {
      says: [
        "KubeConfig secret '{path}' does not contain",
        'failed to load KubeConfig from secret',
        'invalid configuration: no configuration has been provided',
      ],
      on: ['Kustomization', 'HelmRelease'],
      means:
        'No usable kubeconfig was found. The Secret of spec.kubeConfig must have one under the key value or value.yaml.',
      retry: 'futile',
      fix: 'Store a whole kubeconfig under that key, or set spec.kubeConfig.secretRef.key.',
    },
    kubeConfigExec: {
      says: ['getting credentials: exec', 'no Auth Provider found for name'],
      role: 'opaque',
      means: 'The kubeconfig gets its credentials from a program, which cannot be run there.',
      retry: 'futile',
      fix: 'Use a kubeconfig with a token, or workload identity with spec.kubeConfig.configMapRef.',
    },
  },
);
