import { expect, it, vi } from 'vitest';
import { diagnosed } from './samples.js';

// A new behaviour of source-controller, made only of changes to model/: its range, its message, its site, and its code.

const { added } = await vi.hoisted(async () => {
  const { defineMessages } = await import('../../model/flux/common/messages.js');
  return { added: defineMessages('a test', { reserved: "the name '{branch}' is set aside for the host" }) };
});

vi.mock('../../model/flux/source/behaviours.js', async (original) => {
  const module = await original<typeof import('../../model/flux/source/behaviours.js')>();
  Object.assign(module.BEHAVIOURS, { reservesHead: { from: '2.9.0', source: 'a test', about: 'HEAD is no branch.' } });
  return module;
});

vi.mock('../../model/flux/source/git-checkout.js', async (original) => {
  const module = await original<typeof import('../../model/flux/source/git-checkout.js')>();
  const { refuse } = await import('../../model/flux/source/secret.js');
  const cloneAs: typeof module.cloneAs = (session, identity, spec, hasClone) =>
    'reservesHead' in session.client.settings.behaviours && spec.ref?.branch === 'HEAD'
      ? refuse(added.reserved({ branch: 'HEAD' }))
      : module.cloneAs(session, identity, spec, hasClone);
  return { ...module, cloneAs };
});

vi.mock('../../model/flux/errors/git.js', async (original) => {
  const { GIT } = await original<typeof import('../../model/flux/errors/git.js')>();
  const { defineSites } = await import('../../model/flux/errors/site.js');
  const reserved = { says: [added.reserved], means: 'HEAD is no branch.', retry: 'hopeful', needs: [] } as const;
  return { GIT: [...GIT, ...defineSites('a test', { reserved })] };
});

const REPORT = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: app, namespace: web }
spec: { url: 'https://git.example.com/app', interval: 1m, ref: { branch: HEAD } }

It says: failed to checkout and determine revision: the name 'HEAD' is set aside for the host`;

it('diagnoses a message that was added to a model, by running that model', () => {
  const { cases, result } = diagnosed(REPORT, { flux: '2.9.0' });
  expect(cases).toMatchObject([{ object: 'GitRepository/web/app', outcome: 'stuck', meaning: 'HEAD is no branch.' }]);
  expect(result.findings[0].explanation).toContain('set aside for the host');
  expect(diagnosed(REPORT, { flux: '2.8.0' }).outcomes).toEqual(['undecided GitRepository/web/app']);
});
