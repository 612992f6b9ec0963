// Source: fluxcd/helm-controller v0.37.0 and v1.6.3 internal/controller/helmrelease_controller.go.

import { assign } from 'xstate';
import { parseKey } from '../../../kubernetes/object.js';
import type { WorkResult } from '../../../runtime/definition.js';
import { conditionOf, marked, type Reasoned, stalled } from '../../common/conditions.js';
import { denialOf } from '../../common/installer.js';
import { dependencyDelay, intervalOf } from '../../common/process-settings.js';
import { isBlocked } from '../chart-template.js';
import { type HelmContext, releaseOnly, type Update } from '../context.js';
import { atomic } from '../messages.js';
import { prerequisiteStages } from '../prerequisite-stages.js';
import { helmSetup, keeping } from '../setup.js';
import { sourceKey } from '../spec.js';
import { notReady } from './status.js';

function denial(context: HelmContext): Reasoned | undefined {
  const key = sourceKey(context.object) ?? '';
  return isBlocked(context, key) ? atomic.crossNamespace(parseKey(key)) : denialOf(context.settings, key, false);
}

const accessIsDenied = ({ context }: { readonly context: HelmContext }): boolean => denial(context) !== undefined;

function denied(context: HelmContext): Update {
  const text = denial(context) as Reasoned;
  return notReady({ ...context, object: stalled(context.object, text) }, text, { terminal: true, error: text.message });
}

const sourceWait = ({ object, settings }: HelmContext): number =>
  settings.behaviours.helmPollsUnreadySource ? dependencyDelay(settings) : intervalOf(object);

const stages = prerequisiteStages(notReady, 'over');

const PREREQUISITE_FAILURES = [
  ...['DependencyNotReady', 'AccessDenied', 'ArtifactFailed', 'HelmChartNotReady', 'SourceNotReady'],
  ...['ValuesError', 'RESTClientError'],
];

export const hasResult = (result: WorkResult): boolean => Object.values(result).some((value) => value !== undefined);

function withoutPassedFailure({ object, result, settings }: HelmContext): Update {
  const met = !hasResult(result) && !settings.behaviours.helmKeepsPassedFailure;
  if (!met || !PREREQUISITE_FAILURES.includes(conditionOf(object, 'Ready')?.reason ?? '')) return {};
  return { object: marked(object, 'Ready', 'Unknown', atomic.inProgress({})) };
}

/** All that a release needs. A stage that fails sets `result`. */
export const prerequisites = helmSetup.createStateConfig({
  initial: 'checkingDependencies',
  states: {
    checkingDependencies: stages.checkingDependencies('readingSource'),
    readingSource: {
      always: { guard: accessIsDenied, target: 'over', actions: assign(({ context }) => denied(context)) },
      invoke: {
        src: 'readSource',
        input: releaseOnly,
        onDone: keeping('checkingSource'),
        onError: stages.sourceUnreadable,
      },
    },
    checkingSource: stages.checkingSource('composingValues', sourceWait),
    ...stages.preparing('over'),
    over: { type: 'final', entry: assign(({ context }) => withoutPassedFailure(context)) },
  },
});
