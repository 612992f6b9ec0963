import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { start } from '../cli/command.js';
import { eventually, requireProgram } from './real-server.js';

/** Runs `stuckcheck serve` around a group of tests, and gives the real clients a home of their own. */
function serving(scenario) {
  const home = mkdtempSync(join(tmpdir(), 'stuckcheck-clients-'));
  const options = { cwd: home, env: { HOME: home, KUBECONFIG: join(home, 'config') } };
  beforeAll(async () => {
    const { child, finished } = start(['serve', scenario, '--at', '1h', '--kubeconfig', options.env.KUBECONFIG]);
    await Promise.race([once(child.stdout, 'data'), finished.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    return () => child.kill();
  });
  afterAll(() => rmSync(home, { recursive: true }));
  const run = async (line) => {
    const [program, ...args] = line.split(' ');
    const { stdout, stderr } = await promisify(execFile)(requireProgram(program), args, options);
    return stdout + stderr;
  };
  return { home, options, run };
}

describe('with a secretRef that stays', () => {
  const { home, options, run } = serving('scenarios/secret-ref-stays.yaml');

  it.for([
    ['kubectl api-resources', /helmcharts +hc +source.toolkit.fluxcd.io/],
    ['kubectl get ks -A', /flux-system +apps +\w+ +True +Applied revision/],
    [
      'kubectl get imagerepository -A -o yaml --show-managed-fields',
      /f:secretRef.*manager: kubectl-client-side-apply/s,
    ],
    ['kubectl describe imagerepository some-app -n flux-system', /Secret Ref:\s+Name: +registry-auth/],
    ['flux get all -A', /gitrepository\/fleet.*imagerepository\/some-app.*kustomization\/apps/s],
  ])('%s shows the cluster', async ([line, expected]) => {
    expect(await run(line)).toMatch(expected);
  });

  it('kubectl applies, patches and deletes, and a watch sees each', async () => {
    const manifest = (name) =>
      writeFileSync(join(home, 'map.yaml'), `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}`);
    manifest('first');
    await run('kubectl apply -f map.yaml');
    const watcher = spawn(requireProgram('kubectl'), ['get', 'cm', '-w', '--output-watch-events'], options);
    let seen = '';
    watcher.stdout.on('data', (text) => {
      seen += text;
    });
    try {
      await eventually('the first list', async () => seen.includes('first'));
      manifest('second');
      await run('kubectl apply --server-side -f map.yaml');
      await run('kubectl patch cm second -p {"data":{"a":"x"}}');
      await run('kubectl delete cm second');
      await eventually('the deletion', async () => seen.includes('DELETED'));
    } finally {
      watcher.kill();
    }
    expect(seen).toMatch(/ADDED +second +0.*MODIFIED +second +1.*DELETED +second/s);
  });
});

describe('on k3s', () => {
  const { run } = serving('scenarios/helmchart-name-clash.yaml');

  it("kubectl get helmchart finds nothing, though Flux's are there", async () => {
    expect(await run('kubectl get helmchart -A')).toBe('No resources found\n');
    expect(await run('kubectl get helmcharts.source.toolkit.fluxcd.io -A')).toMatch(/True/);
  });
});
