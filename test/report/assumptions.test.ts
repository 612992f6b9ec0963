import { expect, it } from 'vitest';
import { assumptionsIn, joinAssumptions } from '../../src/report/assumptions.js';
import { reportOf } from '../../src/report/merge.js';
import { mergeResults } from '../../src/report/merge-results.js';
import { renderText } from '../../src/report/text.js';
import { flux, run } from '../flux/source-stories.js';
import { manifest } from '../gitops/repository.js';
import { result } from './samples.js';

const about = (text: string, ...objects: string[]) => ({ text, objects });

it('gives each assumption once, with its objects, and reads that back', () => {
  const joined = joinAssumptions([about('One.', 'B/b'), about('Two: a, b.'), about('One.', 'A/a', 'B/b')]);
  expect(joined).toEqual({ assumptions: ['A/a, B/b: One.', 'Two: a, b.'], assumed: [about('One.', 'A/a', 'B/b')] });
  expect(assumptionsIn(joined)).toEqual([about('One.', 'A/a', 'B/b'), about('Two: a, b.')]);
});

it('joins the objects of the parts of a run', () => {
  const part = (object: string) => result(joinAssumptions([about('One.', object)]));
  expect(mergeResults(part('A/a'), part('B/b')).assumptions).toEqual(['A/a, B/b: One.']);
});

it('shortens a long list in the text', () => {
  const objects = [...'abcdefghijk'].map((name) => `A/${name}`);
  expect(renderText(reportOf([result(joinAssumptions([about('One.', ...objects)]))]))).toContain(
    'A/h and 3 more: One.',
  );
});

it('names objects as they are stored, and fields that only a patch sets', () => {
  const url = 'https://git.example.com/fleet';
  const files = {
    'a.yaml': [manifest('v1', 'ResourceQuota', 'quota'), manifest('example.com/v1', 'Queue', 'ns/jobs')],
  };
  const sourceRef = { kind: 'GitRepository', name: 'fleet' };
  const { assumed } = run({
    cluster: { provides: ['Queue.example.com'] },
    remotes: { fleet: { url, files } },
    timeline: [
      { apply: [flux('GitRepository', 'fleet', { url, ref: { branch: 'main' } })] },
      { apply: [flux('Kustomization', 'apps', { prune: true, targetNamespace: 'ns', sourceRef })] },
      { at: '1m', patch: { object: 'GitRepository/ns/fleet', merge: { spec: { recurseSubmodules: true } } } },
    ],
  });
  expect(assumed).toEqual(
    expect.arrayContaining([
      about(expect.stringContaining('Quotas'), 'ResourceQuota/ns/quota'),
      about(expect.stringContaining('No operator runs'), 'Queue/ns/jobs'),
      about(expect.stringContaining('spec.recurseSubmodules'), 'GitRepository/ns/fleet'),
    ]),
  );
});

it('names values, and a cloud identity', () => {
  const url = 'oci://registry.example.com/web';
  const spec = { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'plain' }, values: { replicas: 2 } };
  const apply = [
    flux('OCIRepository', 'plain', { url }),
    flux('OCIRepository', 'cloud', { url, provider: 'aws' }),
    manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'ns/web', { spec }),
  ];
  expect(run({ timeline: [{ apply }] }).assumed).toEqual(
    expect.arrayContaining([
      about(expect.stringContaining('cloud identity'), 'OCIRepository/ns/cloud'),
      about(expect.stringContaining('values are taken to be valid'), 'HelmRelease/ns/web'),
    ]),
  );
});
