import { valueAt } from '../../../src/engine/json.js';
import { cause, defineSites, whether } from './site.js';

const TAGS = 'kubectl get imagerepositories -n {namespace} -o yaml';

export const NO_EXTRACT = cause(
  'filterTags has a pattern but no extract, so whole tags are compared, and those are no versions or numbers.',
  "Name a group in the pattern, and set extract: '$name'.",
  {
    shown: whether(
      'ImagePolicy',
      ({ spec }) =>
        valueAt(spec, 'filterTags', 'pattern') &&
        !valueAt(spec, 'filterTags', 'extract') &&
        !valueAt(spec, 'policy', 'alphabetical'),
    ),
  },
);

export const IMAGES = defineSites(
  'image-reflector-controller v1.2.0 and image-automation-controller v1.2.1 internal',
  {
    noTagFits: {
      says: ['unable to determine latest version from provided list'],
      means: 'The repository has tags, and none of them is a semantic version within the range.',
      retry: 'futile',
      causes: [
        cause(
          'No version in that range has been pushed, or the tags are not of the form 1.2.3.',
          'Correct the range, or use a numerical or alphabetical policy.',
        ),
        cause(
          'The tags have a suffix, such as 1.2.3-abc, which makes them prereleases, and the range has none.',
          'Write the range as >=1.0.0-0.',
        ),
        NO_EXTRACT,
      ],
      check: TAGS,
      needs: [],
    },
    noTagsLeft: {
      says: ['version list argument cannot be empty'],
      means: 'There are no tags to choose from.',
      retry: 'futile',
      causes: [
        cause('filterTags.pattern matches none of the tags.', 'Correct the pattern.'),
        cause(
          'The ImageRepository has not been scanned since its controller was restarted, or excludes every tag.',
          'Reconcile the ImageRepository.',
          { as: 'restarted' },
        ),
      ],
      check: TAGS,
      needs: ['restarted'],
    },
    noTagsStored: {
      says: ['no tags in database', 'no tags found in database', 'has not been scanned yet'],
      role: 'sequel',
      means: "The controller's database had no tags for the image when the policy was last reconciled.",
      retry: 'hopeful',
      causes: [
        cause('The ImageRepository fails to scan, or has not been scanned yet.', 'See its own message.'),
        cause(
          'A restart of the controller emptied the database, and the policy is not woken by a scan that finds the same tags.',
          'Upgrade to Flux 2.7.3 or later.',
          { from: '2.7.0', until: '2.7.3', as: 'restarted' },
        ),
        cause('The image has no tags, or spec.exclusionList drops them all.', 'Push a tag, or correct the list.'),
      ],
      check: TAGS,
      needs: ['restarted'],
    },
    tagNotANumber: {
      says: ['failed to parse invalid numeric value'],
      means: 'The policy is numerical, and a tag that passes the filter does not give a number.',
      retry: 'futile',
      causes: [
        NO_EXTRACT,
        cause(
          'The pattern lets other tags through, or extract names no group of it.',
          'Anchor the pattern, and correct extract.',
        ),
      ],
    },
    patternInvalid: {
      says: [
        'error parsing regexp',
        'invalid regular expression pattern',
        'failed to compile regex',
        'invalid order argument provided',
        'given ImagePolicyChoice object is invalid',
      ],
      on: ['ImagePolicy', 'ImageRepository', 'Alert'],
      role: 'opaque',
      means: 'A pattern or the policy in the spec is invalid. Go has no lookahead in regular expressions.',
      retry: 'stalled',
      fix: 'Correct it.',
      needs: [],
    },
    commitTemplate: {
      says: [
        "template uses removed '{field}' field",
        'failed to run template from spec',
        'unable to create commit message template from spec',
      ],
      on: ['ImageUpdateAutomation'],
      role: 'opaque',
      means: 'spec.git.commit.messageTemplate does not run. From Flux 2.7, .Updated and .Changed.ImageResult are gone.',
      retry: 'stalled',
      fix: 'Use .Changed.FileChanges or .Changed.Objects.',
      needs: [],
    },
    updatePathMissing: {
      says: ['walking path for files'],
      on: ['ImageUpdateAutomation'],
      role: 'opaque',
      means: 'spec.update.path is not a folder on the branch that was checked out.',
      retry: 'futile',
      fix: 'Correct the path, which starts at the root of the repository.',
      needs: ['lacking'],
    },
    signingKey: {
      says: [
        'could not read signing key from secret',
        'could not decrypt private key of the signing key',
        'can not use passphrase protected signing key',
        'multiple entities read from secret',
        "signing key doesn't have a private key",
      ],
      on: ['ImageUpdateAutomation'],
      role: 'opaque',
      means: 'The key for signing commits cannot be used.',
      retry: 'futile',
      fix: 'Store one armoured private key under git.asc, and its passphrase under passphrase.',
    },
  },
  ['ImagePolicy'],
);
