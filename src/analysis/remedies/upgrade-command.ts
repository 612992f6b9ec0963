import { posix } from 'node:path';
import major from 'semver/functions/major.js';
import minor from 'semver/functions/minor.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { parseKey } from '../../../model/kubernetes/object.js';
import type { World } from '../../../model/runtime/definition.js';

/** What `flux install` leaves out unless it is asked. Source: flux2 v2.8.8, `flux install --help`. */
const EXTRA_COMPONENTS = ['image-reflector-controller', 'image-automation-controller', 'source-watcher'];
const DEFAULT_NAMESPACE = 'flux-system';

export const quoted = (word: string): string =>
  /^[\w.:/@=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The objects that the user wrote, each with its file. */
function written({ scenario }: World): (ReturnType<typeof parseKey> & { file: string })[] {
  return [...(scenario.locations ?? [])].map(([key, { file }]) => ({ ...parseKey(key), file }));
}

/** Where Flux's controllers run. */
export function fluxNamespace(world: World): string {
  const controller = written(world).find(({ kind, name }) => kind === 'Deployment' && name === 'source-controller');
  return controller?.namespace || DEFAULT_NAMESPACE;
}

/**
 * How to upgrade this cluster to a release, and what the command leaves to the user. A bootstrapped cluster applies Flux
 * from Git, so `flux install` refuses it (flux2 v2.9.4 cmd/flux/install.go) and the manifests in Git have to change.
 */
export function upgradeCommand(world: World, to: string): { command: string; advice: string } {
  const objects = written(world);
  const instance = objects.find(({ kind }) => kind === 'FluxInstance');
  if (instance) {
    const advice = `the Flux Operator installs Flux here: set spec.distribution.version to ${to}, then commit and push`;
    return { command: `\${EDITOR:-vi} ${quoted(instance.file)}`, advice };
  }
  const inUse = [
    ...objects.flatMap(({ kind, name }) => (kind === 'Deployment' ? [name] : [])),
    ...world.manifests.map((manifest) => fluxKindOf(manifest)?.controller),
  ];
  const extras = EXTRA_COMPONENTS.filter((component) => inUse.includes(component));
  const namespace = fluxNamespace(world);
  const install = [
    `flux install --version=v${to}`,
    ...(extras.length > 0 ? [`--components-extra=${extras.join(',')}`] : []),
    ...(namespace === DEFAULT_NAMESPACE ? [] : [`--namespace=${quoted(namespace)}`]),
  ].join(' ');
  // The command refuses a --version of another minor release than its own.
  const program = `run it with version ${major(to)}.${minor(to)} of the flux command and the flags that you installed with`;
  const generated = objects.find(({ file }) => /(^|\/)gotk-(components|sync)\.yaml$/.test(file));
  if (generated) {
    const file = posix.join(posix.dirname(generated.file), 'gotk-components.yaml');
    return { command: `${install} --export > ${quoted(file)}`, advice: `${program}, then commit and push` };
  }
  const isSelfManaged = world.manifests.some(
    (manifest) => fluxKindOf(manifest)?.installs && manifest.metadata.name === DEFAULT_NAMESPACE,
  );
  if (isSelfManaged) {
    const advice = `${program}, and commit the file in place of the manifests from which Flux is installed`;
    return { command: `${install} --export > gotk-components.yaml`, advice };
  }
  return { command: install, advice: `${program}; if Flux was bootstrapped, run flux bootstrap again in its place` };
}
