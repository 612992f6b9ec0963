import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer, textAt } from './references.js';
import { connection, sourceRef, struct, text, textOr } from './schema.js';

const image = {
  group: 'image.toolkit.fluxcd.io',
  controller: 'image-reflector-controller',
  versions: { v1beta1: OLDEST, v1beta2: '0.40.0', v1: '2.7.0' },
  unobservedSince: '0.24.0',
} as const;

export const ImageRepository = defineFluxKind('ImageRepository', {
  ...image,
  plural: 'imagerepositories',
  shortNames: ['imgrepo', 'imagerepo'],
  cliNoun: 'image repository',
  fields: `${connection.fields} image accessFrom exclusionList`,
  schema: (during) => ({
    ...connection.schema,
    image: text,
    ...during('0.40.0', {
      provider: textOr('generic'),
      exclusionList: { type: 'array', items: text, default: ['^.*\\.sig$'] },
    }),
  }),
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
  fields: 'interval suspend digestReflectionPolicy filterTags imageRepositoryRef policy',
  schema: (during) => ({
    imageRepositoryRef: sourceRef,
    policy: struct({
      semver: struct({ range: text }),
      alphabetical: struct({ order: textOr('asc') }),
      numerical: struct({ order: textOr('asc') }),
    }),
    ...during('2.6.0', { digestReflectionPolicy: textOr('Never') }),
  }),
  unmodelled: { interval: 'digests are not fetched, so the policy runs only when it is woken' },
  references: (object) => refer('source', object, object.spec?.imageRepositoryRef, ImageRepository.groupKind),
});
