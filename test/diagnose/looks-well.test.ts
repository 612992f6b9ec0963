import { describe, expect, it } from 'vitest';
import { diagnosed } from './samples.js';

const table = (...rows) => ['NAMESPACE\tNAME\tREVISION\tSUSPENDED\tREADY\tMESSAGE', ...rows].join('\n');
const row = (name, hash, ready, message) => `flux-system\t${name}\tmain@sha1:${hash}\tFalse\t${ready}\t${message}`;
const applied = (name, hash) => row(`kustomization/${name}`, hash, 'True', `Applied revision: main@sha1:${hash}`);
const fetched = (name, hash) =>
  row(`gitrepository/${name}`, hash, 'True', `stored artifact for revision 'main@sha1:${hash}'`);
const fluxGet = (...rows) => `$ flux get all -A\n${table(...rows)}\n\n`;
const events = (...rows) => `$ flux events\nLAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE\n${rows.join('\n')}\n`;
const UNDECIDED = ['undecided Kustomization/flux-system/apps'];

describe('a Kustomization that is Ready', () => {
  it('is undecided if it is behind its source', () => {
    expect(diagnosed(fluxGet(fetched('fleet', '4f1c9e2a'), applied('apps', '1a2b3c4d'))).outcomes).toEqual(UNDECIDED);
    expect(diagnosed(fluxGet(fetched('fleet', '4f1c9e2a'), applied('apps', '4f1c9e2a'))).outcomes).toEqual([]);
  });

  it('is not held against a source that may not be its own', () => {
    const rows = [fetched('fleet', '4f1c9e2a'), fetched('other', '1a2b3c4d'), applied('apps', '1a2b3c4d')];
    expect(diagnosed(fluxGet(...rows)).result.verdict).toBe('holds');
  });

  it('is undecided if it corrects the same object again and again', () => {
    const corrected = (count) =>
      fluxGet(applied('apps', '4f1c9e2a')) +
      events(
        '3m\tNormal\tProgressing\tKustomization/apps\tService/apps/web created\nService/apps/db created',
        `2m (x${count} over 24h)\tNormal\tProgressing\tKustomization/apps\tDeployment/apps/web configured`,
      );
    expect(diagnosed(corrected(144)).outcomes).toEqual(UNDECIDED);
    expect(diagnosed(corrected(2)).outcomes).toEqual([]);
  });
});

it('does not promise that a health check under way will pass', () => {
  const failure = "health check failed after 5m0s: timeout waiting for: [Deployment/apps/web status: 'InProgress']";
  const text =
    fluxGet(row('kustomization/apps', '1a2b3c4d', 'Unknown', 'Reconciliation in progress')) +
    events(`12m (x40 over 10h)\tWarning\tHealthCheckFailed\tKustomization/apps\t${failure}`);
  const { outcomes, cases } = diagnosed(text, { flux: '2.6.4' });
  expect(outcomes).toEqual(UNDECIDED);
  expect(cases[0].candidates.map(({ outcome }) => outcome)).toContain('stuck');
});

it('does not let a failure that ends by itself hide an error that names no object', () => {
  const waiting = row(
    'kustomization/apps',
    '1a2b3c4d',
    'False',
    "dependency 'flux-system/infra' revision is not up to date",
  );
  const stray = 'E0301 10:00:00.000000       1 leaderelection.go:332] error retrieving resource lock: Unauthorized';
  const { outcomes } = diagnosed(fluxGet(waiting, applied('infra', '4f1c9e2a')) + stray, { flux: '2.6.4' });
  expect(outcomes).toEqual(['undecided report:6', 'recovers Kustomization/flux-system/apps']);
});

it('sees that a dependency which has caught up ends the wait for its revision', () => {
  const waiting = row(
    'kustomization/apps',
    '1a2b3c4d',
    'False',
    "dependency 'flux-system/infra' revision is not up to date",
  );
  const { outcomes } = diagnosed(fluxGet(waiting, applied('infra', '4f1c9e2a')), { flux: '2.6.4' });
  expect(outcomes).toEqual(['recovers Kustomization/flux-system/apps']);
});

it.each([
  'map[data:map[password:Q0FOQVJZ] kind:Secret stringData:map[token:CANARY]x]]',
  '{\\"data\\":{\\"password\\":\\"Q0FOQVJZ\\"},\\"stringData\\":{\\"token\\":\\"CANARY\\"}}',
])('drops the data of a Secret that an error quotes as %s', (quoted) => {
  const message = `Secret/apps/db dry-run failed (Invalid): Secret "db" is invalid: patch: Invalid value: "${quoted}": error decoding`;
  const all = JSON.stringify(
    diagnosed(fluxGet(row('kustomization/apps', '1a2b3c4d', 'False', message)), { flux: '2.6.4' }),
  );
  expect(all).toContain('error decoding');
  expect(all).not.toMatch(/CANARY|Q0FOQVJZ/);
});
