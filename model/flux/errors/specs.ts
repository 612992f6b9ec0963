import { valueAt } from '../../../src/engine/json.js';
import { cel, shared } from '../common/messages.js';
import * as image from '../image/messages.js';
import * as automation from '../image-automation/messages.js';
import * as source from '../source/messages.js';
import { cause, defineSites, whether } from './site.js';

/** A spec cannot work as it is written. */
export const SPECS = defineSites(
  "each controller's internal/controller; fluxcd/pkg runtime/secrets, runtime/acl, runtime/cel and chartutil",
  {
    gateOff: {
      says: [
        'please enable the {gate} feature gate',
        shared.externalArtifactGateOff,
        'feature gate is not enabled',
        'required feature gate not enabled',
      ],
      means: 'The spec uses a feature whose gate is off in the controller.',
      retry: 'stalled',
      fix: "Add the gate that the message names to the controller's --feature-gates.",
      needs: [],
    },
    expressionInvalid: {
      says: ['failed to parse the CEL expression', cel.notBoolean, cel.duplicateCheck],
      role: 'opaque',
      means: 'A CEL expression in the spec does not compile.',
      retry: 'stalled',
      fix: 'Correct the expression. It must give a boolean.',
      needs: [],
    },
    expressionFails: {
      says: ['failed to evaluate the CEL expression', cel.gaveNoBoolean],
      role: 'opaque',
      means: 'A CEL expression reads a field that the object does not have, or gives no boolean.',
      retry: 'hopeful',
      fix: 'Guard the field with has(), or correct its path.',
    },
    urlInvalid: {
      says: [
        'first path segment in URL cannot contain colon',
        'invalid port',
        'spec.url in body should match',
        source.git.urlInvalid,
        'invalid Helm repository URL',
        'invalid control character in URL',
        'unsupported protocol scheme',
      ],
      within: /url|parse|protocol/i,
      role: 'opaque',
      means: 'An address is not a URL that Flux takes.',
      retry: 'stalled',
      causes: [
        cause('It ends in a line break, as a value does that was encoded with echo.', 'Encode it again with echo -n.', {
          only: /control character/,
        }),
        cause(
          'It is written as for scp, git@host:org/repo, or has no scheme.',
          'Write ssh://git@host/org/repo, or give it https:// or oci://.',
        ),
        cause('It is empty, or has a variable that was not filled in.', 'Set the value.'),
      ],
    },
    providerSetting: {
      says: [source.git.githubAppIncomplete, 'has github app data but provider is not set to github'],
      on: ['GitRepository', 'ImageUpdateAutomation'],
      means: 'A GitHub App needs both spec.provider: github and a Secret with its ID, installation and key.',
      retry: 'stalled',
      causes: [
        cause('The GitRepository lacks spec.provider: github.', 'Add it.', {
          shown: whether('GitRepository', ({ spec }) => valueAt(spec, 'provider') !== 'github'),
        }),
        cause(
          'The GitRepository has no secretRef, or its Secret lacks the keys of the App.',
          'Run flux create secret githubapp.',
        ),
      ],
      needs: [],
    },
    imageInvalid: {
      says: [
        image.repository.imageHasScheme,
        image.repository.imageHasTag,
        source.oci.urlHasTag,
        source.oci.urlNotOci,
        'could not parse reference',
        'repository can only contain the characters',
      ],
      on: ['ImageRepository', 'OCIRepository'],
      means:
        'Flux does not take the address of the image or artifact. It wants registry/repository, in lower case and with no tag.',
      retry: 'stalled',
      fix: 'Correct the address. An OCIRepository starts with oci:// and has its tag in spec.ref. An ImageRepository has neither.',
      needs: [],
    },
    providerForOtherHost: {
      says: ['invalid AWS registry', 'invalid Azure registry', 'invalid GCP registry', 'invalid ECR image'],
      on: ['ImageRepository', 'OCIRepository', 'HelmChart'],
      role: 'opaque',
      means: "spec.provider names a cloud, and the address does not look like one of that cloud's registries.",
      retry: 'futile',
      causes: [
        cause('The registry is another one, or a mirror or an alias.', 'Use provider: generic, with a secretRef.'),
        cause('This release does not know that form of address, as for a new region.', 'Upgrade Flux.'),
      ],
    },
    githubApp: {
      says: ['could not refresh installation id', 'could not parse private key'],
      on: ['GitRepository', 'ImageUpdateAutomation', 'Provider'],
      role: 'opaque',
      means: 'No token could be had for the GitHub App.',
      retry: 'futile',
      causes: [
        cause(
          "The App's ID, its installation ID or its private key in the Secret is wrong, or the App is not installed there.",
          'Run flux create secret githubapp again.',
        ),
        cause('The host is GitHub Enterprise, and githubAppBaseURL is missing.', 'Add it, ending in /api/v3.'),
      ],
    },
    authorityUnreadable: {
      says: [
        'failed to parse CA certificate',
        'cannot append certificate into certificate pool',
        'failed to find any PEM data',
      ],
      means: 'A certificate or a key in the Secret is not valid PEM.',
      retry: 'futile',
      fix: 'Store it whole, with its line breaks, and encoded once.',
    },
    automationSpec: {
      says: [
        automation.say.sourceKindUnsupported,
        automation.say.gitSpecMissing,
        'spec not provided, and cannot be inferred',
        'no update strategy',
      ],
      on: ['ImageUpdateAutomation'],
      means: 'The spec does not say which Git branch to push to, or how to update it.',
      retry: 'stalled',
      fix: 'Refer to a GitRepository, and set spec.git.push.branch and spec.update.',
      needs: [],
    },
  },
);
