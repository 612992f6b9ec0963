// Source: kubernetes v1.34.3, plugin/pkg/auth/authorizer/rbac. Escalation checks and aggregated roles are left out.

import { memoize } from '../../../src/engine/collections.js';
import type { Json } from '../../../src/engine/json.js';
import type { Client } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import { resourceOfKey } from '../cluster/server.js';
import { storedKeys, storedObject } from '../cluster/stored-object.js';
import { type KubeObject, keyOf, type ObjectKey, objectKey, parseKey } from '../object.js';
import { asList, asObject } from '../plain-data.js';

export type Account = { readonly namespace: string; readonly name: string };

const RBAC = 'rbac.authorization.k8s.io';
const BINDING_KINDS = ['RoleBinding', 'ClusterRoleBinding'];
/** Flux's installation binds these to cluster-admin. */
const ADMINS = ['flux-system/kustomize-controller', 'flux-system/helm-controller'];

const accountKey = ({ namespace, name }: Account): ObjectKey => objectKey('ServiceAccount', namespace, name);

export function accountExists(client: Client, account: Account): boolean {
  return isAdmin(account) || observe(client, accountKey(account)) !== null;
}

/** The server's refusal if the account may not do this to the object. */
export function accessDenial(client: Client, account: Account, verb: string, key: ObjectKey): string | undefined {
  const { group, namespace, name } = parseKey(key);
  const resource = resourceOfKey(client, key);
  const request = { verb, key, plural: resource.split('.')[0] ?? '' };
  if (isAdmin(account) || isAllowed(client, account, request)) return undefined;
  const scope = namespace ? `in the namespace "${namespace}"` : 'at the cluster scope';
  const denial = `cannot ${verb} resource "${request.plural}" in API group "${group}" ${scope}`;
  return `${resource} "${name}" is forbidden: User "${userName(account)}" ${denial}`;
}

type Request = { readonly verb: string; readonly key: ObjectKey; readonly plural: string };

const isAdmin = ({ namespace, name }: Account): boolean => ADMINS.includes(`${namespace}/${name}`);
const userName = ({ namespace, name }: Account): string => `system:serviceaccount:${namespace}:${name}`;

function observe(client: Client, key: ObjectKey): KubeObject | null {
  client.note({ kind: 'read', ...client.who, object: key });
  return storedObject(client.tx, key);
}

function isAllowed(client: Client, account: Account, request: Request): boolean {
  const written = writtenBindings(client.world).filter((binding) => binds(binding, account));
  if (written.length === 0 && accountExists(client, account)) {
    const text = `No binding names the account ${account.namespace}/${account.name}, so it is taken to be allowed everything.`;
    client.assume(text);
    return true;
  }
  const stored = BINDING_KINDS.flatMap((kind) => storedKeys(client.tx, `${kind}.${RBAC}`));
  const granting = stored.find((key) => {
    const binding = storedObject(client.tx, key);
    return binding && binds(binding, account) && grants(client, binding, request);
  });
  for (const key of granting ? [granting] : written.map(keyOf)) observe(client, key);
  return granting !== undefined;
}

function binds(binding: KubeObject, account: Account): boolean {
  const groups = ['system:serviceaccounts', `system:serviceaccounts:${account.namespace}`];
  return asList(binding.subjects)
    .map(asObject)
    .some(({ kind, name, namespace = binding.metadata.namespace ?? account.namespace }) => {
      if (kind === 'ServiceAccount') return name === account.name && namespace === account.namespace;
      return kind === 'Group' ? groups.includes(String(name)) : name === userName(account);
    });
}

function grants(client: Client, binding: KubeObject, { verb, key, plural }: Request): boolean {
  const { group, groupKind, namespace, name } = parseKey(key);
  const home = binding.metadata.namespace;
  if (binding.kind === 'RoleBinding' && home !== (groupKind === 'Namespace' ? name : namespace)) return false;
  const { kind, name: roleName } = asObject(binding.roleRef);
  const role = observe(client, objectKey(`${kind}.${RBAC}`, kind === 'Role' ? home : '', String(roleName)));
  // A ClusterRole that the scenario does not hold is the cluster's own, such as cluster-admin or edit.
  if (!role && (kind !== 'ClusterRole' || (roleName === 'view' && verb !== 'get' && verb !== 'list'))) return false;
  if (!role || role.aggregationRule || role.rules === undefined) {
    const text = `The rules of the ${kind} ${roleName} are not seen, so it is taken to allow what is asked.`;
    if (roleName !== 'cluster-admin') client.assume(text);
    return true;
  }
  const covers = (list: Json | undefined, item: string): boolean => asList(list).some((x) => x === '*' || x === item);
  return asList(role.rules)
    .map(asObject)
    .some(
      (rule) =>
        covers(rule.verbs, verb) &&
        covers(rule.apiGroups, group) &&
        covers(rule.resources, plural) &&
        (asList(rule.resourceNames).length === 0 || covers(rule.resourceNames, name)),
    );
}

/** Every binding that the scenario holds at any time. */
const writtenBindings = memoize(({ manifests }: World) => manifests.filter(({ kind }) => BINDING_KINDS.includes(kind)));
