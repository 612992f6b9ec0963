// Source: helm/helm v3.16.1 and v4.2.2 pkg/action/{install,upgrade,rollback}.go.

import { goSchemaOf } from '../../kubernetes/builtin/go-structs.js';
import { keyOf } from '../../kubernetes/object.js';
import { unknownFields } from '../../kubernetes/server/request-body.js';
import type { Client } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn } from '../common/calls.js';
import type { HelmJob, Update, WithJob } from './context.js';
import { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { isOn, targetNamespace } from './spec.js';
import type { Revision } from './storage.js';
import { createObjects, deleteObjects, type Outcome, updateObjects } from './update-objects.js';

const revisionOf = ({ job }: WithJob): Revision => job.revision as Revision;

function warnOfDroppedFields(client: Client, manifests: Manifests): void {
  for (const manifest of manifests) {
    const schema = goSchemaOf(manifest.apiVersion, manifest.kind);
    for (const path of schema ? unknownFields(schema, manifest) : []) {
      client.warn(
        `${manifest.kind} has no field ${path}, so the server drops it from what Helm sends.`,
        keyOf(manifest),
      );
    }
  }
}

function sendObjects(helm: HelmClient, context: WithJob): Outcome {
  const { object, job, settings } = context;
  const { manifests, serverSide } = revisionOf(context);
  const from = job.replaces ?? [];
  if (!serverSide) warnOfDroppedFields(helm.client, manifests);
  if (manifests.length === 0) {
    const failure = failureIn(() => helm.requireNamespace(targetNamespace(object)));
    if (failure) return { created: [], error: failure.message };
  }
  if (job.verb === 'install' && from.length === 0) {
    return { created: [], error: createObjects(helm, serverSide, manifests) };
  }
  const forces = isOn(object, job.verb, 'force');
  if (forces && serverSide && !settings.behaviours.helmIgnoresForceWithApply) {
    return { created: [], error: library.forceConflicts({}) };
  }
  const clientSide = forces ? 'replace' : 'patch';
  return updateObjects(helm, from, manifests, {
    method: serverSide ? 'apply' : clientSide,
    takesOverFields: job.verb !== 'upgrade' || job.original?.serverSide === false,
    mergesCustomResources: job.verb === 'install' && settings.behaviours.helmMergesAdoptedResources === true,
  });
}

const applyObjects = call((context: WithJob, client): HelmJob => {
  const { object, job } = context;
  const { created, error } = sendObjects(new HelmClient(client, context, job), context);
  const cleansUp = isOn(object, job.verb, 'cleanupOnFail') && (job.verb === 'upgrade' || error !== undefined);
  const failedIn = error === undefined ? undefined : 'objects';
  return { ...job, replaces: undefined, created: cleansUp ? created : undefined, error, failedIn };
});

/** The revision that the action replaces, if the outcome supersedes it whatever its status. */
function supersededBy({ verb, error, failedIn, original }: HelmJob): number | undefined {
  const supersedes = verb === 'rollback' ? failedIn === 'objects' : error === undefined;
  return supersedes ? original?.version : undefined;
}

function errorAfterCleanup(helm: HelmClient, job: HelmJob, error: string): string {
  if (job.verb === 'rollback' && !job.failedIn) return library.rollbackWaitFailed({ name: job.name, error });
  const errors = deleteObjects(helm, job.created ?? []).join(', ');
  return errors ? library.cleanupFailed({ verb: job.verb, error, errors }) : error;
}

/** Marks the revision deployed or failed. If this write fails it stays pending, and an install reports no error. */
const recordOutcome = call((context: WithJob, client): Update => {
  const { job } = context;
  const helm = new HelmClient(client, context, job);
  const ended = { ...job, created: undefined, replaces: undefined, original: undefined, hook: undefined };
  if (job.verb === 'rollback' && job.failedIn === 'hooks') return { job: ended, revisions: helm.stored() };
  const status = job.error === undefined ? 'deployed' : 'failed';
  const failure = failureIn(() => helm.amend(revisionOf(context).version, { status }, supersededBy(job)));
  const unstored = job.verb === 'install' ? undefined : failure?.message;
  const error = job.error === undefined ? unstored : errorAfterCleanup(helm, job, job.error);
  const revision: Revision = failure ? revisionOf(context) : { ...revisionOf(context), status };
  return { job: { ...ended, revision, error }, revisions: helm.stored() };
});

export const deployCalls = { applyObjects, recordOutcome };
