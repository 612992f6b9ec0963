import type { BehaviourTable } from '../common/process-settings.js';
import {
  looseVersions,
  priorityQueue,
  quotedConstraint,
  retryDelayFlags,
  secretsFromInformer,
  tagBeforeSemver,
} from '../common/shared-behaviours.js';

const iac = (version: string, file: string): string => `image-automation-controller ${version} ${file}`;
const CONTROLLER = 'internal/controller/imageupdateautomation_controller.go';

export const BEHAVIOURS = {
  automationRewrite: {
    from: '2.3.0',
    source: iac('v0.38.0', CONTROLLER),
    about:
      'A missing source is retried, invalid specs stall, only new tags and specs wake it, and policySelector exists.',
  },
  sourceWatchIgnoresNamespace: {
    until: '2.7.0',
    source: iac('v0.37.1', CONTROLLER),
    about: 'A GitRepository wakes only the automations in its own namespace.',
  },
  removedTemplateFieldStalls: {
    from: '2.7.0',
    source: iac('v1.0.1', 'internal/source/source.go'),
    about: 'A commit message that uses .Updated or .Changed.ImageResult stalls the automation.',
  },
  imageFinalizers: { from: '0.31.2', source: iac('v0.23.4', 'CHANGELOG.md'), about: 'Automations have a finalizer.' },
  retryDelayFlags: retryDelayFlags('0.29.0', iac('v0.22.0', 'CHANGELOG.md')),
  priorityQueue,
  tagBeforeSemver,
  looseVersions,
  quotedConstraint: quotedConstraint('2.9.0'),
  cachesSecrets: secretsFromInformer('0.39.0', iac('v0.29.0', 'CHANGELOG.md')),
} as const satisfies BehaviourTable;
