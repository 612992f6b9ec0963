export const HEADER = 'apiVersion: stuckcheck/v1\nkind: Scenario\n';

/** Line numbers matter to the tests: the first step that they append is on line 15. */
export const BASE = `${HEADER}name: sample
flux: 2.0.1
remotes:
  charts: { url: https://charts.example.com, auth: password, charts: { redis: [1.0.0] } }
timeline:
  - { at: 0s, issueToken: { remote: charts, secret: infra/auth } }
  - at: 0s
    apply:
      - apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: { name: charts, namespace: infra }
        spec: { url: https://charts.example.com, interval: 5m, secretRef: { name: auth } }
`;

export const REPOSITORY = 'HelmRepository.source.toolkit.fluxcd.io/infra/charts';

export const withSteps = (...steps: string[]) => BASE + steps.map((step) => `  - ${step}\n`).join('');

export const configMap = (name: string, data: object = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});
