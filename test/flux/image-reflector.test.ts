import { describe, expect, it } from 'vitest';
import { filterError, policyError, selectTag } from '../../model/flux/image/select-tag.js';
import { faultsOf, field, flux, ready } from './source-stories.js';

const IMAGE = 'registry.example.com/web';
const [REPOSITORY, POLICY] = ['ImageRepository/ns/web', 'ImagePolicy/ns/web'];
const remotes = { images: { url: IMAGE, tags: ['1.0.0', 'sha256-abc.sig'] } };
const repository = (spec = {}, namespace = 'ns') =>
  flux('ImageRepository', 'web', { image: IMAGE, ...spec }, namespace);
const policy = (namespace?: string) =>
  flux('ImagePolicy', 'web', { imageRepositoryRef: { name: 'web', namespace }, policy: { semver: { range: '1.x' } } });

describe('a policy', () => {
  const tags = ['1.0.0', 'dev-c3-11', 'main-a1-9', 'main-b2-10'];
  const filterTags = { pattern: '^main-[a-f0-9]+-(?P<build>\\d+)$', extract: '$build' };

  it.each([
    [{ policy: { numerical: {} }, filterTags }, { tag: 'main-b2-10' }],
    [{ policy: { numerical: { order: 'desc' } }, filterTags }, { tag: 'main-a1-9' }],
    [{ policy: { alphabetical: {} }, filterTags }, { tag: 'main-a1-9' }],
    [{ policy: { numerical: {} } }, { error: "failed to parse invalid numeric value 'main-b2-10'" }],
    [{ policy: { semver: { range: '2.x' } } }, { error: 'unable to determine latest version from provided list' }],
  ])('%j selects %j', (spec, selection) => {
    expect(selectTag(spec, tags)).toEqual(selection);
  });

  it('is invalid with a bad range or pattern', () => {
    expect(policyError({ policy: { semver: { range: 'newest' } } })).toContain('improper constraint');
    expect(filterError({ filterTags: { pattern: '(' } })).toContain('regular expression');
  });
});

describe.each(['0.23.0', '0.31.2', '0.39.0', '0.41.2', '2.6.4', '2.9.4'])('Flux %s', (release) => {
  it('follows a new tag in every order, through a restart', () => {
    const timeline = [
      { at: '0s', apply: [repository(), policy()] },
      field('1m', REPOSITORY, 'status.lastScanResult.tagCount', 1),
      { at: '2m', restart: 'image-reflector-controller' },
      { at: '3m', publish: { remote: 'images', tag: '1.1.0' } },
      field('8m', POLICY, 'status.latestImage', `${IMAGE}:1.1.0`),
    ];
    expect(faultsOf({ flux: release, remotes, timeline })).toEqual([]);
    expect(faultsOf({ flux: release, remotes, timeline }, 'check')).toEqual([]);
  });

  it('admits a policy from another namespace once that has the label', () => {
    const accessFrom = { namespaceSelectors: [{ matchLabels: { team: 'web' } }] };
    const timeline = [
      { at: '0s', apply: [repository({ accessFrom }, 'apps'), policy('apps')] },
      ready('1m', POLICY, 'False', 'ACL labels mismatch'),
      { at: '2m', patch: { object: 'Namespace/ns', merge: { metadata: { labels: { team: 'web' } } } } },
      ready('6m', POLICY, 'True'),
    ];
    expect(faultsOf({ flux: release, remotes, timeline })).toEqual([]);
  });
});

it('does not scan for an edit of secretRef, but when the interval is over', () => {
  const timeline = [
    { at: '0s', apply: [repository()] },
    { at: '1m', patch: { object: REPOSITORY, merge: { spec: { secretRef: { name: 'missing' } } } } },
    ready('4m', REPOSITORY, 'True'),
    ready('5m1s', REPOSITORY, 'False', 'Secret "missing" not found'),
  ];
  expect(faultsOf({ flux: '0.25.1', remotes, timeline })).toEqual([`eventually-ready ${REPOSITORY}`]);
});

it('stalls on an image name with a tag', () => {
  const timeline = [
    { at: '0s', apply: [repository({ image: `${IMAGE}:1.0.0` }), policy()] },
    { at: '1m', expect: { object: REPOSITORY, condition: 'Stalled', reason: 'ImageURLInvalid' } },
  ];
  expect(faultsOf({ remotes, timeline })).toEqual([`eventually-ready ${REPOSITORY}`]);
});
