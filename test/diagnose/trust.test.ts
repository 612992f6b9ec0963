import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { investigate } from '../../src/diagnose/diagnosis.js';
import { readEvidence } from '../../src/diagnose/read/read-evidence.js';
import { allSamples } from './samples.js';

/** No hypothesis is simulated, so whatever still fails is undecided. */
function casesOf(...texts: string[]) {
  const documents = texts.map((text, index) => ({ file: `file-${index}`, text }));
  const settings = { name: 'report', simulator: { watch: () => undefined }, remedies: false, timeout: 3_600_000 };
  return investigate(documents, settings).result.diagnosis.cases;
}
const outcomesOf = (...texts: string[]) => casesOf(...texts).map(({ outcome }) => outcome);

const row = (ready: string, message: string, { age = '', flags = '' } = {}) =>
  `$ kubectl get hr -n web ${flags}\nNAME\tAGE\tREADY\tSTATUS\napp\t${age}\t${ready}\t${message}\n\n`;
const failed = (options = {}) =>
  row('False', 'Helm upgrade failed for release web/app with chart app@2.0.0: no', options);
const ready = (options = {}, version = '2.0.0') =>
  row('True', `Helm upgrade succeeded for release web/app.v2 with chart app@${version}`, options);

describe('evidence that cannot be read', () => {
  it.each([
    ['a Go map', 'map[metadata:map[name:db] status:map[conditions:[map[status:False type:Ready]]]] CANARY'],
    ['a Python dict', "{'conditions': [{'type': 'Ready', 'status': 'False'}], 'data': 'CANARY'}"],
    ['a Markdown table', '| NAME | READY |\n|---|---|\n| db | False |'],
    ['a row of no known kind', 'NAME   READY   STATUS\ndb     False   it broke'],
    ['custom columns', '$ kubectl get ks -o custom-columns=NAME:.metadata.name,OK:.x\nNAME   OK\ndb     False'],
    ['a status of no known object', 'status:\n  conditions:\n  - type: Ready\n    status: "False"'],
    ['a logfmt line', 'ts=1 level=error msg="it broke"'],
    ['a refused command', '$ kubectl get ks -A\nError from server (Forbidden): no'],
    ['a failed check', '$ flux check\n✗ something new went wrong'],
  ])('%s is named with its line', (_, text) => {
    const cases = casesOf(`${ready()}And this:\n${text}`);
    expect(cases).toMatchObject([{ outcome: 'undecided', object: 'file-0' }]);
    expect(cases[0].evidence[0].line).toBeGreaterThan(4);
    expect(JSON.stringify(cases)).not.toContain('CANARY');
  });

  const asked = '$ kubectl get helmrelease db -n web -o yaml\n';
  const head = 'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: db\n  namespace: web\n';
  it.each([
    ['garbled YAML', `${asked}apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRel{{{\n   spec: [[ CANARY`, 'file-0'],
    ['a fragment with tabs', `${asked}spec:\n\tinterval: 5m\nstatus:\n\tobservedGeneration: -1`, 'file-0'],
    [
      'a status with no name or command',
      'So:\napiVersion: helm.toolkit.fluxcd.io/v2\nstatus:\n  failures: 3',
      'file-0',
    ],
    ['YAML cut off before its status', `${asked}${head}spec:\n  chart:\n    sp`, 'HelmRelease/web/db'],
    [
      'YAML cut off in a message',
      `${asked}${head}status:\n  conditions:\n  - message: "Helm ins`,
      'HelmRelease/web/db',
    ],
    [
      'JSON that is cut off',
      `${asked}{\n "kind": "HelmRelease",\n "metadata": {\n  "name": "db",`,
      'HelmRelease/web/db',
    ],
    [
      'a cut-off status after a Ready row',
      `${asked}${head}status: {conditions: [{type: Re`.replaceAll('db', 'app'),
      'HelmRelease/web/app',
    ],
  ])('%s is undecided, beside a healthy table', (_, text, object) => {
    const cases = casesOf(ready() + text);
    expect(cases).toMatchObject([{ outcome: 'undecided', object }]);
    expect(JSON.stringify(cases)).not.toContain('CANARY');
  });

  it('is not a manifest, a suspended object, or a spec whose status a table shows', () => {
    expect(outcomesOf(`${ready()}In Git:\n${head}spec:\n  interval: 5m`)).toEqual([]);
    expect(outcomesOf(`${ready()}${asked}${head}spec:\n  suspend: true`)).toEqual([]);
    expect(outcomesOf(`${ready()}${asked}${head}spec:\n  interval: 5m`.replaceAll('db', 'app'))).toEqual([]);
  });

  it('a whole file is named', () => {
    expect(casesOf(ready(), 'H4sIAAAAAAAA')).toMatchObject([{ outcome: 'undecided', object: 'file-1' }]);
  });

  it('is not prose, an empty log or any sample', () => {
    expect(outcomesOf(`It had an error at noon.\n${ready()}$ flux logs --level=error\n`, '')).toEqual([]);
    expect(readEvidence(allSamples()).unread).toEqual([]);
  });

  it('is not KYAML, even with a string over several lines', () => {
    const kyaml = readFileSync('test/cases/trust/diagnose-skips-unread-evidence/failing.yaml', 'utf8');
    const text = kyaml.replace(/message: .*/, 'message: "\\\n         one\\n\\\n         two\\\n         ",');
    const { observed, unread } = readEvidence([{ file: 'dump', text }]);
    const conditions = [{ message: 'one\ntwo', status: 'False' }];
    expect(observed).toMatchObject([{ name: 'app', object: { metadata: { generation: 1 }, status: { conditions } } }]);
    expect(unread).toEqual([]);
  });
});

describe('a success further down', () => {
  const events = (warning: string, normal: string, message = 'Helm upgrade succeeded') =>
    `LAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE\n${warning}\tWarning\tFailed\thelmrelease/app\tHelm upgrade failed\n${normal}\tNormal\tDone\thelmrelease/app\t${message}\n`;
  const wanting = (version: string) =>
    `kind: HelmRelease\nmetadata:\n  name: app\n  namespace: web\nspec:\n  chart:\n    spec:\n      version: ${version}\n\n`;

  it.each([
    ['a later row', [failed() + ready()]],
    ['a newer version in the range', [wanting('2.x') + failed() + ready({}, '2.0.1')]],
    ['a later event', [events('50m', '2m')]],
    ['an older object in another file', [failed({ age: '5d' }), ready({ age: '6d2h' })]],
  ])('is a recovery: %s', (_, texts) => expect(outcomesOf(...texts)).toEqual(['recovered']));

  it.each([
    ['a younger object', [failed({ age: '12d' }) + ready({ age: '5d' })]],
    ['an older version', [failed() + ready({}, '1.9.0')]],
    ['a version that is not asked for', [wanting('2.x') + failed() + ready({}, '3.0.0')]],
    ['a row under a caption about the past', [`${failed()}Yesterday:\n${ready()}`]],
    ['another cluster', [failed({ flags: '--context live' }) + ready({ flags: '--context staging' })]],
    ['another file', [failed(), ready()]],
    ['an earlier event', [events('2m (x9 over 1h)', '50m')]],
    ['a rollback', [events('5m', '4m', 'Helm rollback to previous release web/app.v1 succeeded')]],
  ])('is no recovery: %s', (_, texts) => expect(outcomesOf(...texts)).toEqual(['undecided']));
});
