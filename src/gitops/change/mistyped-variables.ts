import { isSubstitutionDisabled } from '../../../model/flux/kustomize/substitute.js';
import { displayKey, keyOf } from '../../../model/kubernetes/object.js';
import type { EvidentFault } from '../../../model/world/repository.js';
import type { Survey } from '../assume/survey.js';
import type { Difference } from './difference.js';
import { justMissed, newFaults } from './slips.js';

/** Without a default, and not escaped by a second dollar sign. */
const BARE_VARIABLE = /(?<!\$)\$\{(\w+)\}/g;

/** The variables that are not set, but nearly have the name of one that is. Others may be meant to be empty. */
function mistypedIn({ walk }: Survey): EvidentFault[] {
  return walk.builds.flatMap(({ kustomization, outcome }) => {
    const { values, open } = walk.variablesFor(kustomization.manifest);
    if (outcome.type !== 'built' || open || values.size === 0) return [];
    return outcome.objects.flatMap(({ manifest, location }) => {
      const text = isSubstitutionDisabled(manifest) ? '' : JSON.stringify(manifest);
      return [...new Set([...text.matchAll(BARE_VARIABLE)].map(([, name = '']) => name))].flatMap((name) => {
        const meant = justMissed(name, [...values.keys()]);
        if (!meant) return [];
        const object = displayKey(keyOf(manifest));
        const explanation = `${object} uses the variable ${name}, which is not set, so it gets no value. Did you mean ${meant}? If it may be empty, write \${${name}:=}.`;
        return [{ property: 'converges-to-source', object, explanation, location }];
      });
    });
  });
}

export const newlyMistyped = (difference: Difference): EvidentFault[] =>
  newFaults(difference, mistypedIn).filter(({ location }) => difference.files.origins.has(location?.file ?? ''));
