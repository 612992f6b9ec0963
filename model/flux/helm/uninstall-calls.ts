import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { keyOf, type ObjectKey } from '../../kubernetes/object.js';
import { call, failureIn, wrapping } from '../common/calls.js';
import { textAt } from '../kinds/references.js';
import type { HelmJob, Update, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { isKept } from './render.js';
import { isOn } from './spec.js';
import type { Revision } from './storage.js';
import { deleteObjects } from './update-objects.js';

export const removedKeys = ({ job }: WithJob): ObjectKey[] =>
  (job.revision?.manifests ?? []).flatMap((manifest) => (isKept(manifest) ? [] : [keyOf(manifest)])).reverse();

export const loadRelease = call((context: WithJob, client): HelmJob => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const { name } = job;
  const [revision] = wrapping(client, library.notLoaded, { name }, () => helm.history());
  if (!revision)
    return { ...job, nothingLeft: 'not found', error: library.notLoaded({ name, error: library.releaseNotFound({}) }) };
  if (revision.status !== 'uninstalled' || !isOn(object, 'uninstall', 'keepHistory')) return { ...job, revision };
  return { ...job, nothingLeft: 'already deleted', error: library.alreadyDeleted(job) };
});

export const removeObjects = call((context: WithJob, client): HelmJob => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const marked = failureIn(() => helm.setStatus((job.revision as Revision).version, 'uninstalling')) === undefined;
  const revision = marked ? { ...(job.revision as Revision), status: 'uninstalling' as const } : job.revision;
  const propagation = textAt(object.spec, 'uninstall', 'deletionPropagation');
  const [refusal] = deleteObjects(helm, removedKeys(context), propagation);
  if (refusal) client.cause(`Helm can't delete an object of the release: ${refusal}.`);
  return { ...job, revision, stored: marked, error: refusal && library.deleteFailed(job) };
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
