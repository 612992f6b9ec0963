import { defineMessages } from '../common/messages.js';

const OLD = 'ReconciliationFailed';
const NO_PATH = 'walking path for files: lstat {path}: no such file or directory';

const configuring = <const Text extends string>(text: Text) =>
  ({
    automationRewrite: ['SourceManagerFailed', `failed configuring source manager: ${text}`],
    otherwise: [OLD, text],
  }) as const;

export const say = defineMessages(
  'image-automation-controller v0.37.1 and v1.2.1 internal/controller and internal/source',
  {
    sourceKindUnsupported: {
      automationRewrite: [
        'InvalidSourceConfiguration',
        "source kind '{kind}' not supported: invalid source configuration",
      ],
      otherwise: [OLD, "source kind '{kind}' not supported"],
    },
    gitSpecMissing: {
      automationRewrite: [
        'InvalidSourceConfiguration',
        "source kind 'GitRepository' necessitates field .spec.git: invalid source configuration",
      ],
      otherwise: [OLD, 'source kind GitRepository neccessitates field .spec.git'],
    },
    sourceNotFound: {
      ...configuring('referenced git repository does not exist: {groupKind} "{name}" not found'),
      otherwise: ['GitRepositoryNotAvailable', 'referenced git repository is missing'],
    },
    noPushBranch: {
      ...configuring(
        'push spec not provided, and cannot be inferred from .spec.git.checkout.ref or GitRepository .spec.ref',
      ),
      otherwise: [
        OLD,
        'Push spec not provided, and cannot be inferred from .spec.git.checkout.ref or GitRepository .spec.ref',
      ],
    },
    secretUnreadable: configuring("failed to get auth secret '{namespace}/{name}': {error}"),
    secretUnusable: configuring('failed to configure authentication options: {error}'),
    signingKeyUnreadable: configuring("could not find signing key secret '{namespace}/{name}': {error}"),
    checkoutFailed: {
      automationRewrite: ['GitOperationFailed', 'failed to checkout source: {error}'],
      otherwise: [OLD, '{error}'],
    },
    pathNotFound: {
      automationRewrite: ['UpdateFailed', `failed to apply policies: ${NO_PATH}`],
      otherwise: [OLD, NO_PATH],
    },
    templateFieldRemoved: {
      removedTemplateFieldStalls: [
        'RemovedTemplateField',
        "template uses removed '{field}' field. Please use {instead} instead. See: https://fluxcd.io/flux/components/image/imageupdateautomations/#message-template",
      ],
    },
    pushFailed: {
      automationRewrite: ['GitOperationFailed', 'failed to update source: failed to push to remote: {error}'],
      otherwise: [OLD, '{error}'],
    },
    anonymous: 'authentication required',
    readOnly: 'authorization failed',
    // Each host has its own words for this. These are GitHub's.
    readOnlyKey: 'unknown error: ERROR: The key you are authenticating with has been marked as read only',
    upToDate: {
      automationRewrite: ['Succeeded', 'repository up-to-date'],
      otherwise: ['ReconciliationSucceeded', 'no updates made'],
    },
    pushed: {
      automationRewrite: ['Succeeded', 'repository up-to-date'],
      otherwise: ['ReconciliationSucceeded', "committed and pushed commit '{commit}' to branch '{branch}'"],
    },
  },
);
