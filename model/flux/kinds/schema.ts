/** What the kinds that connect to a remote have in common. */
export const connection = {
  unmodelled: {
    certSecretRef: 'the certificates in the Secret are taken to work',
    proxySecretRef: 'the proxy is taken to work',
  },
};

const SELECTS_ALL = 'the rule is taken to match, whatever the labels and annotations';

/** What Kustomization and HelmRelease have in common. */
export const installer = {
  /** `ignoreRules` is the field with the rules for drift that is tolerated. */
  unmodelled: (ignoreRules: string) => ({
    kubeConfig: 'the other cluster is taken to accept everything',
    healthCheckExprs: 'objects are judged by kstatus alone',
    'dependsOn.readyExpr': 'the dependency must be Ready instead',
    [`${ignoreRules}.target.labelSelector`]: SELECTS_ALL,
    [`${ignoreRules}.target.annotationSelector`]: SELECTS_ALL,
  }),
};
