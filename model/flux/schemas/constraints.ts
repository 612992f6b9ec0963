// The patterns and CEL rules that the tables name. The server's refusals quote them, so they are exact.

export const PATTERNS: Readonly<Record<string, string>> = {
  gitScheme: '^(http|https|ssh)://',
  httpScheme: '^(http|https)://',
  gitUrl: '^(http|https|ssh)://.*$',
  ociUrl: '^oci://.*$',
  valuesPath: '^([a-zA-Z0-9_\\-.\\\\\\/]|\\[[0-9]{1,5}\\])+$',
  dataKey: '^[\\-._a-zA-Z0-9]+$',
  duration: '^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$',
  shortDuration: '^([0-9]+(\\.[0-9]+)?(ms|s|m))+$',
  httpUrl: '^(http|https)://.*$',
  helmUrl: '^(http|https|oci)://.*$',
  sourcePath: '^@([a-z0-9]([a-z0-9_-]*[a-z0-9])?)/(.*)$',
  artifactPath: '^@(artifact)/(.*)$',
  artifactName: '^[a-z0-9]([a-z0-9-]*[a-z0-9])?$',
  aliasReference: '^@([a-z0-9]([a-z0-9_-]*[a-z0-9])?)$',
  alias: '^[a-z0-9]([a-z0-9_-]*[a-z0-9])?$',
  dnsLabel: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$',
  issuerUrl: '^https?://',
};

export const RULES: Readonly<Record<string, readonly [rule: string, message: string]>> = {
  chartOrRef: [
    '(has(self.chart) && !has(self.chartRef)) || (!has(self.chart) && has(self.chartRef))',
    'either chart or chartRef must be set',
  ],
  stsProviders: [
    "self.provider == 'aws' || self.provider == 'generic' || !has(self.sts)",
    "STS configuration is only supported for the 'aws' and 'generic' Bucket providers",
  ],
  awsSts: [
    "self.provider != 'aws' || !has(self.sts) || self.sts.provider == 'aws'",
    "'aws' is the only supported STS provider for the 'aws' Bucket provider",
  ],
  genericSts: [
    "self.provider != 'generic' || !has(self.sts) || self.sts.provider == 'ldap'",
    "'ldap' is the only supported STS provider for the 'generic' Bucket provider",
  ],
  noStsSecret: [
    "!has(self.sts) || self.sts.provider != 'aws' || !has(self.sts.secretRef)",
    "spec.sts.secretRef is not required for the 'aws' STS provider",
  ],
  noStsCertificate: [
    "!has(self.sts) || self.sts.provider != 'aws' || !has(self.sts.certSecretRef)",
    "spec.sts.certSecretRef is not required for the 'aws' STS provider",
  ],
  intervalNeedsAlways: [
    "!has(self.interval) || (has(self.digestReflectionPolicy) && self.digestReflectionPolicy == 'Always')",
    "spec.interval is only accepted when spec.digestReflectionPolicy is set to 'Always'",
  ],
  alwaysNeedsInterval: [
    "has(self.interval) || !has(self.digestReflectionPolicy) || self.digestReflectionPolicy != 'Always'",
    "spec.interval must be set when spec.digestReflectionPolicy is set to 'Always'",
  ],
  commitStatusTypes: [
    "self.type == 'github' || self.type == 'gitlab' || self.type == 'gitea' || self.type == 'bitbucketserver' || self.type == 'bitbucket' || self.type == 'azuredevops' || !has(self.commitStatusExpr)",
    "spec.commitStatusExpr is only supported for the 'github', 'gitlab', 'gitea', 'bitbucketserver', 'bitbucket', 'azuredevops' provider types",
  ],
  noGenericAccount: [
    "self.provider != 'generic' || !has(self.serviceAccountName)",
    "ServiceAccountName is not supported for the 'generic' Bucket provider",
  ],
  secretOrAccount: [
    '!has(self.secretRef) || !has(self.serviceAccountName)',
    'cannot set both .spec.secretRef and .spec.serviceAccountName',
  ],
  azureAccount: [
    "!has(self.serviceAccountName) || (has(self.provider) && self.provider == 'azure')",
    "serviceAccountName can only be set when provider is 'azure'",
  ],
  someKubeConfig: [
    'has(self.configMapRef) || has(self.secretRef)',
    'exactly one of spec.kubeConfig.configMapRef or spec.kubeConfig.secretRef must be specified',
  ],
  oneKubeConfig: [
    '!has(self.configMapRef) || !has(self.secretRef)',
    'exactly one of spec.kubeConfig.configMapRef or spec.kubeConfig.secretRef must be specified',
  ],
  noRemediateInterval: [
    "!has(self.retryInterval) || self.name != 'RemediateOnFailure'",
    ".retryInterval cannot be set when .name is 'RemediateOnFailure'",
  ],
  retryIntervalOnly: [
    "!has(self.retryInterval) || self.name == 'RetryOnFailure'",
    ".retryInterval can only be set when .name is 'RetryOnFailure'",
  ],
  verifyNeedsHelmRepository: [
    "!has(self.verify) || self.sourceRef.kind == 'HelmRepository'",
    "spec.verify is only supported when spec.sourceRef.kind is 'HelmRepository'",
  ],
  azureOrAwsAccount: [
    "!has(self.serviceAccountName) || (has(self.provider) && (self.provider == 'azure' || self.provider == 'aws'))",
    "serviceAccountName can only be set when provider is 'azure' or 'aws'",
  ],
  artifactNames: [
    "has(self.pathPattern) && size(self.pathPattern) > 0 || self.artifacts.all(a, a.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'))",
    'artifact names must be valid Kubernetes object names when pathPattern is not set',
  ],
  oidcNeedsProviders: [
    "self.type != 'generic-oidc' || (has(self.oidcProviders) && size(self.oidcProviders) > 0)",
    'generic-oidc receivers must define at least one oidcProvider',
  ],
  providersNeedOidc: [
    "self.type == 'generic-oidc' || !has(self.oidcProviders) || size(self.oidcProviders) == 0",
    'oidcProviders can only be set when type is generic-oidc',
  ],
  noOidcSecret: [
    "self.type != 'generic-oidc' || !has(self.secretRef)",
    'secretRef cannot be set when type is generic-oidc',
  ],
  secretUnlessOidc: [
    "self.type == 'generic-oidc' || has(self.secretRef)",
    'secretRef is required when type is not generic-oidc',
  ],
};
