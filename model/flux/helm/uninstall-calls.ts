// Source: helm/helm v3.12.0 pkg/action/uninstall.go.
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { keyOf, type ObjectKey } from '../../kubernetes/object.js';
import { call } from '../common/reconcile.js';
import type { Job, Update, WithJob } from './context.js';
import { explaining, failureIn, HelmClient } from './helm-client.js';
import { isKept } from './render.js';
import { field, isOn, textOf } from './spec.js';
import type { Revision } from './storage.js';
import { deleteObjects } from './update-objects.js';

export const removedKeys = ({ job }: WithJob): ObjectKey[] =>
  (job.revision?.manifests ?? []).flatMap((manifest) => (isKept(manifest) ? [] : [keyOf(manifest)])).reverse();

export const loadRelease = call((context: WithJob, client): Job => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const prefix = `uninstall: Release not loaded: ${job.name}`;
  const [revision] = explaining(prefix, () => helm.history());
  if (!revision) return { ...job, nothingLeft: 'not found', error: `${prefix}: release: not found` };
  if (revision.status !== 'uninstalled' || !isOn(object, 'uninstall', 'keepHistory')) return { ...job, revision };
  return { ...job, nothingLeft: 'already deleted', error: `the release named "${job.name}" is already deleted` };
});

export const removeObjects = call((context: WithJob, client): Job => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const marked = failureIn(() => helm.setStatus((job.revision as Revision).version, 'uninstalling')) === undefined;
  const revision = marked ? { ...(job.revision as Revision), status: 'uninstalling' as const } : job.revision;
  const [refusal] = deleteObjects(
    helm,
    removedKeys(context),
    textOf(field(object, 'uninstall', 'deletionPropagation')),
  );
  if (refusal) client.cause(`Helm can't delete an object of the release: ${refusal}.`);
  return { ...job, revision, stored: marked, error: refusal && `failed to delete release: ${job.name}` };
});

export const awaitRemoval = call((context: WithJob, client): void => {
  client.waitUntil(removedKeys(context).every((key) => storedObject(client.tx, key) === null));
});

export const forgetRelease = call((context: WithJob, client): Update => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const revision: Revision = { ...(job.revision as Revision), status: 'uninstalled' };
  if (isOn(object, 'uninstall', 'keepHistory')) helm.setStatus(revision.version, revision.status);
  else helm.purge();
  client.tell('event', `uninstalls the Helm release ${job.name}`);
  return { job: { ...job, revision, stored: true }, revisions: helm.stored() };
});
