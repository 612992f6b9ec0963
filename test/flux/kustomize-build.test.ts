import { describe, expect, it } from 'vitest';
import { APPS, configMap, deployment, exists, field, object, play, ready } from './kustomize-stories.js';

const WEB = 'Deployment/default/web';
const overlay = (body: object) => [{ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', ...body }];
const said = ({ assumptions }) => JSON.stringify(assumptions);

describe('kustomize in a scenario', () => {
  const base = { 'base/kustomization.yaml': overlay({ resources: ['web.yaml'] }), 'base/web.yaml': [deployment()] };

  it('applies components, patches and images', () => {
    const scale = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { replicas: 3 } };
    const { verdict } = play({
      files: {
        ...base,
        'apps/kustomization.yaml': overlay({ resources: ['../base'] }),
        'big/kustomization.yaml': overlay({ kind: 'Component', patches: [{ patch: JSON.stringify(scale) }] }),
      },
      spec: {
        components: ['../big'],
        images: [{ name: 'web', newTag: '2' }],
        patches: [{ target: { kind: 'Deployment' }, patch: '- { op: add, path: /spec/minReadySeconds, value: 4 }' }],
      },
      steps: [
        field('1m', WEB, 'spec.replicas', 3),
        field('1m', WEB, 'spec.minReadySeconds', 4),
        field('1m', WEB, 'spec.template.spec.containers[0].image', 'web:2'),
      ],
    });
    expect(verdict).toBe('holds');
  });

  it.each([
    ['no matches for Id ConfigMap.v1.[noGrp]/two.default', { patches: [{ patch: JSON.stringify(configMap('two')) }] }],
    ["recursed merging from path 'base'", { resources: ['../base/web.yaml', '../base'] }],
    ["cycle detected: candidate root ''", { resources: ['..'] }],
    ['missing metadata.name', { resources: ['../base/kustomization.yaml'] }],
    ["expected kind 'Component'", { components: ['../base'] }],
  ])('fails with "%s"', (message, body) => {
    const files = { ...base, 'apps/kustomization.yaml': overlay(body) };
    expect(play({ files, steps: [ready('1m', 'False', message)] }).found).toEqual([`eventually-ready ${APPS}`]);
  });

  it('drops an unknown field of the top overlay, and refuses it in a base', () => {
    const files = { ...base, 'apps/kustomization.yaml': overlay({ resources: ['../base'], resource: [] }) };
    expect(play({ files, steps: [exists('1m', WEB)] }).verdict).toBe('holds');
    const misspelt = { ...files, 'base/kustomization.yaml': overlay({ resource: ['web.yaml'] }) };
    play({ files: misspelt, steps: [ready('1m', 'False', 'unknown field "resource"')] });
  });

  it('leaves out local configuration', () => {
    const local = configMap('one', {}, { annotations: { 'config.kubernetes.io/local-config': 'true' } });
    const steps = [exists('1m', 'ConfigMap/default/one', false)];
    expect(play({ files: { 'apps/a.yaml': [local] }, steps }).verdict).toBe('holds');
  });
});

describe('SOPS', () => {
  const CIPHERTEXT = 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]';
  const sops = { age: [{ recipient: 'age1new' }], mac: CIPHERTEXT };
  const sealed = (place: string) => ({
    'apps/a.yaml': [object('v1', 'Secret', 'login', { [place]: { word: CIPHERTEXT }, sops })],
  });
  const keys = (entry: string, decrypts?: string) =>
    object(
      'v1',
      'Secret',
      'keys',
      { stringData: { [entry]: 'placeholder' } },
      { namespace: 'flux-system', annotations: decrypts && { 'stuckcheck/decrypts': decrypts } },
    );
  const spec = { decryption: { provider: 'sops', secretRef: { name: 'keys' } } };
  const files = sealed('data');

  it('takes a key to be right, and says so', () => {
    const result = play({ files, spec, others: [keys('age.agekey')] });
    expect(result.verdict).toBe('holds');
    expect(said(result)).toContain('SOPS decryption');
  });

  it('fails until the Secret has the key of a recipient', () => {
    const steps = [
      ready('1m', 'False', 'cannot get sops data key'),
      { at: '2m', apply: [keys('age.agekey', 'age1old, age1new')] },
      ready('11m', 'True'),
    ];
    const result = play({ files, spec, others: [keys('age.agekey', 'age1old')], steps });
    expect(result.verdict).toBe('holds');
    expect(said(result)).not.toContain('SOPS decryption');
  });

  it.each([
    ['cannot get sops data key', [keys('keys.txt')], spec],
    ['secrets "keys" not found', [], spec],
    ['is SOPS encrypted', [], {}],
    ['ObjectLevelWorkloadIdentity', [], { decryption: { provider: 'sops', serviceAccountName: 'kms' } }],
  ])('fails with "%s"', (message, others, given) => {
    expect(play({ files, spec: given, others, steps: [ready('1m', 'False', message)] }).verdict).toBe('violated');
  });

  it('without decryption, applies encrypted stringData as it is', () => {
    const steps = [ready('1m', 'True'), field('1m', 'Secret/default/login', 'data.word', btoa(CIPHERTEXT))];
    expect(JSON.stringify(play({ files: sealed('stringData'), steps }))).toContain('still encrypted');
  });
});
