import { always, check, eventuallyAlways, never, objects, requests } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { flux } from './small-clusters.js';

const names = Array.from({ length: 8 }, (_, index) => `charts-${index}`);
const repositories = names.map((name) =>
  flux('source', 'HelmRepository', name, { url: `https://${name}.example.com` }),
);
const checked = (property) =>
  check({ timeline: [{ apply: repositories }], properties: [property] }, { remedies: false });

const isReady = (object) =>
  Boolean(object?.status?.conditions?.some(({ type, status }) => `${type}=${status}` === 'Ready=True'));
const named = (cluster, name) => cluster.get('HelmRepository', { name });

describe('beside a property of your own, independent objects', () => {
  it.each([
    ['reads nothing', always('trivial', () => true)],
    ['is about each', eventuallyAlways('ready', objects('HelmRepository', isReady))],
  ])('are proved in every order if it %s', async (_, property) => {
    const { verdict, depth, bounds } = await checked(property);
    expect([verdict, depth.interruptions]).toEqual(['holds', 'all']);
    expect(bounds.plan).toContain('each object with those that can affect it');
  });

  // In the default order the first is Ready before the last.
  const overtakes = (last, first) => isReady(last) && !isReady(first);
  const isLast = (object) => object?.metadata.name === 'charts-7';
  it.each([
    ['the cluster', (cluster) => overtakes(named(cluster, 'charts-7'), named(cluster, 'charts-0'))],
    ['an object', objects('HelmRepository', (it, cluster) => isLast(it) && overtakes(it, named(cluster, 'charts-0')))],
    [
      'a list',
      objects('HelmRepository', (it, cluster) => isLast(it) && overtakes(it, cluster.list('HelmRepository')[0])),
    ],
    [
      'a request',
      requests('HelmRepository', ({ after }, cluster) => isLast(after) && overtakes(after, named(cluster, 'charts-0'))),
    ],
  ])('still race where a condition on %s relates them', async (_, condition) => {
    const { findings } = await checked(never('overtakes', condition));
    expect(findings.map(({ property }) => property)).toEqual(['overtakes']);
  });
});
