import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { installedRelease } from '../../src/diagnose/conclude/candidate-releases.js';
import { collate, existenceOf } from '../../src/diagnose/read/cluster-evidence.js';
import { readEvidence } from '../../src/diagnose/read/read-evidence.js';
import { stateOf } from '../../src/diagnose/read/state.js';
import { sample } from './samples.js';

const read = (text: string) => readEvidence([{ file: 'report', text }]);

function readiness(text: string) {
  const cluster = collate(read(text));
  return [...cluster.objects.values()].flatMap((evidence) => {
    const last = stateOf(cluster, evidence).failing;
    return last ? [`${evidence.key.replace(/\.[^/]*/, '')} ${last.status} ${last.message}`] : [];
  });
}

describe('whole objects', () => {
  const fluxObjects = (objects) =>
    objects
      .filter(({ kind }) => kind !== 'Secret')
      .map(({ kind, spec, status, metadata }) => {
        return { kind, spec: { ...spec, values: undefined }, status, managedFields: metadata.managedFields };
      });

  it.each(['all.managed.yaml', 'all.managed.json'])('reads %s as a full parser does', (name) => {
    const { text } = sample(`cluster/${name}`);
    expect(fluxObjects(read(text).observed.map(({ object }) => object))).toEqual(fluxObjects(parse(text).items));
  });

  it('reads describe back into the same specs and conditions', () => {
    const brief = (name) =>
      read(sample(`cluster/${name}`).text)
        .observed.filter(({ kind }) => kind !== 'Secret')
        .map(({ object }) => [{ ...object.spec, values: undefined }, object.status.conditions]);
    expect(brief('describe.txt')).toEqual(brief('all.yaml'));
  });

  it('finds the same failing objects in every form', () => {
    const failing = (name) =>
      readiness(sample(`cluster/${name}`).text)
        .filter((line) => line.includes(' False '))
        .sort();
    expect(failing('all.yaml')).toHaveLength(4);
    for (const name of ['all.json', 'describe.txt', 'get-tables.txt', 'flux-get-all.txt']) {
      expect(failing(name)).toEqual(failing('all.yaml'));
    }
  });

  it('quotes the line that a field stands on', () => {
    const { text } = sample('cluster/one-object.managed.yaml');
    const quote = read(text).observed[0].quoteAt('metadata', 'managedFields', '1', 'manager');
    expect(quote.text).toBe('manager: kubectl-client-side-apply');
    expect(text.split('\n')[quote.line - 1].trim()).toBe(quote.text);
  });

  it('does not take an object with a gap in its metadata for a whole one', () => {
    const { text } = sample('cluster/one-object.managed.yaml');
    expect(read(text).observed[0].whole).toBe(true);
    expect(read(text.replace(/ {2}finalizers:\n.*\n/, '  ...\n')).observed[0].whole).toBe(false);
  });
});

const STATUS = `status:
  conditions:
  - message: 'it broke'
    status: "False"
    type: Ready`;
const BROKE = 'HelmRelease/shop/web False it broke';

describe('the forms that people paste', () => {
  it.each([
    ['a fragment under its command', `❯ k get hr web -n shop -oyaml\n${STATUS}`],
    [
      'a fragment under a sentence',
      `Here is \`kubectl -n shop get helmrelease web -o yaml\`:\n\n\`\`\`\n${STATUS}\n\`\`\``,
    ],
    [
      'a fragment after a manifest',
      `kind: HelmRelease\nmetadata: { name: web, namespace: shop }\n\nand then\n\n${STATUS}`,
    ],
    [
      'a quoted mail',
      `> kind: HelmRelease\n> metadata:\n>   name: web\n>   namespace: shop\n${STATUS.replace(/^/gm, '> ')}`,
    ],
    [
      'the old column order',
      '$ flux get hr -n shop\nNAME\tREADY\tMESSAGE \tREVISION\tSUSPENDED\nweb \tFalse\tit broke\t1.0.0   \tFalse',
    ],
    [
      'tabs turned into spaces',
      '$ flux get hr -n shop\nNAME     REVISION  SUSPENDED  READY  MESSAGE\nweb   False  False   it broke',
    ],
    ['a row without a header', '[me@host ~]# flux get hr -A | grep web\nshop\tweb\t1.0.0\tFalse\tFalse\tit broke'],
    [
      'a watch',
      '$ kubectl get hr -n shop -w\nNAME   AGE   READY   STATUS\nweb    1m    True    fine\nweb    2m    False   it broke',
    ],
    [
      'an old log',
      '{"level":"error","ts":1657.5,"msg":"Reconciler error","reconciler kind":"HelmRelease","name":"web","namespace":"shop","error":"it broke"}',
    ],
    [
      'a log after a pod name',
      '[pod/helm-controller-1/manager] {"level":"error","msg":"Reconciler error","controllerKind":"HelmRelease","HelmRelease":{"name":"web","namespace":"shop"},"error":"it broke"}',
    ],
    [
      'a cloud export',
      JSON.stringify(
        [
          {
            severity: 'ERROR',
            jsonPayload: { msg: 'x', controller: 'helmrelease', name: 'web', namespace: 'shop', error: 'it broke' },
          },
        ],
        null,
        2,
      ),
    ],
    [
      'a console log in colour',
      '\u001b[31m2023-01-01T00:00:00.000Z error HelmRelease/web.shop - Reconciler error it broke\u001b[0m',
    ],
    [
      'events',
      '$ kubectl get events -n shop\nLAST SEEN   TYPE      REASON   OBJECT            MESSAGE\n5m          Warning   Failed   helmrelease/web   it broke',
    ],
    [
      'flux reconcile',
      "$ flux reconcile hr web -n shop\n◎ waiting for HelmRelease reconciliation\n✗ HelmRelease reconciliation failed: 'it broke'",
    ],
  ])('%s', (_, text) => {
    expect(readiness(text)).toEqual([BROKE]);
  });

  it('joins a log line that the terminal broke in mid-word', () => {
    const { logs } = read(sample('reports/02-tenant-will-not-go.txt').text);
    expect(logs.at(-1).message).toBe(
      'failed to build kube client for Kustomization: ServiceAccount "billing" not found',
    );
  });

  it('takes the release from the controllers, not from a number that looks like theirs', () => {
    const { release, basis } = installedRelease(
      read(`Flux version\n\nv2.3.0\n\n► ghcr.io/fluxcd/helm-controller:v0.27.0`),
    );
    expect([release.flux, basis]).toEqual(['0.37.0', 'controllers']);
  });

  it('knows that an object is absent only from a listing that would have shown it', () => {
    const exists = (command) =>
      existenceOf(
        collate(read(`$ ${command}\nNAME   TYPE     DATA   AGE\nother  Opaque   1      2d`)),
        'Secret/shop/auth',
      )?.exists;
    expect(exists('kubectl get secrets -n shop')).toBe(false);
    expect(exists('kubectl get secrets -n elsewhere')).toBeUndefined();
    expect(exists('kubectl get secrets -n shop -l team=a')).toBeUndefined();
    expect(exists('kubectl get secret other -n shop')).toBeUndefined();
  });
});
