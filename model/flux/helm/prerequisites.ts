// Source: fluxcd/helm-controller v0.15.0 controllers/ and v1.6.3 internal/controller/, helmrelease_controller.go.
import { SECOND } from '../../../src/engine/duration.js';
import { type KubeObject, objectKey } from '../../kubernetes/object.js';
import { accountExists } from '../../kubernetes/workloads/access.js';
import { fail } from '../../runtime/client.js';
import { ONCE_READY } from '../../runtime/informer.js';
import { conditionOf, isReady } from '../common/conditions.js';
import { durationFlag } from '../common/process-settings.js';
import { call } from '../common/reconcile.js';
import { pathOf } from './chart-template.js';
import type { HelmContext } from './context.js';
import { accountOf, explaining } from './helm-client.js';
import { entries, HELM_RELEASE, kubeConfigKey, namespaceOf, textOf } from './spec.js';

export const dependencyInterval = ({ settings }: HelmContext): number =>
  durationFlag(settings, 'requeue-dependency', 30 * SECOND);

const SUSPENDED =
  'Suspending changed its generation, which a suspended release never observes, so it counts as not ready whatever its conditions say.';

const readinessOf = (dependency: KubeObject): { ready: boolean; readyButSuspended: boolean } => ({
  ready: isReady(dependency),
  readyButSuspended: dependency.spec?.suspend === true && conditionOf(dependency, 'Ready')?.status === 'True',
});

export const checkDependencies = call((release: KubeObject, client): void => {
  for (const { name, namespace } of entries(release, 'dependsOn')) {
    const key = objectKey(HELM_RELEASE, textOf(namespace) ?? namespaceOf(release), String(name));
    const { ready, readyButSuspended } = explaining(`unable to get '${pathOf(key)}' dependency`, () =>
      client.tx.through(ONCE_READY, () => client.require(key, readinessOf)),
    );
    if (ready) continue;
    if (readyButSuspended) client.cause(`Its dependency ${pathOf(key)} is suspended. ${SUSPENDED}`);
    fail({ message: `dependency '${pathOf(key)}' is not ready` });
  }
});

/** Whether building Helm's client takes a request. */
export const needsCredentials = (context: HelmContext): boolean =>
  kubeConfigKey(context.object) !== undefined ||
  (context.settings.behaviours.helmImpersonatesWithAccountToken === true && accountOf(context) !== undefined);

export const readCredentials = call((context: HelmContext, client): void => {
  const key = kubeConfigKey(context.object);
  const account = accountOf(context);
  if (key) {
    const verb = context.settings.behaviours.helmAtomicRelease ? 'get' : 'find';
    explaining(`could not ${verb} KubeConfig secret '${pathOf(key)}'`, () => client.require(key, () => true));
  } else if (account && !accountExists(client, account)) {
    const { name } = account;
    fail({ code: 404, message: `could not impersonate ServiceAccount '${name}': ServiceAccount "${name}" not found` });
  }
});

export const findAccount = call((context: HelmContext, client): boolean => {
  const account = accountOf(context);
  return !account || accountExists(client, account);
});
