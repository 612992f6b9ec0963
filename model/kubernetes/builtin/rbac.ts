// Source: kubernetes/kubernetes v1.34.3, pkg/apis/rbac/validation/validation.go.
import { jsonEqual } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { withFields } from '../plain-data.js';
import { pathSegmentName, subdomainName } from '../schema/validate-metadata.js';
import type { KindRules } from './builtin-type.js';
import { RBAC_GROUP } from './struct-defaults.js';
import type { Field } from './validation/field.js';
import { checkSelector } from './validation/formats.js';

const isNamespaced = (object: Field): boolean => !object.at('kind').text.startsWith('Cluster');

function checkRole(role: Field): void {
  for (const rule of role.at('rules').items) {
    rule.at('verbs').required('verbs must contain at least one value');
    const urls = rule.at('nonResourceURLs').ifSet;
    if (isNamespaced(role)) urls?.invalid('namespaced rules cannot apply to non-resource URLs');
    if (rule.present('apiGroups resources resourceNames').length > 0) {
      urls?.invalid('rules cannot apply to both regular resources and non-resource URLs');
    }
    if (urls) continue;
    rule.at('apiGroups').required('resource rules must supply at least one api group');
    rule.at('resources').required('resource rules must supply at least one resource');
  }
  const selectors = role.at('aggregationRule').ifSet?.at('clusterRoleSelectors');
  selectors?.required('at least one clusterRoleSelector required if aggregationRule is non-nil');
  for (const selector of selectors?.items ?? []) {
    if (!checkSelector(selector)) selector.invalid('invalid label selector.', null);
  }
}

function checkBinding(binding: Field, old: KubeObject | null): void {
  const role = binding.at('roleRef');
  role.at('apiGroup').oneOf(RBAC_GROUP);
  role.at('kind').oneOf(isNamespaced(binding) ? 'Role ClusterRole' : 'ClusterRole');
  role.at('name').required()?.named(pathSegmentName);
  for (const subject of binding.at('subjects').items) {
    const name = subject.at('name').required();
    if (!subject.at('kind').oneOf('ServiceAccount User Group')) continue;
    const isAccount = subject.get('kind') === 'ServiceAccount';
    if (isAccount) name?.named(subdomainName);
    subject.at('apiGroup').oneOf([isAccount ? '' : RBAC_GROUP]);
    if (isAccount && !isNamespaced(binding)) subject.at('namespace').required();
  }
  if (old && !jsonEqual(role.value, old.roleRef)) {
    role.invalid('cannot change roleRef', {
      APIGroup: role.get('apiGroup'),
      Kind: role.get('kind'),
      Name: role.get('name'),
    });
  }
}

const strategy = { nameRule: pathSegmentName, createsOnUpdate: true };
const binding: KindRules = { check: checkBinding, strategy };
const role: KindRules = {
  check: checkRole,
  strategy,
  // Storage does not tell an empty list from none.
  fromStorage: (stored) => (jsonEqual(stored.rules, []) ? withFields(stored, { rules: null }) : stored),
};

export const RBAC_KINDS: Readonly<Record<string, KindRules>> = {
  [`Role.${RBAC_GROUP}`]: role,
  [`ClusterRole.${RBAC_GROUP}`]: role,
  [`RoleBinding.${RBAC_GROUP}`]: binding,
  [`ClusterRoleBinding.${RBAC_GROUP}`]: binding,
};
