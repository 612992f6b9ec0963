import type { Table } from './table.js';

export const Kustomization: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.18.0..2.8.0 v1:2.0.0-rc.1..',
  fields: `
spec object
  buildMetadata string[] each:enum=originAnnotations|transformerAnnotations @ 2.9.0..
  commonMetadata object @ v1,v1beta2:2.0.0-rc.1..
    annotations string{}
    labels string{}
  components string[] @ v1,v1beta2:0.38.0..
  decryption object
    provider string required enum=sops
    secretRef object
      name string required
    serviceAccountName string @ v1:2.6.0..
  deletionPolicy string @ v1:2.5.0..
    + enum=MirrorPrune|Delete|Orphan @ ..2.6.0
    + enum=MirrorPrune|Delete|WaitForTermination|Orphan @ 2.6.0..
  dependsOn object[]
    name string required
    namespace string
    readyExpr string @ v1:2.7.0..
  force boolean default=false
  healthCheckExprs object[] @ v1:2.5.0..
    apiVersion string required
    current string required
    failed string
    inProgress string
    kind string
      + required @ ..2.9.0
  healthChecks object[]
    apiVersion string
    kind string required
    name string required
    namespace string
  ignore object[] @ 2.9.0..
    paths string[] required
    target object
      annotationSelector string
      group string
      kind string
      labelSelector string
      name string
      namespace string
      version string
  ignoreMissingComponents boolean @ v1:2.7.0..
  images object[]
    digest string
    name string required
    newName string
    newTag string
  interval string required
    + pattern=duration @ v1,v1beta2:0.35.0..
  kubeConfig object
    + rule=someKubeConfig @ 2.7.0..
    + rule=oneKubeConfig @ 2.7.0..
    configMapRef object @ 2.7.0..
      name string required
    secretRef object
      + required @ v1,v1beta2:0.36.0..2.7.0 v1beta1:2.4.0..
      key string @ v1,v1beta2:0.30.0..
      name string required
  namePrefix string minLength=1 maxLength=200 @ v1:2.3.0..
  nameSuffix string minLength=1 maxLength=200 @ v1:2.3.0..
  patches object[]
    patch string
      + required @ 2.0.0-rc.1..
    target object
      annotationSelector string
      group string
      kind string
      labelSelector string
      name string
      namespace string
      version string
  patchesJson6902 object[] @ v1beta1,v1beta2
    patch object[] required
      from string
      op string required enum=test|remove|add|replace|move|copy
      path string required
      value any open
    target object required
      annotationSelector string
      group string
      kind string
      labelSelector string
      name string
      namespace string
      version string
  patchesStrategicMerge any[] each:open @ v1beta1,v1beta2
  path string
  postBuild object
    substitute string{}
    substituteFrom object[]
      kind string required enum=Secret|ConfigMap
      name string required minLength=1 maxLength=253
      optional boolean default=false @ v1,v1beta2:0.27.0..
    substituteStrategy string enum=WithVariables|Always @ 2.9.0..
  prune boolean required
  retryInterval string
    + pattern=duration @ v1,v1beta2:0.35.0..
  serviceAccountName string
  sourceRef object required
    apiVersion string
    kind string required
      + enum=GitRepository|Bucket @ v1beta1 v1beta2:..0.32.0
      + enum=OCIRepository|GitRepository|Bucket @ v1:..2.7.0 v1beta2:0.32.0..
      + enum=OCIRepository|GitRepository|Bucket|ExternalArtifact @ v1:2.7.0..
    name string required
    namespace string
  suspend boolean
  targetNamespace string minLength=1 maxLength=63
  timeout string
    + pattern=shortDuration @ v1beta2:0.35.0..0.36.0
    + pattern=duration @ v1,v1beta2:0.36.0..
  validation string enum=none|client|server @ v1beta1,v1beta2
  wait boolean @ v1,v1beta2
status object open default={"observedGeneration":-1}`,
};
