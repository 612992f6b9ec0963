// helm-controller restarts as a release is first installed. Beside it stand five sources that nothing reads.
import { always, type Scenario } from 'stuckcheck';

const repository = (name: string) => ({
  apiVersion: 'source.toolkit.fluxcd.io/v1beta2',
  kind: 'HelmRepository',
  metadata: { name },
  spec: { url: `https://${name}.example.com`, interval: '10m' },
});
const release = {
  apiVersion: 'helm.toolkit.fluxcd.io/v2beta1',
  kind: 'HelmRelease',
  metadata: { name: 'db' },
  spec: { interval: '10m', chart: { spec: { chart: 'db', sourceRef: { kind: 'HelmRepository', name: 'charts' } } } },
};

export default {
  flux: '0.38.0',
  timeline: [
    { apply: ['charts', 'a', 'b', 'c', 'd', 'e'].map(repository) },
    { at: '1m', apply: [release] },
    { at: '1m..2m', restart: 'helm-controller' },
  ],
  properties: [always('trivial', () => true)],
} satisfies Scenario;
