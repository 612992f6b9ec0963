import { kustomize } from '../common/messages.js';
import { cause, defineSites } from './site.js';

const BUILD_IT = 'flux build kustomization {name} -n {namespace} --path PATH';
const IGNORED = cause(
  'It is in Git, but not in the artifact: spec.ignore, .sourceignore or the default exclusions leave it out, or it is a symlink or in a submodule.',
  'Let it through, or set spec.recurseSubmodules.',
  { clue: /sourceignore|ignore: |submodule|symlink/i },
);
const STRAY_FILE = cause(
  'The folder has no kustomization.yaml, so Flux takes every YAML file below it, and one is no manifest, such as Helm values, a template or .sops.yaml.',
  'Add a kustomization.yaml that lists the manifests, narrow spec.path, or list the file in .sourceignore.',
);

/** Turning a folder into objects. */
export const BUILD = defineSites(
  'kustomize api/v0.21.1 and kyaml; fluxcd/pkg kustomize and envsubst; kustomize-controller v1.9.1',
  {
    pathNotFound: {
      says: ['kustomization path not found'],
      role: 'opaque',
      means: 'The artifact of the source has no folder at spec.path.',
      retry: 'futile',
      causes: [
        cause(
          'spec.path is wrong, or the folder is not on the branch that the source follows. The path starts at the root of the source, and Git keeps no empty folder.',
          'Correct spec.path or spec.sourceRef, or push the folder.',
          { as: 'lacking' },
        ),
        IGNORED,
      ],
      check: 'git ls-tree -r --name-only BRANCH',
      needs: ['lacking'],
    },
    nothingToApply: {
      says: ['no objects passed to apply'],
      until: '0.18.0',
      means: 'The folder builds to no objects.',
      retry: 'futile',
      causes: [cause('spec.path has no manifests.', 'Correct the path, or add one.'), IGNORED],
    },
    pathIsFile: {
      says: ['kustomization.yaml: not a directory'],
      means: 'spec.path names a file.',
      retry: 'futile',
      fix: 'Name the folder that the file is in.',
    },
    fileNotFound: {
      says: ['no such file or directory'],
      within: /accumulat|kustomize (?:build|create)|evalsymlink|loading KV|patch|decrypting/,
      means: 'A kustomization.yaml names a file or a folder that is not in the artifact.',
      retry: 'futile',
      causes: [
        cause(
          'The path is misspelt, differs in case, or was never committed. It starts at the folder of that kustomization.yaml.',
          'Correct the entry, or commit the file.',
        ),
        IGNORED,
        cause(
          'It is a remote base, and kustomize-controller cannot fetch it, or runs with --no-remote-bases.',
          'Fetch it with a source of its own.',
          { only: /https?:|github\.com|ssh:/, clue: /./ },
        ),
      ],
      check: BUILD_IT,
    },
    remoteBase: {
      says: [
        "no 'git' program on path",
        'git fetch',
        'URL is a git repository',
        'hit {time} timeout running',
        'could not read Username for',
      ],
      within: /accumulat|kustomize/,
      role: 'opaque',
      means:
        'A kustomization.yaml names a remote base, which kustomize-controller could not fetch. It has no credentials for that.',
      retry: 'hopeful',
      fix: 'Fetch the base with a GitRepository of its own, and use spec.include or a second Kustomization.',
    },
    noOverlay: {
      says: ["unable to find one of 'kustomization.yaml'", 'Found multiple kustomization files'],
      means: 'A folder that is listed under resources has no kustomization.yaml, or several.',
      retry: 'futile',
      fix: 'Give it exactly one, or list its files.',
    },
    duplicateObject: {
      says: [
        'may not add resource with an already registered id',
        'namespace transformation produces ID conflict',
        'found multiple possible referrals',
        'multiple matches for',
        'exists; can not use behavior',
        'behavior must be merge or replace',
      ],
      role: 'opaque',
      means: 'The build has the same object twice.',
      retry: 'futile',
      causes: [
        cause(
          'Two files or overlays bring it, or a patch is listed as a resource.',
          'List it once, and put patches under patches.',
        ),
        cause(
          'spec.path has no kustomization.yaml, so Flux takes all below it, both a base and its overlays.',
          'Point spec.path at one overlay, or add a kustomization.yaml.',
        ),
        cause(
          'spec.targetNamespace or namespace: gives several objects, or several Namespaces, the same name.',
          'Drop that setting.',
          { clue: /ID conflict|targetNamespace/ },
        ),
      ],
      check: BUILD_IT,
    },
    folderEmpty: {
      says: ['kustomization.yaml is empty'],
      means: 'The kustomization.yaml, written or generated, lists nothing.',
      retry: 'futile',
      causes: [
        cause(
          'The folder has no manifests, or the file has only comments.',
          'Add a manifest, or write resources: [].',
          { as: 'emptied' },
        ),
        cause(
          'The file has resources: [], which this release takes for empty.',
          'Upgrade to Flux 2.3.0 or later, or add any other field.',
          { from: '2.1.0', until: '2.3.0' },
        ),
      ],
      needs: ['emptied'],
    },
    notAManifest: {
      says: [
        'missing Resource metadata',
        'missing metadata.name in object',
        'missing kind in object',
        "Object 'Kind' is missing",
        'failed to decode Kubernetes apiVersion, kind and name',
        'apiVersion not set',
        'wrong Node Kind',
      ],
      role: 'opaque',
      means:
        'A YAML document in the build is not a Kubernetes object: it lacks apiVersion, kind or metadata.name, or has a list where a mapping belongs.',
      retry: 'futile',
      causes: [
        STRAY_FILE,
        cause(
          'A manifest or a patch lacks one of these fields, or has it misindented.',
          'Correct the file. generateName cannot stand in for a name.',
        ),
        cause(
          'SOPS encrypted the whole file, with these fields.',
          "Encrypt with --encrypted-regex '^(data|stringData)$'.",
          { clue: /ENC\[|sops/i },
        ),
      ],
      check: BUILD_IT,
    },
    yamlBroken: {
      says: [
        'MalformedYAMLError',
        'error converting YAML to JSON',
        'yaml: line ',
        'yaml: unmarshal errors',
        'did not find expected',
        'mapping values are not allowed',
        "mapping key '{key}' already defined",
        'found character that cannot start any token',
        'yaml: unknown anchor',
        'yaml: invalid',
        'yaml: control characters',
        'invalid map key',
        'unsupported type: map[interface',
        'excessive aliasing',
        'failed to decode Kubernetes YAML',
      ],
      within: /^(?!.*(?:YAML parse error on|post build|var substitution|envsubst|YAMLToJSON|values reference|index))/,
      role: 'vague',
      means: 'A file is not valid YAML.',
      retry: 'futile',
      causes: [
        cause(
          'It has a wrong indent, a tab, a key that is there twice, or a special character without quotes.',
          'Correct the line that the message names.',
        ),
        cause(
          'A key is not text: it is a bare number or boolean, or a placeholder in double braces that nothing has filled in.',
          'Put it in quotes.',
          { only: /map key|map\[interface/, clue: /./ },
        ),
        STRAY_FILE,
      ],
      check: BUILD_IT,
    },
    overlayInvalid: {
      says: [
        'invalid Kustomization:',
        'json: unknown field',
        'Failed to read kustomization file',
        'apiVersion for Kustomization should be',
        'kind should be Kustomization or Component',
        kustomize.notAComponent,
        kustomize.isComponent,
        'Go struct field Kustomization.',
      ],
      within: /kustomiz|accumul/i,
      role: 'opaque',
      means: 'A kustomization.yaml has a field, a type or a kind that the kustomize inside Flux does not take.',
      retry: 'futile',
      causes: [
        cause(
          "A Flux Kustomization is saved as kustomization.yaml, a name that belongs to kustomize's own file.",
          'Rename the file.',
          { only: /'spec'|toolkit|should be/ },
        ),
        cause(
          'A field is misspelt or has an old form, such as a bare file name under patches.',
          'Correct it. kustomize edit fix rewrites old forms.',
        ),
        cause('The field is newer than the kustomize in this release.', 'Upgrade Flux.'),
      ],
      check: BUILD_IT,
    },
    patchMisses: {
      says: [
        'failed to find unique target for patch',
        'no matches for Id',
        'no resource matches strategic merge patch',
        'no matches for OriginalId',
        'does not exist; cannot merge or replace',
        'nothing selected by',
        'is missing for replacement source',
        'cannot be mapped to a field',
      ],
      role: 'opaque',
      means: 'A patch, a generator or a replacement is aimed at an object that the build does not have.',
      retry: 'futile',
      causes: [
        cause(
          'Its name, namespace or apiVersion differs from that of the object, as it is at that point of the build.',
          'Make them agree, or select the object with target.',
        ),
        cause(
          'The object is not part of this build: a chart renders it, or another Kustomization applies it.',
          'Patch it there. A HelmRelease has spec.postRenderers.',
        ),
      ],
      check: BUILD_IT,
    },
    patchFails: {
      says: [
        'operation does not apply',
        'unable to parse SM or JSON patch',
        kustomize.targetRequired,
        kustomize.severalPatches,
        'doc is missing',
        'unable to find field',
        'unable to find or create field',
        'trouble configuring builtin',
      ],
      role: 'vague',
      means: 'A patch is malformed, or its path does not exist in the object.',
      retry: 'futile',
      fix: 'Add the parent field first, write / in a key as ~1, and give a JSON patch a target.',
      check: BUILD_IT,
    },
    patchDeletes: {
      says: ['filter cannot create or delete objects'],
      means: 'The kustomize inside this release cannot delete an object with $patch: delete.',
      retry: 'futile',
      fix: 'Upgrade Flux, or leave the object out of the base.',
    },
    generatorKey: {
      says: ['illegally repeats the key', 'is not a valid key name'],
      means: 'A ConfigMap or Secret generator has a key twice, or one that is no valid name.',
      retry: 'futile',
      fix: 'Rename the key, as in NAME=path for a file.',
    },
    pluginsOff: {
      says: ['must specify --enable-helm', 'external plugins disabled', 'unable to find plugin root'],
      role: 'opaque',
      means: 'The kustomization.yaml uses helmCharts or a plugin, and Flux runs neither.',
      retry: 'futile',
      fix: 'Use a HelmRelease, or commit the rendered manifests.',
    },
    outsideRoot: {
      says: ['is not in or below', 'cycle detected: candidate root'],
      means: 'A kustomization.yaml refers to a path outside what it may read, or to a folder that includes it in turn.',
      retry: 'futile',
      fix: 'Move the file into the source, and refer to folders in one direction only.',
    },
    buildPanics: {
      says: ['recovered from kustomize build panic', 'recovered from panic while parsing YAML'],
      role: 'opaque',
      means: 'kustomize crashed on these files.',
      retry: 'futile',
      fix: 'Look for an empty or null entry, a YAML alias, or several $patch: delete in one patch.',
      check: BUILD_IT,
    },
  },
  ['Kustomization', 'HelmRelease'],
);
