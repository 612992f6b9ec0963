import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { stuckcheck } from '../cli/command.js';
import { SAMPLES } from './samples.js';

const folder = mkdtempSync(join(tmpdir(), 'diagnose-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

it('quotes its evidence by file and line, and saves a scenario that replays to the same finding', async () => {
  const saved = join(folder, 'case.yaml');
  const { status, stdout } = await stuckcheck(['diagnose', '02-tenant-will-not-go.txt', '--save', saved], {
    cwd: `${SAMPLES}reports`,
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(/02-tenant-will-not-go\.txt:15 +Deletion Timestamp: +2021-09-27T15:40:09Z/);
  const replayed = await stuckcheck(['replay', saved, '--no-remedies']);
  expect(replayed.stdout).toContain('Kustomization/billing/billing violates deletion-completes');
});

it('says so when a text has no evidence in it', async () => {
  const { status, stdout, stderr } = await stuckcheck(['diagnose', '-'], { input: 'Flux is broken. Please help!\n' });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/standard input: has no objects, tables, controller logs or known error messages/);
});

const PASSWORD = 'correct-horse-battery';
const ENCODED = btoa(PASSWORD);
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  data: { password: ENCODED },
  metadata: { name: 'other', namespace: 'web' },
};
const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(secret) };
const repository = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'app', namespace: 'web' },
  spec: { url: `https://bot:${PASSWORD}@git.example.com/app`, interval: '1m', secretRef: { name: 'key' } },
  status: {
    conditions: [
      {
        type: 'Ready',
        status: 'False',
        message: `failed to get secret '${PASSWORD}\u001b]0;x\u0007<script>': secrets "key" not found`,
      },
    ],
  },
};
const ONE_LINE = `$ kubectl get secrets,gitrepo -n web -o json\n${JSON.stringify({ items: [{ ...secret, metadata: { ...secret.metadata, annotations } }, repository] })}`;

it.each(['text', 'json', 'html', 'sarif', 'junit'])(
  'keeps Secret values, markup and escapes out of %s and the saved file',
  async (format) => {
    const saved = join(folder, `${format}.yaml`);
    const args = ['diagnose', '-', '--format', format, '--flux', '2.5.0', '--no-remedies', '--save', saved];
    const { status, stdout, stderr } = await stuckcheck(args, { input: ONE_LINE });
    expect(status).toBe(1);
    const everything = stdout + stderr + readFileSync(saved, 'utf8');
    for (const text of [PASSWORD, ENCODED, '\u001b']) expect(everything).not.toContain(text);
    if (format === 'html') expect(stdout).not.toContain("<script>'");
  },
);
