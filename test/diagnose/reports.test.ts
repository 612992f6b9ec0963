import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { diagnosed, report, sample } from './samples.js';

const outcomesOf = (finding) => Object.fromEntries(finding.remedies.map(({ action, outcome }) => [action, outcome]));

describe('the sample reports', () => {
  it('finds the lock that an interrupted upgrade left', () => {
    const { result, cases, outcomes } = diagnosed(sample('reports/01-upgrade-never-finishes.md').text, {
      remedies: true,
    });
    expect([result.verdict, result.flux, outcomes]).toEqual([
      'violated',
      '0.37.0',
      ['stuck HelmRelease/shop/checkout'],
    ]);
    expect(cases[0].candidates[0].cause).toContain('killed in the middle of an upgrade');
    expect(cases[0].evidence.some(({ text }) => text.includes('pending-upgrade'))).toBe(true);
    expect(result.diagnosis.healthy).toEqual(['HelmRelease/shop/search']);
    expect(outcomesOf(result.findings[0])).toMatchObject({ restart: 'no-effect', upgrade: 'cures' });
    expect(result.findings[0].remedies.find(({ action }) => action === 'upgrade').to).toBe('2.2.0');
  });

  it('finds a finalizer that needs a deleted account, despite Ready=True', () => {
    const { result, outcomes } = diagnosed(sample('reports/02-tenant-will-not-go.txt').text, { remedies: true });
    expect(outcomes).toEqual(['stuck Kustomization/billing/billing']);
    const [finding] = result.findings;
    expect(finding.property).toBe('deletion-completes');
    expect(finding.explanation).toContain('ServiceAccount/billing/billing does not exist');
    expect(outcomesOf(finding)).toMatchObject({ restart: 'no-effect' });
  });

  it('finds nothing stuck where each error is followed by a success', () => {
    const { result, cases } = diagnosed(sample('reports/03-errors-after-a-push.md').text);
    expect([result.verdict, result.findings]).toEqual(['holds', []]);
    expect(cases.find(({ outcome }) => outcome === 'harmless').summary).toContain('Nothing was deleted');
  });
});

describe('reports that do not state their cause', () => {
  it('finds a cached token, and the release that has the cache, from a repository that stays Ready', () => {
    const { result, cases, outcomes } = diagnosed(report('token-expires'));
    expect(outcomes).toEqual(['stuck HelmChart/platform/orders-api']);
    expect(cases[0].affects).toEqual(['HelmRelease/orders/api']);
    expect(cases[0].candidates.map(({ cause }) => cause)).toEqual([expect.stringContaining('an earlier token')]);
    expect([result.flux, cases[0].candidates[0].flux]).toEqual([null, '0.31.2']);
  });

  it('does not blame the cache on a release without it', () => {
    expect(diagnosed(report('token-expires'), { flux: '0.31.3' }).result.verdict).toBe('inconclusive');
  });

  it('names the owner of a field that will not go', () => {
    const { result, cases } = diagnosed(report('field-stays'));
    expect(result.findings).toMatchObject([{ property: 'converges-to-source', object: 'GitRepository/web/docs' }]);
    expect(cases[0].candidates[0].cause).toMatch(/^spec\.secretRef .* before-first-apply/);
  });

  it('offers both the removal and the upgrade for a field that only two manifests show', () => {
    const text = readFileSync('test/cases/diagnose/cure-called-no-effect/report.md', 'utf8');
    const [finding] = diagnosed(text, { remedies: true }).result.findings;
    expect(outcomesOf(finding)).toMatchObject({ 'remove-field': 'cures', upgrade: 'cures' });
  });

  it('says that a chart which kubectl does not list was not deleted', () => {
    const { result, outcomes } = diagnosed(report('chart-vanishes'));
    expect(result.findings[0].property).toBe('names-resolve');
    expect(outcomes).toEqual([
      'stuck CustomResourceDefinition/helmcharts.helm.cattle.io',
      'harmless HelmChart/mail/mail-relay',
    ]);
  });

  it('finds a frozen token from one line of the audit log', () => {
    expect(diagnosed(report('stale-token')).result.findings[0]).toMatchObject({
      property: 'fresh-credentials',
      explanation: expect.stringContaining('helm-controller'),
    });
  });

  it('infers a replacer from a missing finalizer, and only from that', () => {
    const text = report('secret-never-seen');
    expect(diagnosed(text).cases).toMatchObject([
      { outcome: 'stuck', candidates: [{ cause: expect.stringContaining('keeps replacing') }] },
    ]);
    const intact = diagnosed(
      text.replace(/^.*/, '').replace('  generation: 1', '  finalizers:\n  - finalizers.fluxcd.io\n  generation: 1'),
    );
    expect([intact.result.verdict, intact.cases[0].within]).toEqual(['holds', '15m']);
  });
});

describe('evidence that does not decide', () => {
  const failing = (message) =>
    `source-controller: v1.5.0\n2025-03-01T10:00:00.000Z error GitRepository/app.web - ${message}`;

  it('lists the candidates and the command that would', () => {
    const { result, cases } = diagnosed(failing(`failed to get secret 'web/key': secrets "key" not found`));
    expect([result.verdict, result.findings]).toEqual(['inconclusive', []]);
    expect(cases[0].candidates.map(({ outcome }) => outcome)).toEqual(['stuck', 'recovers']);
    expect(cases[0].next).toContain('kubectl get secrets key -n web');
  });

  it('decides once that output is added', () => {
    const answer = '\n$ kubectl get secrets key -n web\nError from server (NotFound): secrets "key" not found';
    const { result } = diagnosed(failing(`failed to get secret 'web/key': secrets "key" not found`) + answer);
    expect(result.findings[0].explanation).toContain('Secret/web/key does not exist');
  });

  it('does not say that all is well beside a failing kind that is not modelled', () => {
    const rows =
      'NAME\tSUSPENDED\tREADY\tMESSAGE\ngitrepository/app\tFalse\tTrue\tstored\nalert/app\tFalse\tFalse\tfailed to get provider';
    expect(diagnosed(rows).result.verdict).toBe('inconclusive');
  });

  it('does not say that all is well from manifests alone', () => {
    expect(diagnosed('kind: GitRepository\nmetadata:\n  name: app').result.verdict).toBe('inconclusive');
  });
});
