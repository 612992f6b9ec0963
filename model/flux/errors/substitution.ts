import { say } from '../kustomize/messages.js';
import { defineSites } from './site.js';

/** Filling in the variables of spec.postBuild. */
export const SUBSTITUTION = defineSites(
  'kustomize api/v0.21.1 and kyaml; fluxcd/pkg kustomize and envsubst; kustomize-controller v1.9.1',
  {
    variableUnset: {
      says: ['variable not set (strict mode)'],
      means: 'A manifest uses a variable that spec.postBuild does not set, and strict substitution is on.',
      retry: 'futile',
      fix: 'Set the variable or give it a default. If it is meant for a script, double the $.',
    },
    substitutionSyntax: {
      says: [
        'bad substitution',
        'missing closing brace',
        'unable to parse variable name',
        'unable to parse substitution within function',
        'unable to parse default function',
      ],
      means:
        'A manifest has text such as a script or a dashboard, with a dollar sign and braces that Flux takes for a variable and cannot parse.',
      retry: 'futile',
      fix: 'Double the $, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.',
    },
    variableName: {
      says: ['var name is invalid'],
      means: 'A key in spec.postBuild, or in its ConfigMap or Secret, is no valid variable name.',
      retry: 'futile',
      fix: 'Use only letters, digits and underscores in each key.',
    },
    substitutionBreaksYaml: {
      says: ['YAMLToJSON', say.substitutionFailed],
      role: 'vague',
      means: 'The object is no longer valid YAML once its variables are filled in.',
      retry: 'futile',
      fix: 'Quote a value that starts with * or has a colon in it, and keep values on one line.',
    },
  },
  ['Kustomization'],
);
