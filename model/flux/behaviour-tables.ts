import type { BehaviourTable } from './common/process-settings.js';
import { BEHAVIOURS as HELM } from './helm/behaviours.js';
import { BEHAVIOURS as IMAGE } from './image/behaviours.js';
import { BEHAVIOURS as KUSTOMIZE } from './kustomize/behaviours.js';
import { BEHAVIOURS as SOURCE } from './source/behaviours.js';

/** All that differs between releases, by controller. */
export const BEHAVIOUR_TABLES: Readonly<Record<string, BehaviourTable>> = {
  'source-controller': SOURCE,
  'kustomize-controller': KUSTOMIZE,
  'helm-controller': HELM,
  'image-reflector-controller': IMAGE,
};
