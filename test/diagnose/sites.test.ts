import { describe, expect, it } from 'vitest';
import { kindsReporting, siteOf, sitesIn } from '../../model/flux/errors/match.js';
import { ERROR_SITES } from '../../model/flux/errors/sites.js';
import { reportOf } from '../../src/report/merge.js';
import { renderText } from '../../src/report/text.js';
import { diagnosed } from './samples.js';

const CLONE = "failed to checkout and determine revision: unable to clone 'https://git.example.com/a'";
const INSTALL = 'Helm install failed for release web/app with chart app@1.0.0';
const BUILD = "kustomize build failed: accumulating resources: accumulation err='accumulating resources from 'a.yaml'";
const causesOf = (text: string) => diagnosed(text).cases[0].candidates.map(({ cause }) => cause);

it.each([
  [`${CLONE}: ssh: handshake failed: knownhosts: key mismatch`, 'hostKeyChanged', 'GitRepository'],
  [`${CLONE}: dial tcp: lookup git.example.com on 10.0.0.10:53: no such host`, 'noSuchHost', 'GitRepository'],
  [`${CLONE}: context deadline exceeded`, 'fetchTimedOut', 'GitRepository'],
  [`${CLONE}: authentication required`, 'gitCredentials', 'GitRepository'],
  [`${CLONE}: the host said something new`, 'clone', 'GitRepository'],
  [`${INSTALL}: context deadline exceeded`, 'releaseTimedOut', 'HelmRelease'],
  [`${INSTALL}: failed post-install: timed out waiting for the condition`, 'hookFailed', 'HelmRelease'],
  [
    `${INSTALL}: failed calling webhook "a.example.com": Post "https://a.svc": connection refused`,
    'webhookDown',
    'HelmRelease',
  ],
  [
    `${INSTALL}: template: app/templates/a.yaml:3:4: executing "a" at <.Values.a.b>: nil pointer evaluating`,
    'templateFails',
    'HelmRelease',
  ],
  [`${BUILD}: open /tmp/a.yaml: no such file or directory'`, 'fileNotFound', 'Kustomization'],
  [
    `${BUILD}: MalformedYAMLError: yaml: line 3: bad': must build at directory: file is not directory`,
    'yamlBroken',
    'Kustomization',
  ],
  [
    'Job/a/b dry-run failed (Invalid): Job.batch "b" is invalid: spec.template: field is immutable',
    'immutable',
    'Kustomization',
  ],
  [
    'Alert/a/b dry-run failed: no matches for kind "Alert" in version "notification.toolkit.fluxcd.io/v1"',
    'fluxVersionUnknown',
    'Kustomization',
  ],
  [
    'scan failed: GET https://r.example.com/v2/a/tags/list: UNAUTHORIZED: authentication required',
    'registryRefuses',
    'ImageRepository',
  ],
  ['failed to update source: failed to push to remote: authorization failed', 'pushDenied', 'ImageUpdateAutomation'],
  [
    'failed to send notification: postMessage failed: request failed with status code 404',
    'deliveryRefused',
    'Provider',
  ],
  ['unable to validate payload: the GitHub signature header is invalid', 'signatureInvalid', 'Receiver'],
  [
    'Kustomization reconciliation failed: Secret/a/b forbidden, error: data values must be of type string',
    'secretRefused',
    'Kustomization',
  ],
  [
    'A/a/b dry-run failed: failed to convert merged object to last applied version: .spec.c: field not declared in schema',
    'ownedInOldVersion',
    'Kustomization',
  ],
  [
    `${INSTALL}: Kubernetes cluster unreachable: dial tcp 10.96.0.1:443: i/o timeout`,
    'serverUnreachable',
    'HelmRelease',
  ],
  [
    `timeout waiting for: [Kustomization/a/b status: 'InProgress']\nKustomization/a/b status: ${BUILD}: no such file or directory'`,
    'fileNotFound',
    'Kustomization',
  ],
])('%s is explained by its innermost cause', (message, site, kind) => {
  expect([siteOf(message)?.name, kindsReporting(sitesIn(message))[0]]).toEqual([site, kind]);
});

it('has sites with names of their own, each of which says what to do and matches its own words', () => {
  expect(new Set(ERROR_SITES.map(({ name }) => name)).size).toBe(ERROR_SITES.length);
  const silent = ERROR_SITES.filter(({ role, fix, causes }) => !/wrapper|routine/.test(role ?? '') && !fix && !causes);
  const unmatched = ERROR_SITES.flatMap((site) =>
    site.says.filter(
      (said) =>
        !site.within &&
        typeof said === 'string' &&
        !sitesIn(said.replace(/\{\w+\}/g, '1')).some((match) => match.site === site),
    ),
  );
  expect([silent, unmatched]).toEqual([[], []]);
});

describe('a message is found', () => {
  const error = 'x509: certificate signed by unknown authority';
  it.each([
    ['in a sentence', `Since Monday we get "${error}" all the time.`, 'report:1'],
    [
      'wrapped over lines',
      `  message: '${CLONE}: x509: certificate signed\n    by unknown authority'`,
      'GitRepository (not named)',
    ],
    [
      'in a lone event row',
      `3m  Warning  GitOperationFailed  gitrepository/app  ${CLONE}: ${error}`,
      'GitRepository/app',
    ],
    ['in an alert', `GitRepository/app.web ${CLONE}: ${error}`, 'GitRepository/web/app'],
    ['in a row with no header', `web  app  False  ${CLONE}: ${error}`, 'GitRepository/web/app'],
    [
      'in a log record with no object',
      JSON.stringify({ level: 'error', msg: 'failed to send notification', error }),
      'report:1',
    ],
    [
      'beside the only manifest',
      `kind: GitRepository\nmetadata:\n  name: app\n\nIt says\n${CLONE}: ${error}`,
      'GitRepository/app',
    ],
  ])('%s', (_, text, object) => {
    expect(diagnosed(text).cases).toMatchObject([{ object, meaning: expect.stringContaining('does not trust') }]);
  });

  it('without the secrets around it', () => {
    const texts = [`password: CANARY-12345 gives ${error}`, `${error} {"kind":"Secret","data":{"a":"CANARY"}}`];
    for (const text of texts) expect(JSON.stringify(diagnosed(text))).not.toContain('CANARY');
  });
});

describe('an answer', () => {
  const row = (name: string, message: string) => `web  gitrepository/${name}  False  ${message}\n`;

  it('comes within ten lines, calls no guess the cause, and names no release', () => {
    const { result } = diagnosed(row('app', `${CLONE}: knownhosts: key mismatch`));
    const start = renderText(reportOf([result]))
      .split('\n')
      .slice(0, 10)
      .join('\n');
    expect(start).toMatch(/GitRepository\/web\/app.*Candidates.*Fix: .*Waiting will not help/s);
    expect([result.flux, /Cause:/.test(start)]).toEqual([null, false]);
  });

  it('puts objects with one cause together', () => {
    const { cases } = diagnosed(row('a', `${CLONE}: no such host`) + row('b', `${CLONE}: no such host`));
    expect(cases).toMatchObject([{ object: 'GitRepository/web/a', affects: ['GitRepository/web/b'] }]);
  });

  it('looks behind "retries exhausted" for the first error', () => {
    const text =
      'web  helmrelease/app  False  install retries exhausted\n\nEarlier: Helm install failed: chart requires kubeVersion: >=1.30';
    expect(diagnosed(text).cases).toMatchObject([
      { meaning: expect.stringMatching(/kubeVersion.*no retries are left/) },
    ]);
  });

  it('offers a defect only on the releases that have it', () => {
    const text = (version: string) =>
      `distribution: flux-v${version}\n${row('app', `${CLONE}: knownhosts: key mismatch`)}`;
    expect(causesOf(text('2.6.1'))[0]).toContain('regression');
    expect(causesOf(text('2.6.2')).join()).not.toContain('regression');
  });

  it('says that it does not know an error, and guesses a regression only if the text blames an upgrade', () => {
    const text = row('app', `${CLONE}: the host said something new`);
    expect(diagnosed(text).cases).toMatchObject([{ meaning: expect.stringContaining('not one that'), candidates: [] }]);
    expect(causesOf(`We see this since we upgraded to Flux 2.5.\n\n${text}`)).toEqual([
      expect.stringContaining('regression'),
    ]);
  });

  it('is not that all is well if the text says otherwise', () => {
    const ready = 'web  kustomization/app  True  Applied revision: main@sha1:aaaaaaaa\n';
    expect(diagnosed(ready).result.verdict).toBe('holds');
    const text = `My Slack alerts never arrive at all.\n\n${ready}`;
    expect(diagnosed(text).result.verdict).toBe('inconclusive');
    expect(causesOf(text)[0]).toContain('eventSources');
  });

  it('names a field that is indented wrongly, and a source in another namespace', () => {
    const manifest = (kind: string, group: string, namespace: string, spec: string) =>
      `apiVersion: ${group}\nkind: ${kind}\nmetadata:\n  name: app\n  namespace: ${namespace}\nspec:\n${spec}\n`;
    const release = manifest(
      'HelmRelease',
      'helm.toolkit.fluxcd.io/v2',
      'web',
      '  chart:\n    values: {a: 1}\n    spec:\n      chart: app\n      sourceRef: {kind: HelmRepository, name: app}',
    );
    const source = manifest(
      'HelmRepository',
      'source.toolkit.fluxcd.io/v1',
      'flux-system',
      '  url: https://charts.example.com',
    );
    expect(causesOf(`This does not work for me.\n\n${release}---\n${source}`).slice(0, 2)).toEqual([
      expect.stringContaining('has spec.chart.values, which'),
      expect.stringContaining('the one that is shown is HelmRepository/flux-system/app'),
    ]);
  });
});
