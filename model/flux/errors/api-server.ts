import { cause, defineSites, whether } from './site.js';

/** The API server does not serve a kind, or does not let a request through. */
export const API_SERVER = defineSites(
  'kubernetes/apiserver and kubernetes/apimachinery, as of 1.34; controller-runtime pkg/client/apiutil; fluxcd/pkg ssa/v0.76.1',
  {
    kindUnknown: {
      says: [
        'no matches for kind',
        'ensure CRDs are installed first',
        'the server could not find the requested resource',
        "the server doesn't have a resource type",
        'no matches for {group}, Resource=',
      ],
      within:
        /^(?!.*(?:toolkit\.fluxcd\.io(?:\/v\w+[':]|\))|matches for \S+toolkit|namespace not specified|kustomize\.config|current release manifest))/,
      means: 'The cluster does not serve that kind in that version.',
      retry: 'futile',
      causes: [
        cause(
          'That version of a built-in kind was removed from this version of Kubernetes.',
          'Use the current apiVersion, or a newer chart.',
          { only: /'(?:extensions|policy|batch|apps|autoscaling|[\w.]+\.k8s\.io)\/v\dbeta\d'/, clue: /./ },
        ),
        cause(
          'Its CRD comes from a HelmRelease or an operator that is applied together with it. The failed check keeps that from being applied too, so the CRD never comes.',
          'Move the object to a Kustomization or a HelmRelease that has dependsOn on the one with the CRD.',
        ),
        cause(
          'Its CRD was never installed, or does not have that version.',
          'Install or upgrade the CRD, or correct apiVersion and kind. Helm upgrades CRDs only with upgrade.crds: CreateReplace.',
        ),
        cause(
          'The CRD was there, and was removed while objects of it are still listed.',
          'Put the CRD back until they are gone.',
        ),
      ],
      check: 'kubectl api-resources',
    },
    fluxVersionUnknown: {
      says: [
        "no matches for kind '{kind}' in version '{group}.toolkit.fluxcd.io/{version}'",
        'no matches for {group}.toolkit.fluxcd.io/',
        'toolkit.fluxcd.io/{version}: the server could not find the requested resource',
        'could not find the requested resource ({request}.toolkit.fluxcd.io',
      ],
      means: "The cluster's Flux CRDs do not serve that kind in that version.",
      retry: 'futile',
      causes: [
        cause(
          'The image controllers are not installed. They are not among the defaults.',
          'Bootstrap with --components-extra=image-reflector-controller,image-automation-controller.',
          { only: /image\.toolkit/ },
        ),
        cause(
          'The manifest, the flux command or a controller is newer than the CRDs in the cluster.',
          'Upgrade Flux with its CRDs, or use the apiVersion that the cluster has.',
        ),
        cause(
          'An upgrade of Flux removed this beta version, and a manifest or a chart still uses it.',
          'Run flux migrate, and update apiVersion in Git.',
        ),
        cause('Flux is not installed in this cluster, or its CRDs were deleted.', 'Check the context, or install it.'),
      ],
      check: 'kubectl api-resources | grep fluxcd',
    },
    overlayApplied: {
      says: ["in version 'kustomize.config.k8s.io/"],
      means: "kustomize's own kustomization.yaml is being applied as if it were an object.",
      retry: 'futile',
      fix: 'Name the file exactly kustomization.yaml, and list its folder under resources, not the file. A Flux Kustomization has the group kustomize.toolkit.fluxcd.io.',
    },
    namespaceUnset: {
      says: [
        'namespace not specified',
        'an empty namespace may not be set',
        'is namespace scoped, but namespace is not set',
      ],
      on: ['Kustomization'],
      role: 'opaque',
      means: 'An object of a namespaced kind has no namespace. Unlike kubectl, Flux does not fall back on default.',
      retry: 'futile',
      fix: 'Set metadata.namespace, namespace: in kustomization.yaml, or spec.targetNamespace.',
    },
    namespaceDiffers: {
      says: ['does not match the namespace sent on the request', 'does not match the namespace on the request'],
      means: 'The object names another namespace than the request, as when its kind has none.',
      retry: 'futile',
      fix: 'Take the namespace off the object, or keep it out of the reach of namespace: and targetNamespace.',
    },
    namespaceMissing: {
      says: ["namespaces '{name}' not found"],
      means: 'The namespace of an object does not exist.',
      retry: 'futile',
      causes: [
        cause(
          'Nothing creates it, or only something that is applied later.',
          'Add a Namespace to the same Kustomization, or to one that it depends on.',
          { as: 'absent' },
        ),
        cause(
          'install.createNamespace makes only the targetNamespace: not that of the HelmRelease itself, nor its storageNamespace.',
          'Create the namespace in Git, and with a kubeConfig set storageNamespace.',
          { clue: /createNamespace|kubeConfig/ },
        ),
      ],
      check: 'kubectl get namespaces',
      needs: ['absent'],
    },
    namespaceTerminating: {
      says: ['because it is being terminated', 'custom resource definition is terminating'],
      means: 'The namespace or the CRD is being deleted, so nothing can be created in it.',
      retry: 'hopeful',
      fix: 'Let the deletion finish. Its conditions name the objects whose finalizers hold it up.',
    },
    notPermitted: {
      says: ["User '{user}' cannot", 'attempting to grant RBAC permissions not currently held'],
      role: 'opaque',
      means: 'RBAC does not let the account in the message do that.',
      retry: 'futile',
      causes: [
        cause(
          "The controller's own role lacks that right, or its binding names another namespace than the one that Flux runs in.",
          "Correct the controller's ClusterRole or its binding.",
          { only: /serviceaccount:[\w-]+:[\w-]+-controller'/, clue: /./ },
        ),
        cause(
          'Flux is locked down with --default-service-account, and the object names no account of its own.',
          'Set spec.serviceAccountName to an account that has the rights.',
          {
            only: /serviceaccount:[\w-]+:default'/,
            clue: /./,
            shown: whether('Kustomization', ({ spec }) => !spec?.serviceAccountName),
          },
        ),
        cause(
          'The account lacks a role for that resource in that namespace. A tenant has none for cluster-wide kinds.',
          'Bind a role to it, or let an admin apply the object.',
        ),
        cause(
          'The binding names another account or namespace. Flux acts as the account in the namespace of its own object, even if there is none.',
          'Correct the binding or spec.serviceAccountName.',
        ),
      ],
      check: 'kubectl auth can-i --list --as=system:serviceaccount:NAMESPACE:ACCOUNT',
    },
    notLoggedIn: {
      says: [
        'the server has asked for the client to provide credentials',
        'You must be logged in to the server',
        ': Unauthorized',
      ],
      within: /^(?!.*(?:\/v2\/|chart pull|registry|scan failed|clone|unauthorized: ))/i,
      role: 'vague',
      means: 'The API server does not accept the token that was sent.',
      retry: 'hopeful',
      causes: [
        cause(
          'The token in the kubeconfig has expired.',
          'Refresh the Secret of spec.kubeConfig, or use workload identity.',
          { clue: /kubeConfig/i },
        ),
        cause(
          'The controller goes on using a token that has expired, or whose ServiceAccount was made anew.',
          'Restart the controller, and upgrade Flux.',
          { as: 'aged' },
        ),
      ],
      needs: ['aged'],
    },
    serverUnreachable: {
      says: [
        'Kubernetes cluster unreachable',
        'failed to get server groups',
        'failed to get API group resources',
        'failed to get restmapping',
        'Failed to get API Group-Resources',
      ],
      within: /dial tcp|i\/o timeout|handshake timeout/,
      role: 'opaque',
      means: 'The API server could not be reached.',
      retry: 'hopeful',
      causes: [
        cause(
          'No kubeconfig was found, so the program tries localhost.',
          'Give it the kubeconfig, or mount the token of its ServiceAccount.',
          { only: /localhost|127\.0\.0\.1/, clue: /./ },
        ),
        cause(
          'The pod network does not carry the request: the CNI or kube-proxy is not ready, or a NetworkPolicy or a firewall is in the way.',
          'Mend that. A CNI cannot be installed by pods that need it.',
        ),
        cause('The request goes to a proxy.', 'Add the address of the API server to NO_PROXY.', { clue: /_proxy/i }),
        cause(
          'The control plane is down, or the cluster of spec.kubeConfig is gone or private.',
          'Check that address.',
        ),
      ],
    },
    discoveryFails: {
      says: [
        'unable to retrieve the complete list of server APIs',
        'the server is currently unable to handle the request',
        'stale GroupVersion discovery',
      ],
      role: 'vague',
      means: 'The API group in the message could not be listed.',
      retry: 'hopeful',
      causes: [
        cause(
          'An aggregated API, such as metrics, is registered, and its pods are down.',
          'Mend or delete that APIService.',
        ),
        cause('The API server is out of reach or overloaded.', 'Check the control plane.'),
      ],
      check: 'kubectl get apiservices',
    },
    serverBusy: {
      says: [
        'etcdserver: request timed out',
        'etcdserver: leader changed',
        'the server was unable to return a response in the time allotted',
        'the server has received too many requests',
        'database space exceeded',
        'database is locked',
      ],
      means: 'The API server or its database is overloaded.',
      retry: 'hopeful',
      fix: 'Relieve the control plane, or reconcile less often.',
    },
    writeConflict: {
      says: ['the object has been modified; please apply your changes'],
      means: 'A write was based on an old resourceVersion of the object.',
      retry: 'passing',
      causes: [
        cause('Two writers changed it at the same moment, which the next try mends.', 'Wait.'),
        cause('The manifest in Git has a metadata.resourceVersion.', 'Take it out.', {
          only: /dry-run|apply/,
          clue: /./,
        }),
      ],
    },
    serverFieldsInGit: {
      says: [
        'metadata.managedFields must be nil',
        'resourceVersion should not be set on objects to be created',
        'uid mismatch',
        'Precondition failed: UID',
        'metadata.resourceVersion: Invalid value',
      ],
      role: 'opaque',
      means:
        'The object was sent with a uid, a resourceVersion or managedFields that do not fit the one in the cluster.',
      retry: 'futile',
      fix: 'Take the fields that the server sets out of the manifest.',
    },
    fieldConflict: {
      says: ['Apply failed with {count} conflict', 'conflict occurred while applying object'],
      role: 'opaque',
      means: 'Another field manager, which the message names, owns a field that this apply would change.',
      retry: 'futile',
      fix: 'Leave the field to one of them, or force the apply once.',
    },
    oldVersionStored: {
      says: [
        'request to convert CR to an invalid group/version',
        'request to convert CR from an invalid group/version',
        'must appear in spec.versions',
        'status.storedVersions',
      ],
      role: 'opaque',
      means:
        'Objects in the cluster, or their managedFields, are still recorded in an API version that the applied CRD does not have.',
      retry: 'futile',
      causes: [
        cause(
          'An upgrade drops an old version before its objects were migrated.',
          "Migrate them first. For Flux's own CRDs, run flux migrate.",
        ),
        cause(
          'The CRD that is applied is older than the one in the cluster, as after a downgrade, or an upgrade that was not made in Git.',
          'Put the newer CRD in Git. For Flux, bootstrap again with the newer command.',
        ),
      ],
      check: 'kubectl get crds -o custom-columns=NAME:.metadata.name,STORED:.status.storedVersions',
    },
    tooLong: {
      says: [
        'Too long: must have at most',
        'Too long: may not be more than',
        'Too long: may not be longer than',
        'Request entity too large',
        'etcdserver: request is too large',
        'trying to send message larger than max',
      ],
      means: 'An object, or one of its fields, is larger than the API server allows.',
      retry: 'futile',
      causes: [
        cause(
          'Helm keeps the whole chart in a Secret of at most 1 MiB, and the chart has too much in it.',
          'Leave files out with .helmignore, or install its CRDs apart.',
          { only: /sh\.helm|helm/i, clue: /./ },
        ),
        cause(
          'A client-side apply copies the whole object to an annotation.',
          'Apply it server-side, as Flux does from 0.18.',
          { only: /annotations/, clue: /./ },
        ),
        cause('The object, or a message in its status, is too large.', 'Split it.'),
      ],
    },
  },
);
