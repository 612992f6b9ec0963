// helm-controller restarts as a release is upgraded. Beside it stand three sources that nothing reads.
import { always, type Scenario } from 'stuckcheck';

const repository = (name: string) => ({
  apiVersion: 'source.toolkit.fluxcd.io/v1beta2',
  kind: 'HelmRepository',
  metadata: { name },
  spec: { url: `https://${name}.example.com`, interval: '1m' },
});
const release = {
  apiVersion: 'helm.toolkit.fluxcd.io/v2beta1',
  kind: 'HelmRelease',
  metadata: { name: 'db' },
  spec: { interval: '1m', chart: { spec: { chart: 'db', sourceRef: { kind: 'HelmRepository', name: 'charts' } } } },
};

export default {
  flux: '2.1.0',
  timeline: [
    { apply: [...['charts', 'a', 'b', 'c'].map(repository), release] },
    { at: '1m..2m', patch: { object: 'HelmRelease/db', merge: { spec: { values: { replicas: 2 } } } } },
    { at: '2m', restart: 'helm-controller' },
  ],
  properties: [always('trivial', () => true)],
} satisfies Scenario;
