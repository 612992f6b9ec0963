// Source: kubernetes/kubernetes v1.34.3, pkg/apis/batch/validation/validation.go and pkg/registry/batch/*/strategy.go.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asObject, withPath } from '../plain-data.js';
import { defaults } from '../schema/go-types.js';
import { qualifiedName } from '../schema/validate-metadata.js';
import { matchesLabels, requirementsOf } from '../selectors.js';
import { type KindRules, whenSpecChanges } from './builtin-type.js';
import { sameMeaning } from './quantity.js';
import { withTemplateLabels } from './struct-defaults.js';
import type { Field } from './validation/field.js';
import { checkSelector } from './validation/formats.js';
import { checkTemplate, checkTemplateIsSelected, containersOf } from './validation/pod-spec.js';
import { cronSchedule, timeZone } from './validation/schedule.js';

const UID_LABEL = 'batch.kubernetes.io/controller-uid';
const TEMPLATE_LABELS = ['spec', 'template', 'metadata', 'labels'];

const generatedLabels = ({ name, uid }: JsonObject): JsonObject => ({
  'controller-uid': uid,
  'job-name': name,
  [UID_LABEL]: uid,
  'batch.kubernetes.io/job-name': name,
});

function withGeneratedSelector(object: KubeObject, old: KubeObject | null): KubeObject {
  if (old || object.spec?.manualSelector) return object;
  const given = valueAt(object, ...TEMPLATE_LABELS);
  const labels = defaults(generatedLabels(object.metadata))(asObject(given));
  const selected = ['spec', 'selector', 'matchLabels', UID_LABEL];
  const selecting = withPath(object, selected, valueAt(object, ...selected) ?? object.metadata.uid);
  const labelled = withPath(selecting, TEMPLATE_LABELS, labels);
  // A Job without labels of its own shares the template's map.
  return given && object.metadata.labels === given ? withPath(labelled, ['metadata', 'labels'], labels) : labelled;
}

function checkGeneratedSelector(object: Field): void {
  const expected = generatedLabels(asObject(object.get('metadata')));
  const labels = object.at(...TEMPLATE_LABELS);
  for (const [key, value] of Object.entries(expected)) {
    const label = labels.entry(key);
    if (!label.ifSet) label.missing(`must be '${value}'`);
    else if (label.value !== value) label.invalid(`must be '${value}'`, labels.value);
  }
  const selector = object.at('spec', 'selector');
  if (!matchesLabels(requirementsOf(selector.value), expected)) selector.invalid('`selector` not auto-generated');
}

function checkExitCodes(codes: Field, pod: Field): void {
  const [operator, container, values] = [codes.at('operator'), codes.at('containerName'), codes.at('values')];
  operator.required('valid values: ["In" "NotIn"]')?.oneOf('In NotIn');
  if (!containersOf(pod).some((each) => each.get('name') === container.value)) {
    container.ifSet?.invalid('must be one of the container or initContainer names in the pod template');
  }
  if (values.size === 0) values.invalid('at least one value is required', values.value ?? null);
  const seen = new Set<Json>();
  for (const code of values.items) {
    if (operator.text === 'In' && code.value === 0) code.invalid('must not be 0 for the In operator');
    code.unique(seen);
  }
  if (values.items.some((code, index) => index > 0 && values.entry(index - 1).number > code.number)) {
    values.invalid('must be ordered');
  }
}

function checkFailureRule(rule: Field, spec: Field): void {
  const action = rule.at('action');
  action.required('valid values: ["Count" "FailIndex" "FailJob" "Ignore"]')?.oneOf('Count FailIndex FailJob Ignore');
  if (action.text === 'FailIndex' && !spec.at('backoffLimitPerIndex').ifSet) {
    action.invalid('requires the backoffLimitPerIndex to be set');
  }
  const [codes, conditions] = [rule.at('onExitCodes').ifSet, rule.at('onPodConditions').items];
  if (codes) checkExitCodes(codes, spec.at('template', 'spec'));
  for (const condition of conditions) {
    condition.at('type').named(qualifiedName);
    condition.at('status').oneOf('False True Unknown');
  }
  if (Boolean(codes) !== conditions.length > 0) return;
  const problem = codes
    ? 'both OnExitCodes and OnPodConditions is not supported'
    : 'one of OnExitCodes and OnPodConditions is required';
  rule.note({ reason: 'FieldValueInvalid', field: rule.path, message: `Invalid value: specifying ${problem}` });
}

function checkJobSpec(spec: Field): void {
  spec.nonNegative('parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished');
  spec.nonNegative('backoffLimitPerIndex maxFailedIndexes');
  if (spec.at('maxFailedIndexes').ifSet && !spec.at('backoffLimitPerIndex').ifSet) {
    spec.at('backoffLimitPerIndex').missing('when maxFailedIndexes is specified');
  }
  const [mode, completions] = [spec.at('completionMode'), spec.at('completions')];
  mode.ifSet?.oneOf('NonIndexed Indexed');
  if (mode.text !== 'Indexed') {
    const isPlain = !mode.ifSet || mode.text === 'NonIndexed';
    const ofIndexes = spec.present(isPlain ? 'backoffLimitPerIndex maxFailedIndexes successPolicy' : 'successPolicy');
    for (const field of ofIndexes) field.invalid('requires indexed completion mode');
  } else if (!completions.ifSet) completions.missing('when completion mode is Indexed');
  else
    spec
      .at('maxFailedIndexes')
      .ifSet?.between(-Infinity, completions.number, 'must be less than or equal to completions');
  const failurePolicy = spec.at('podFailurePolicy').ifSet;
  for (const rule of failurePolicy?.at('rules').items ?? []) checkFailureRule(rule, spec);
  spec.at('podReplacementPolicy').ifSet?.oneOf(failurePolicy ? 'Failed' : 'Failed TerminatingOrFailed');
  checkTemplate(spec.at('template'));
  const restart = spec.at('template', 'spec', 'restartPolicy');
  if (restart.text === 'Always') restart.missing('valid values: "OnFailure", "Never"');
  else if (restart.oneOf('OnFailure Never') && failurePolicy && restart.text !== 'Never') {
    restart.invalid('only "Never" is supported when podFailurePolicy is specified');
  }
}

/** A template without what can be changed while its Job is suspended and has not started. */
function unsteered(template: Json | undefined): Json {
  const pod = asObject(valueAt(template, 'spec'));
  const { podAffinity, podAntiAffinity } = asObject(pod.affinity);
  const free = { nodeSelector: undefined, tolerations: undefined, schedulingGates: undefined };
  return { ...pod, ...free, affinity: { podAffinity, podAntiAffinity } };
}

function checkJobUpdate(spec: Field, old: KubeObject): void {
  const was = asObject(old.spec);
  const [completions, template] = [spec.at('completions'), spec.at('template')];
  if (spec.get('completionMode') !== 'Indexed') completions.immutable(was.completions);
  else if (completions.value !== was.completions && completions.value !== spec.get('parallelism')) {
    completions.ifSet?.invalid('can only be modified in tandem with spec.parallelism');
  }
  spec.at('selector').immutable(was.selector);
  const isSteerable = was.suspend && !old.status?.startTime;
  if (!isSteerable || !sameMeaning(unsteered(template.value), unsteered(was.template)))
    template.immutable(was.template);
  for (const key of ['completionMode', 'podFailurePolicy', 'backoffLimitPerIndex', 'managedBy', 'successPolicy']) {
    spec.at(key).immutable(was[key]);
  }
}

function checkJob(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  if (spec.value === old?.spec) return;
  const selector = spec.at('selector');
  if (selector.value && !spec.get('manualSelector')) checkGeneratedSelector(object);
  checkJobSpec(spec);
  selector.required();
  if (checkSelector(selector)) checkTemplateIsSelected(spec);
  if (old) checkJobUpdate(spec, old);
}

function checkCronJob(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  if (spec.value === old?.spec) return;
  const schedule = spec.at('schedule');
  schedule.required()?.named(cronSchedule);
  if (schedule.text.includes('TZ'))
    schedule.invalid('cannot use TZ or CRON_TZ in schedule, use timeZone field instead');
  spec.nonNegative('startingDeadlineSeconds');
  spec.at('timeZone').ifSet?.named(timeZone);
  spec.at('concurrencyPolicy').oneOf('Allow Forbid Replace');
  const ofJob = spec.at('jobTemplate', 'spec');
  checkJobSpec(ofJob);
  ofJob.at('selector').ifSet?.invalid('`selector` will be auto-generated');
  ofJob.at('manualSelector').unlessZero?.unsupported(['nil', 'false']);
  spec.nonNegative('successfulJobsHistoryLimit failedJobsHistoryLimit');
  // The controller adds eleven characters to the name for each Job.
  const name = object.at('metadata', 'name');
  if (!old && name.text.length > 52) name.invalid('must be no more than 52 characters');
}

export const job: KindRules = {
  check: checkJob,
  fromStorage: withTemplateLabels,
  strategy: { raisesGeneration: whenSpecChanges, allocate: withGeneratedSelector },
};

export const cronJob: KindRules = { check: checkCronJob, strategy: { raisesGeneration: whenSpecChanges } };
