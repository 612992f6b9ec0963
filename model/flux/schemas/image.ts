import type { Table } from './table.js';

export const ImageRepository: Table = {
  served: 'v1alpha1:..0.37.0 v1alpha2:..0.37.0 v1beta1:..2.7.0 v1beta2:0.40.0..2.9.0 v1:2.7.0..',
  fields: String.raw`
spec object
  accessFrom object @ v1,v1beta1,v1beta2:0.18.0..
    namespaceSelectors object[]
      + required @ 0.26.0..
      matchLabels string{}
  certSecretRef object
    name string required
  exclusionList string[] @ v1,v1beta1,v1beta2:0.31.0..
    + default=["^.*\\.sig$"] maxItems=25 @ v1,v1beta2
  image string
    + required @ 2.4.0..
  insecure boolean @ v1,v1beta2:2.2.0..
  interval string
    + pattern=duration @ v1,v1beta1,v1beta2:0.35.0..
    + required @ 2.4.0..
  provider string enum=generic|aws|azure|gcp default=generic @ v1,v1beta2
  proxySecretRef object @ v1,v1beta2:2.4.0..
    name string required
  secretRef object
    name string required
  serviceAccountName string @ v1,v1beta1,v1beta2:0.30.0..
    + maxLength=253 @ 0.35.0..
  suspend boolean
  timeout string
    + pattern=shortDuration @ v1,v1beta1,v1beta2:0.35.0..
status object open
  + default={"observedGeneration":-1} @ v1,v1alpha1,v1beta2:0.24.0..0.25.0 v1,v1alpha1,v1beta2:0.40.0.. v1beta1:0.25.0..`,
};

export const ImagePolicy: Table = {
  served: 'v1alpha1:..0.37.0 v1alpha2:..0.37.0 v1beta1:..2.7.0 v1beta2:0.40.0..2.9.0 v1:2.7.0..',
  fields: `
spec object
  + rule=intervalNeedsAlways @ v1,v1beta2:2.6.0..
  + rule=alwaysNeedsInterval @ v1,v1beta2:2.6.0..
  digestReflectionPolicy string enum=Always|IfNotPresent|Never default=Never @ v1,v1beta2:2.6.0..
  filterTags object
    extract string
    pattern string
  imageRepositoryRef object required
    name string required
    namespace string @ v1,v1beta1,v1beta2:0.18.0..
  interval string pattern=duration @ v1,v1beta2:2.6.0..
  policy object required
    alphabetical object
      order string enum=asc|desc default=asc
    numerical object
      order string enum=asc|desc default=asc
    semver object
      range string required
  suspend boolean @ 2.7.0..
status object open
  + default={"observedGeneration":-1} @ v1,v1alpha1,v1beta2:0.24.0..0.25.0 v1,v1alpha1,v1beta2:0.40.0.. v1beta1:0.25.0..`,
};

export const ImageUpdateAutomation: Table = {
  served: 'v1alpha1:..0.37.0 v1alpha2:..0.37.0 v1beta1:..2.7.0 v1beta2:2.3.0..2.9.0 v1:2.7.0..',
  fields: `
spec object
  checkout object required @ v1alpha1
    branch string required
    gitRepositoryRef object required
      name string required
  commit object required @ v1alpha1
    authorEmail string required
    authorName string required
    messageTemplate string
    signingKey object
      secretRef object
        name string required
  git object @ v1,v1alpha2,v1beta1,v1beta2
    checkout object
      ref object required
        branch string
          + default=master @ ..0.21.1
        commit string
        name string @ 0.40.0..
        semver string
        tag string
    commit object required
      author object required
        email string required
        name string
      messageTemplate string
      messageTemplateValues string{} @ v1,v1beta2:2.5.0..
      signingKey object
        secretRef object
          + required @ 2.4.0..
          name string required
        type string enum=gpg|ssh @ 2.9.0..
    push object
      branch string
        + required @ ..2.1.0
      options string{} @ 2.1.0..
      refspec string @ 2.1.0..
  interval string required
    + pattern=duration @ v1,v1beta1,v1beta2:0.35.0..
  policySelector object map=atomic @ v1,v1beta2
    matchExpressions object[] list=atomic
      key string required
      operator string required
      values string[] list=atomic
    matchLabels string{}
  push object @ v1alpha1
    branch string required
  sourceRef object required @ v1,v1alpha2,v1beta1,v1beta2
    apiVersion string
    kind string required enum=GitRepository default=GitRepository
    name string required
    namespace string @ v1,v1beta1,v1beta2:0.26.0..
  suspend boolean
  update object default={"strategy":"Setters"}
    path string
    strategy string enum=Setters default=Setters
      + required @ ..2.7.0
status object open
  + default={"observedGeneration":-1} @ v1,v1beta1,v1beta2:0.26.0..`,
};
