import { parseSelector } from '../../../model/kubernetes/selectors.js';
import { refuse } from '../input-error.js';
import { meantFor } from '../suggest.js';
import { readDuration, text } from './scalars.js';
import { convert, list, same } from './shapes.js';

const DURATION_FLAGS = ['min-retry-delay', 'max-retry-delay', 'requeue-dependency'];
/** The flags that the models read. Any other is accepted, and has no effect. */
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
export const flags = convert(list(text), (args): readonly string[] => args.map(checked), same);

function checked(argument: string, position: number, args: readonly string[]): string {
  const [, name = '', joined] = /^--([\w-]+)(?:=(.*))?$/s.exec(argument) ?? [];
  const value = joined ?? args[position + 1] ?? '';
  const gates = name === 'feature-gates' ? value.split(',').map((gate) => gate.split('=')[0] ?? '') : [];
  for (const written of [name, ...gates]) {
    const meant = meantFor(written, written === name ? FLAGS : GATES);
    if (meant) refuse(`no controller knows "${written}"; did you mean "${meant}"?`, position);
  }
  if (DURATION_FLAGS.includes(name)) readDuration(value, position);
  if (name.endsWith('-label-selector') && !isSelector(value)) refuse(`"${value}" is not a label selector`, position);
  return argument;
}

function isSelector(text: string): boolean {
  try {
    parseSelector(text);
    return true;
  } catch {
    return false;
  }
}
