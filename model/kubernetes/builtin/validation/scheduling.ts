// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import { labelName, labelValue, qualifiedName } from '../../schema/validate-metadata.js';
import type { Field } from './field.js';
import { checkSelector, checkSetOperator } from './formats.js';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

function checkNodeTerm(term: Field, checksValues: boolean): void {
  for (const requirement of term.at('matchExpressions').items) {
    const values = requirement.at('values');
    if (!['Gt', 'Lt'].includes(requirement.at('operator').text)) checkSetOperator(requirement);
    else if (values.size !== 1) values.missing("must be specified single value when `operator` is 'Lt' or 'Gt'");
    requirement.at('key').named(qualifiedName);
    for (const value of checksValues ? values.items : []) value.named(labelValue);
  }
  for (const requirement of term.at('matchFields').items) {
    const [operator, values, key] = [requirement.at('operator'), requirement.at('values'), requirement.at('key')];
    if (operator.text !== 'In' && operator.text !== 'NotIn') operator.invalid('not a valid selector operator');
    else if (values.size !== 1) {
      values.missing("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
    }
    if (key.text !== 'metadata.name') key.invalid('not a valid field selector key');
  }
}

function checkLabelKeys(term: Field): void {
  for (const keys of term.present('matchLabelKeys mismatchLabelKeys')) {
    if (!term.get('labelSelector')) keys.forbidden('must not be specified when labelSelector is not set');
    else for (const key of keys.items) key.named(qualifiedName);
  }
}

function checkPodTerm(term: Field): void {
  term.present('labelSelector namespaceSelector').forEach(checkSelector);
  for (const { value } of term.at('namespaces').items) term.at('namespace').holding(value).named(labelName);
  checkLabelKeys(term);
  term.at('topologyKey').required('can not be empty');
  term.at('topologyKey').named(qualifiedName);
}

const checkWeight = (term: Field): void => term.at('weight').between(1, 100, 'must be in the range 1-100');

export function checkNodeSelector(selector: Field): void {
  const terms = selector.at('nodeSelectorTerms').required('must have at least one node selector term');
  for (const term of terms?.items ?? []) checkNodeTerm(term, true);
}

export function checkAffinity(affinity: Field): void {
  affinity.at('nodeAffinity').present(REQUIRED).forEach(checkNodeSelector);
  for (const term of affinity.at('nodeAffinity', PREFERRED).items) {
    checkWeight(term);
    checkNodeTerm(term.at('preference'), false);
  }
  for (const toPods of affinity.present('podAffinity podAntiAffinity')) {
    toPods.at(REQUIRED).items.forEach(checkPodTerm);
    for (const term of toPods.at(PREFERRED).items) {
      checkWeight(term);
      checkPodTerm(term.at('podAffinityTerm'));
    }
  }
}

export function checkSpread(constraints: Field): void {
  const all = constraints.items;
  const identityOf = (each: Field): string => `{${each.get('topologyKey')}, ${each.get('whenUnsatisfiable')}}`;
  for (const [index, constraint] of all.entries()) {
    const [action, domains] = [constraint.at('whenUnsatisfiable'), constraint.at('minDomains').ifSet];
    constraint.at('maxSkew').between(1, Infinity, 'must be greater than zero');
    constraint.at('topologyKey').required('can not be empty');
    action.oneOf('DoNotSchedule ScheduleAnyway');
    if (all.slice(index + 1).some((later) => identityOf(later) === identityOf(constraint))) {
      constraint.at('{topologyKey, whenUnsatisfiable}').duplicate(identityOf(constraint));
    }
    domains?.between(1, Infinity, 'must be greater than zero');
    if (action.text !== 'DoNotSchedule') {
      domains?.invalid(`can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ${action.text}`);
    }
    for (const policy of constraint.present('nodeAffinityPolicy nodeTaintsPolicy')) policy.oneOf('Honor Ignore');
    checkLabelKeys(constraint);
    checkSelector(constraint.at('labelSelector'));
  }
}

export function checkTolerations(tolerations: Field): void {
  for (const toleration of tolerations.items) {
    const [key, operator, effect] = [toleration.at('key'), toleration.at('operator'), toleration.at('effect')];
    const { text: value } = toleration.at('value');
    if (key.value) key.named(qualifiedName);
    else if (operator.text !== 'Exists') {
      operator.invalid('operator must be Exists when `key` is empty, which means "match all values and all keys"');
    }
    if (toleration.get('tolerationSeconds') !== undefined && effect.text !== 'NoExecute') {
      effect.invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    if (operator.text === 'Exists') {
      if (value) operator.invalid("value must be empty when `operator` is 'Exists'", value);
    } else if (operator.ifSet?.oneOf('Equal Exists') !== false && labelValue(value).length > 0) {
      operator.invalid(labelValue(value).join(';'), value);
    }
    effect.ifSet?.oneOf('NoSchedule PreferNoSchedule NoExecute');
  }
}
