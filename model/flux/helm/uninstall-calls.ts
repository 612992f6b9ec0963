// Source: helm/helm v3.16.1 and v4.2.2 pkg/action/{uninstall,resource_policy}.go.

import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn, wrapping } from '../common/calls.js';
import { textAt } from '../kinds/references.js';
import type { HelmJob, Update, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { inUninstallOrder, movedTo, RESOURCE_POLICY, requireKinds } from './render.js';
import { isOn, targetNamespace } from './spec.js';
import type { Revision } from './storage.js';
import { deleteObjects } from './update-objects.js';
import { notGone } from './wait.js';

/** Any resource policy spares an object here, not only `keep`. */
export const removedObjects = ({ job }: WithJob): Manifests =>
  inUninstallOrder(job.revision?.manifests ?? []).filter(
    ({ metadata }) => metadata.annotations?.[RESOURCE_POLICY] === undefined,
  );

const firstLeft = (context: WithJob, client: Client): ObjectKey | undefined =>
  removedObjects(context)
    .map(keyOf)
    .find((key) => storedObject(client.tx, key) !== null);

const loadRelease = call((context: WithJob, client): HelmJob => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const { name } = job;
  const [last] = wrapping(client, library.notLoaded, { name }, () => helm.history());
  if (!last)
    return { ...job, nothingLeft: 'not found', error: library.notLoaded({ name, error: library.releaseNotFound({}) }) };
  const revision = movedTo(last, targetNamespace(object));
  if (revision.status !== 'uninstalled' || !isOn(object, 'uninstall', 'keepHistory')) return { ...job, revision };
  return { ...job, nothingLeft: 'already deleted', error: library.alreadyDeleted(job) };
});

const removeObjects = call((context: WithJob, client): HelmJob => {
  const helm = new HelmClient(client, context, context.job);
  const job = helm.markUninstalling(context.job);
  const propagation = textAt(context.object.spec, 'uninstall', 'deletionPropagation');
  const objects = removedObjects(context);
  const unbuilt = failureIn(() => requireKinds(client, objects));
  const refusal = unbuilt?.message.split('\n')[0] ?? deleteObjects(helm, objects.map(keyOf), propagation)[0];
  if (refusal) client.cause(`Helm can't delete an object of the release: ${refusal}.`);
  return { ...job, error: refusal && library.deleteFailed(job) };
});

const awaitRemoval = call((context: WithJob, client): void => {
  client.waitUntil(firstLeft(context, client) === undefined);
});

const describeLeftover = call((context: WithJob, client): HelmJob => {
  const key = firstLeft(context, client);
  if (key) client.tell('error', `gives up waiting for ${displayKey(key)} to go`);
  return { ...context.job, leftover: key && notGone(context, key) };
});

/** The release goes even after a failed wait or hook. A purge stores nothing, so the status stays `uninstalling`. */
const forgetRelease = call((context: WithJob, client): Update => {
  const { object, job } = context;
  const helm = new HelmClient(client, context, job);
  const keeps = isOn(object, 'uninstall', 'keepHistory');
  const revision: Revision = { ...(job.revision as Revision), ...(keeps && { status: 'uninstalled' }) };
  if (keeps) helm.amend(revision.version, { status: revision.status });
  else helm.purge();
  client.tell('event', `uninstalls the Helm release ${job.name}`);
  const errors = [job.leftover ?? [], job.error ?? []].flat();
  const error = errors[0] && library.uninstallIncomplete({ count: errors.length, errors: errors.join('; ') });
  return { job: { ...job, revision, stored: true, error }, revisions: helm.stored() };
});

export const uninstallCalls = { loadRelease, removeObjects, awaitRemoval, describeLeftover, forgetRelease };
