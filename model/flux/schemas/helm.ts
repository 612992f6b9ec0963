import type { Table } from './table.js';

export const HelmRelease: Table = {
  served: 'v2beta1:..2.7.0 v2beta2:2.2.0..2.8.0 v2:2.3.0..',
  fields: `
spec object
  + rule=chartOrRef @ v2,v2beta2:2.3.0..
  chart object
    + required @ v2beta1:..2.3.0 v2beta1:2.4.0.. v2beta2:..2.3.0
    metadata object @ 2.0.0-rc.1..
      annotations string{}
      labels string{}
    spec object required
      chart string required
        + minLength=1 maxLength=2048 @ v2,v2beta2
      ignoreMissingValuesFiles boolean @ v2,v2beta2:2.3.0..
      interval string
        + pattern=duration @ 0.35.0..
      reconcileStrategy string enum=ChartVersion|Revision default=ChartVersion @ 0.18.0..
      sourceRef object required
        apiVersion string
        kind string enum=HelmRepository|GitRepository|Bucket
          + required @ 2.4.0..
        name string required minLength=1 maxLength=253
        namespace string minLength=1 maxLength=63
      valuesFile string @ v2beta1,v2beta2
      valuesFiles string[]
      verify object @ 0.36.0..
        provider string required default=cosign
          + enum=cosign @ v2beta1 v2beta2:..2.3.0
          + enum=cosign|notation @ v2,v2beta2:2.3.0..
        secretRef object
          name string required
      version string default=*
  chartRef object @ 2.3.0..
    apiVersion string
    kind string required
      + enum=OCIRepository|HelmChart @ v2,v2beta1:..2.7.0 v2beta2
      + enum=OCIRepository|HelmChart|ExternalArtifact @ v2:2.7.0..
    name string required minLength=1 maxLength=253
    namespace string minLength=1 maxLength=63
  commonMetadata object @ v2:2.7.0..
    annotations string{}
    labels string{}
  dependsOn object[]
    name string required
    namespace string
    readyExpr string @ v2:2.7.0..
  driftDetection object @ v2,v2beta1:2.2.1.. v2beta2
    ignore object[]
      paths string[] required
      target object
        annotationSelector string
        group string
        kind string
        labelSelector string
        name string
        namespace string
        version string
    mode string enum=enabled|warn|disabled
  healthCheckExprs object[] @ 2.8.0..
    apiVersion string required
    current string required
    failed string
    inProgress string
    kind string
      + required @ ..2.9.0
  install object
    crds string enum=Skip|Create|CreateReplace
    createNamespace boolean
    disableHooks boolean
    disableOpenAPIValidation boolean
    disableSchemaValidation boolean @ v2:2.4.0..
    disableTakeOwnership boolean @ v2:2.5.0..
    disableWait boolean
    disableWaitForJobs boolean
    remediation object
      ignoreTestFailures boolean
      remediateLastFailure boolean
      retries integer
    replace boolean
    serverSideApply boolean @ 2.8.0..
    skipCRDs boolean
    strategy object @ v2:2.7.0..
      + rule=noRemediateInterval
      name string required enum=RemediateOnFailure|RetryOnFailure
      retryInterval string pattern=duration
    timeout string
      + pattern=shortDuration @ 0.35.0..0.36.0
      + pattern=duration @ 0.36.0..
  interval string required
    + pattern=duration @ 0.35.0..
  kubeConfig object
    + rule=someKubeConfig @ 2.7.0..
    + rule=oneKubeConfig @ 2.7.0..
    configMapRef object @ 2.7.0..
      name string required
    secretRef object
      + required @ 0.41.0..2.7.0
      key string @ 0.30.0..
      name string required
  maxHistory integer
  persistentClient boolean @ 2.0.0-rc.1..
  postRenderStrategy string enum=nohooks|combined|separate @ 2.9.0..
  postRenderers object[]
    kustomize object
      images object[]
        digest string
        name string required
        newName string
        newTag string
      patches object[] @ 0.28.0..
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
      patchesJson6902 object[] @ v2beta1,v2beta2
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
      patchesStrategicMerge any[] each:open @ v2beta1,v2beta2
  releaseName string minLength=1 maxLength=53
  rollback object
    cleanupOnFail boolean
    disableHooks boolean
    disableWait boolean
    disableWaitForJobs boolean
    force boolean
    recreate boolean
    serverSideApply string enum=enabled|disabled|auto @ 2.8.0..
    timeout string
      + pattern=shortDuration @ 0.35.0..0.36.0
      + pattern=duration @ 0.36.0..
  serviceAccountName string
    + minLength=1 maxLength=253 @ v2,v2beta2
  storageNamespace string minLength=1 maxLength=63
  suspend boolean
  targetNamespace string minLength=1 maxLength=63
  test object
    enable boolean
    filters object[] @ v2,v2beta2
      exclude boolean
      name string required minLength=1 maxLength=253
    ignoreFailures boolean
    timeout string
      + pattern=shortDuration @ 0.35.0..0.36.0
      + pattern=duration @ 0.36.0..
  timeout string
    + pattern=shortDuration @ 0.35.0..0.37.0
    + pattern=duration @ 0.37.0..
  uninstall object
    deletionPropagation string enum=background|foreground|orphan default=background @ 2.0.0..
    disableHooks boolean
    disableWait boolean @ 0.27.0..
    keepHistory boolean
    timeout string
      + pattern=shortDuration @ 0.35.0..0.36.0
      + pattern=duration @ 0.36.0..
  upgrade object
    chartNameChangeStrategy string enum=InPlaceUpdate|Reinstall @ 2.9.0..
    cleanupOnFail boolean
    crds string enum=Skip|Create|CreateReplace
    disableHooks boolean
    disableOpenAPIValidation boolean
    disableSchemaValidation boolean @ v2:2.4.0..
    disableTakeOwnership boolean @ v2:2.5.0..
    disableWait boolean
    disableWaitForJobs boolean
    force boolean
    preserveValues boolean
    remediation object
      ignoreTestFailures boolean
      remediateLastFailure boolean
      retries integer
      strategy string enum=rollback|uninstall
    serverSideApply string enum=enabled|disabled|auto @ 2.8.0..
    strategy object @ v2:2.7.0..
      + rule=retryIntervalOnly
      name string required enum=RemediateOnFailure|RetryOnFailure
      retryInterval string pattern=duration
    timeout string
      + pattern=shortDuration @ 0.35.0..0.36.0
      + pattern=duration @ 0.36.0..
  values any open
  valuesFrom object[]
    kind string required enum=Secret|ConfigMap
    literal boolean @ 2.9.0..
    name string required minLength=1 maxLength=253
    optional boolean
    targetPath string
      + pattern=valuesPath maxLength=250 @ 0.33.0..
    valuesKey string
      + pattern=dataKey maxLength=253 @ 0.33.0..
  waitStrategy object @ 2.8.0..
    name string required enum=poller|legacy
status object open default={"observedGeneration":-1}`,
};
