import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer, selection, textAt } from './references.js';
import { connection } from './schema.js';

const image = {
  group: 'image.toolkit.fluxcd.io',
  controller: 'image-reflector-controller',
  versions: { v1beta1: OLDEST, v1beta2: '0.40.0', v1: '2.7.0' },
} as const;

export const ImageRepository = defineFluxKind('ImageRepository', {
  ...image,
  plural: 'imagerepositories',
  shortNames: ['imgrepo', 'imagerepo'],
  cliNoun: 'image repository',
  unmodelled: connection.unmodelled,
  address: ({ spec }) => textAt(spec, 'image'),
  wording: /successful scan|scan failed/,
});

export const ImagePolicy = defineFluxKind('ImagePolicy', {
  ...image,
  plural: 'imagepolicies',
  shortNames: ['imgpol', 'imagepol'],
  cliNoun: 'image policy',
  cliSince: '2.7.0',
  references: (object) => refer('source', object, object.spec?.imageRepositoryRef, ImageRepository.groupKind),
  selections: (object) => [selection('tag range', object, 'policy.semver.range')],
});
