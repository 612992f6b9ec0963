import { asObject } from '../../kubernetes/plain-data.js';
import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer, selection } from './references.js';
import { GitRepository } from './source.js';

export const ImageUpdateAutomation = defineFluxKind('ImageUpdateAutomation', {
  group: 'image.toolkit.fluxcd.io',
  controller: 'image-automation-controller',
  plural: 'imageupdateautomations',
  shortNames: ['iua', 'imgupd', 'imgauto'],
  cliNoun: 'image update',
  versions: { v1beta1: OLDEST, v1beta2: '2.3.0', v1: '2.7.0' },
  readsItsGroup: true,
  unmodelled: {
    'git.commit.signingKey': 'the Secret must exist, and its key is taken to work',
    'git.push.refspec': 'only the push to the branch is made',
  },
  references: (object) => refer('source', object, { kind: GitRepository.kind, ...asObject(object.spec?.sourceRef) }),
  selections: (object) => [selection('branch', object, 'git.checkout.ref.branch')],
  wording: /referenced git repository|failed to (?:update|checkout) source|repository up-to-date|no updates made/,
});
