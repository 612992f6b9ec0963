import { valueAt } from '../../../src/engine/json.js';
import { IF_READY } from '../../kubernetes/cluster/projections.js';
import { resourceOfKey } from '../../kubernetes/cluster/server.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { accountExists } from '../../kubernetes/workloads/access.js';
import { type Client, fail } from '../../runtime/client.js';
import { ONCE_READY } from '../../runtime/informer.js';
import { call, wrapping } from '../common/calls.js';
import { hasCondition, isReady } from '../common/conditions.js';
import { readyExprError, readyExprOutcome } from '../common/expressions.js';
import { cel, shared } from '../common/messages.js';
import { featureGate } from '../common/process-settings.js';
import { dependencyKeysOf, textAt } from '../kinds/references.js';
import type { HelmContext } from './context.js';
import { helmAccount } from './helm-client.js';
import { say } from './messages.js';
import { entries, kubeConfigKey } from './spec.js';

export const INVALID_EXPRESSION = 'InvalidCELExpression';

const SUSPENDED =
  'Suspending changed its generation, which a suspended release never observes, so it counts as not ready whatever its conditions say.';

const readinessOf = (dependency: KubeObject): { ready: boolean; readyButSuspended: boolean } => ({
  ready: isReady(dependency),
  readyButSuspended: dependency.spec?.suspend === true && hasCondition(dependency, 'Ready', 'True'),
});

function readDependency(client: Client, key: ObjectKey): ReturnType<typeof readinessOf> {
  if (!client.settings.behaviours.helmReadsDependenciesLive) {
    return client.tx.through(ONCE_READY, () => client.require(key, readinessOf));
  }
  const live = client.tx.through(IF_READY, () => client.get(key));
  if (live) return readinessOf(live);
  return fail({ message: `${resourceOfKey(client, key)} "${parseKey(key).name}" not found` });
}

/** Whether a `readyExpr` has passed the dependency, with no need to ask for Ready. It fails if the expression says no. */
function passesExpression(client: Client, release: KubeObject, key: ObjectKey, expression: string): boolean {
  const dependency = client.get(key);
  if (!dependency) return false;
  const error = readyExprError(expression, dependency.metadata.name);
  if (error) fail({ reason: INVALID_EXPRESSION, message: error });
  const outcome = readyExprOutcome(client, expression, release, dependency);
  if (outcome === undefined) return false;
  if (outcome !== true) fail({ message: outcome ? outcome.error : cel.notReady(parseKey(key)) });
  return !featureGate(client.settings, 'AdditiveCELDependencyCheck');
}

export const checkDependencies = call((release: KubeObject, client): void => {
  for (const [index, key] of dependencyKeysOf(release).entries()) {
    const expression = textAt(entries(release, 'dependsOn')[index], 'readyExpr');
    if (expression && passesExpression(client, release, key, expression)) continue;
    const parts = parseKey(key);
    const { ready, readyButSuspended } = wrapping(client, say.dependencyUnreadable, parts, () =>
      readDependency(client, key),
    );
    if (ready) continue;
    if (readyButSuspended) client.cause(`Its dependency ${parts.namespace}/${parts.name} is suspended. ${SUSPENDED}`);
    fail({ message: shared.dependencyNotReady(parts) });
  }
});

/** Whether building Helm's client takes a request. */
export const needsCredentials = (context: HelmContext): boolean =>
  kubeConfigKey(context.object) !== undefined ||
  (context.settings.behaviours.helmImpersonatesWithAccountToken === true && helmAccount(context) !== undefined);

/** Source: helm-controller v1.6.1 internal/kube/config.go. */
function readKubeConfig(client: Client, release: KubeObject, key: ObjectKey): void {
  const named = textAt(release.spec, 'kubeConfig', 'secretRef', 'key');
  const keys = named ? [named] : ['value', 'value.yaml'];
  const holdsOne = ({ kind, data }: KubeObject): boolean =>
    kind !== 'Secret' || keys.some((name) => valueAt(data, name));
  const isThere = wrapping(client, say.kubeConfigUnreadable, parseKey(key), () => client.require(key, holdsOne));
  if (isThere || client.world.scenario.cluster.provides.objects.includes(key)) return;
  fail({ message: say.kubeConfigKeyMissing({ ...parseKey(key), keys: keys.join("' or '") }) });
}

export const readCredentials = call((context: HelmContext, client): void => {
  const key = kubeConfigKey(context.object);
  const account = helmAccount(context);
  if (key) readKubeConfig(client, context.object, key);
  else if (account && !accountExists(client, account)) fail({ code: 404, message: say.accountNotFound(account) });
});

export const findAccount = call((context: HelmContext, client): boolean => {
  const account = helmAccount(context);
  return !account || accountExists(client, account);
});
