import type { Table } from './table.js';

export const GitRepository: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.28.0..2.8.0 v1:2.0.0-rc.1..',
  fields: `
spec object
  + rule=azureAccount @ v1:2.7.0..2.9.0
  + rule=azureOrAwsAccount @ 2.9.0..
  accessFrom object @ v1beta1,v1beta2:0.24.0..
    namespaceSelectors object[] required
      matchLabels string{}
  gitImplementation string enum=go-git|libgit2 default=go-git @ v1beta1,v1beta2
  ignore string
  include object[]
    fromPath string
    repository object required
      name string required
    toPath string
  interval string required
    + pattern=duration @ v1,v1beta2:0.35.0..
  provider string @ v1:2.4.0..
    + enum=generic|azure @ ..2.5.0
    + enum=generic|azure|github @ 2.5.0..2.9.0
    + enum=generic|aws|azure|github @ 2.9.0..
  proxySecretRef object @ v1:2.1.0..
    name string required
  recurseSubmodules boolean
  ref object
    branch string
      + default=master @ ..0.20.0
    commit string
    name string @ v1,v1beta2:0.40.0..
    semver string
    tag string
  secretRef object
    name string required
  serviceAccountName string @ v1:2.7.0..
  sparseCheckout string[] @ v1:2.6.0..
  suspend boolean
  timeout string
    + default=20s @ ..0.26.2
    + default=60s @ 0.26.2..
    + pattern=shortDuration @ v1,v1beta2:0.35.0..
  url string required
    + pattern=gitScheme @ ..0.32.0
    + pattern=gitUrl @ 0.32.0..
  verify object
    mode string
      + required enum=head @ v1:..2.1.0 v1beta1,v1beta2
      + enum=head|HEAD|Tag|TagAndHEAD default=HEAD @ v1:2.1.0..
    secretRef object
      + required @ v1,v1beta2:2.0.0-rc.1..
      name string required
status object open
  + default={"observedGeneration":-1} @ 0.24.1..`,
};

export const HelmRepository: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.28.0..2.8.0 v1:2.3.0..',
  fields: `
spec object
  accessFrom object @ 0.24.0..
    namespaceSelectors object[] required
      matchLabels string{}
  certSecretRef object @ v1,v1beta2:2.1.0..
    name string required
  insecure boolean @ v1,v1beta2:2.2.0..
  interval string
    + required @ v1beta1 v1beta2:..2.2.0
    + pattern=duration @ v1,v1beta2:0.35.0..
  passCredentials boolean
  provider string enum=generic|aws|azure|gcp default=generic @ v1,v1beta2:0.33.0..
  secretRef object
    name string required
  suspend boolean
  timeout string
    + default=60s @ v1beta1 v1beta2:..2.2.0
    + pattern=shortDuration @ v1,v1beta2:0.35.0..
  type string enum=default|oci @ v1,v1beta2:0.31.0..
  url string required
    + pattern=helmUrl @ v1,v1beta2:2.2.0..
status object open
  + default={"observedGeneration":-1} @ 0.24.1..`,
};

export const HelmChart: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.28.0..2.8.0 v1:2.3.0..',
  fields: `
spec object
  + rule=verifyNeedsHelmRepository @ 2.8.0..
  accessFrom object @ v1beta1,v1beta2:0.24.0..
    namespaceSelectors object[] required
      matchLabels string{}
  chart string required
  ignoreMissingValuesFiles boolean @ v1,v1beta2:2.3.0..
  interval string required
    + pattern=duration @ v1,v1beta2:0.35.0..
  reconcileStrategy string enum=ChartVersion|Revision default=ChartVersion @ 0.18.0..
  sourceRef object required
    apiVersion string
    kind string required enum=HelmRepository|GitRepository|Bucket
    name string required
  suspend boolean
  valuesFile string @ v1beta1,v1beta2
  valuesFiles string[]
  verify object @ v1,v1beta2:0.36.0..
    matchOIDCIdentity object[] @ 2.2.0..
      issuer string required
      subject string required
    provider string required default=cosign
      + enum=cosign @ ..2.3.0
      + enum=cosign|notation @ 2.3.0..
    secretRef object
      name string required
  version string default=*
status object open
  + default={"observedGeneration":-1} @ 0.24.1..`,
};

export const Bucket: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.28.0..2.8.0 v1:2.4.0..',
  fields: `
spec object
  + rule=stsProviders @ v1,v1beta2:2.4.0..
  + rule=awsSts @ v1,v1beta2:2.4.0..
  + rule=genericSts @ v1,v1beta2:2.4.0..
  + rule=noStsSecret @ v1,v1beta2:2.4.0..
  + rule=noStsCertificate @ v1,v1beta2:2.4.0..
  + rule=noGenericAccount @ v1:2.7.0..
  + rule=secretOrAccount @ v1:2.7.0..
  accessFrom object @ v1beta1,v1beta2:0.24.0..
    namespaceSelectors object[] required
      matchLabels string{}
  bucketName string required
  certSecretRef object @ v1,v1beta2:2.4.0..
    name string required
  endpoint string required
  ignore string
  insecure boolean
  interval string required
    + pattern=duration @ v1,v1beta2:0.35.0..
  prefix string @ v1,v1beta2:2.2.0..
  provider string default=generic
    + enum=generic|aws @ ..0.19.1
    + enum=generic|aws|gcp @ v1beta1:0.19.1..
    + enum=generic|aws|gcp|azure @ v1,v1beta2
  proxySecretRef object @ v1,v1beta2:2.4.0..
    name string required
  region string
  secretRef object
    name string required
  serviceAccountName string @ v1:2.7.0..
  sts object @ v1,v1beta2:2.4.0..
    certSecretRef object
      name string required
    endpoint string required pattern=httpUrl
    provider string required enum=aws|ldap
    secretRef object
      name string required
  suspend boolean
  timeout string
    + default=20s @ ..0.26.2
    + default=60s @ 0.26.2..
    + pattern=shortDuration @ v1,v1beta2:0.35.0..
status object open
  + default={"observedGeneration":-1} @ 0.24.1..`,
};

export const OCIRepository: Table = {
  served: 'v1beta2:0.32.0..2.8.0 v1:2.6.0..',
  fields: `
spec object
  certSecretRef object
    name string required
  ignore string
  insecure boolean @ 0.34.0..
  interval string required
    + pattern=duration @ 0.35.0..
  layerSelector object @ 0.33.0..
    mediaType string
    operation string enum=extract|copy @ 0.35.0..
  provider string enum=generic|aws|azure|gcp default=generic
  proxySecretRef object @ 2.4.0..
    name string required
  ref object
    digest string
    semver string
    semverFilter string @ 2.3.0..
    tag string
  secretRef object
    name string required
  serviceAccountName string
  suspend boolean
  timeout string default=60s
    + pattern=shortDuration @ 0.35.0..
  url string required pattern=ociUrl
  verify object @ 0.35.0..
    matchOIDCIdentity object[] @ 2.2.0..
      issuer string required
      subject string required
    provider string required default=cosign
      + enum=cosign @ ..2.3.0
      + enum=cosign|notation @ 2.3.0..
    secretRef object
      name string required
    trustedRootSecretRef object @ 2.9.0..
      name string required
status object open default={"observedGeneration":-1}`,
};

export const ExternalArtifact: Table = {
  served: 'v1:2.7.0..',
  fields: `
spec object
  sourceRef object
    apiVersion string
    kind string required
    name string required
    namespace string
status object open`,
};

export const ArtifactGenerator: Table = {
  served: 'v1beta1:2.7.0..',
  fields: `
spec object
  + rule=artifactNames @ 2.9.0..
  artifacts object[] required minItems=1 maxItems=1000
    copy object[] required minItems=1
      exclude string[] maxItems=100
      from string required pattern=sourcePath maxLength=1024
        + minLength=1 @ 2.9.0..
      strategy string
        + enum=Overwrite|Merge @ ..2.8.0
        + enum=Overwrite|Merge|Extract @ 2.8.0..
      to string required pattern=artifactPath maxLength=1024
        + minLength=1 @ 2.9.0..
    name string required maxLength=253
      + pattern=artifactName @ ..2.9.0
      + minLength=1 @ 2.9.0..
    originRevision string pattern=aliasReference maxLength=64
    revision string pattern=aliasReference maxLength=64
  commonMetadata object @ 2.9.0..
    annotations string{}
    labels string{}
  pathPattern string pattern=sourcePath maxLength=1024 @ 2.9.0..
  sources object[] required minItems=1 maxItems=1000
    alias string required pattern=alias maxLength=63
    kind string required
      + enum=Bucket|GitRepository|OCIRepository @ ..2.8.0
      + enum=Bucket|GitRepository|OCIRepository|HelmChart|ExternalArtifact @ 2.8.0..
    name string required pattern=artifactName maxLength=253
    namespace string pattern=dnsLabel minLength=1 maxLength=63
status object open`,
};
