import fc from 'fast-check';
import { actions, fluxObject, handling, type Plot, patch, someOf } from './parts.js';

const IMAGE = 'registry.example.com/web';
const TAGS = ['1.0.0', '1.1.0-rc.1', 'v1.2', '2.0.0', 'main-a1b2-17', 'main-c3d4-9', 'latest'];
const RANGES = ['1.x', '>=1.0.0 <2.0.0', '>=1.0.0, <2.0.0', '~1.0', '^2', '>=1.0.0-0', '3.x', 'newest'];

const POLICIES = [
  ...RANGES.map((range) => ({ policy: { semver: { range } } })),
  { policy: { alphabetical: { order: 'desc' } } },
  { policy: { numerical: {} } },
  { policy: { numerical: {} }, filterTags: { pattern: '^main-[a-f0-9]+-(?P<n>\\d+)', extract: '$n' } },
  { policy: { alphabetical: {} }, filterTags: { pattern: '^(?!latest)' } },
];

export function images(flux: string): fc.Arbitrary<Plot> {
  const settings = [{ exclusionList: ['^1\\.'] }, { exclusionList: ['.*'] }, { secretRef: { name: 'missing' } }];
  return fc
    .tuple(fc.subarray(TAGS, { minLength: 1 }), someOf(settings, 1), fc.constantFrom(...POLICIES))
    .chain(([tags, chosen, policy]) => {
      const start = [
        fluxObject(flux, 'ImageRepository', 'web', { image: IMAGE, interval: '20s', ...chosen }),
        fluxObject(flux, 'ImagePolicy', 'web', { imageRepositoryRef: { name: 'web' }, ...policy }),
      ];
      const others = [
        ...start.flatMap(handling),
        ...[true, false].map((down) => ({ setRemote: { remote: 'images', down } })),
        patch('ImageRepository/apps/web', { secretRef: null, exclusionList: null }),
      ];
      const pushes = ['1.5.0', '3.0.0', 'main-e5f6-20'].map((tag) => ({ publish: { remote: 'images', tag } }));
      return actions(pushes, others).map((steps) => ({
        remotes: { images: { url: IMAGE, tags } },
        start,
        actions: steps,
      }));
    });
}
