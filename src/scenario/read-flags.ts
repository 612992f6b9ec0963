import { parseSelector } from '../../model/kubernetes/selectors.js';
import type { Field } from './field.js';
import { meantFor } from './suggest.js';

const DURATION_FLAGS = ['min-retry-delay', 'max-retry-delay', 'requeue-dependency'];
/** Those that the models read. Any other is taken, and has no effect. */
const FLAGS = [
  ...DURATION_FLAGS,
  ...['default-service-account', 'no-cross-namespace-refs', 'feature-gates', 'override-manager'],
  'watch-configs-label-selector',
];
const GATES = [
  ...['CacheSecretsAndConfigMaps', 'CancelHealthCheckOnNewRevision', 'CorrectDrift', 'DefaultToRetryOnFailure'],
  ...['DetectDrift', 'DisableChartDigestTracking', 'DisableConfigWatchers', 'DisableFailFastBehavior'],
  ...['ExternalArtifact', 'MigrateAPIVersion', 'ObjectLevelWorkloadIdentity', 'StrictPostBuildSubstitutions'],
];

/** A controller's arguments. A value that would keep the real one from starting is a mistake. */
export function readFlags(field: Field): string[] {
  const args = field.list();
  return args.map((argument, position) => {
    const [, name = '', joined] = /^--([\w-]+)(?:=(.*))?$/s.exec(argument.text()) ?? [];
    const value = joined ?? args[position + 1]?.text() ?? '';
    const gates = name === 'feature-gates' ? value.split(',').map((gate) => gate.split('=')[0] ?? '') : [];
    for (const written of [name, ...gates]) {
      const meant = meantFor(written, written === name ? FLAGS : GATES);
      if (meant) argument.fail(`no controller knows "${written}"; did you mean "${meant}"?`);
    }
    if (DURATION_FLAGS.includes(name)) argument.duration(value);
    if (name.endsWith('-label-selector') && !isSelector(value)) argument.fail(`"${value}" is not a label selector`);
    return argument.text();
  });
}

function isSelector(text: string): boolean {
  try {
    parseSelector(text);
    return true;
  } catch {
    return false;
  }
}
