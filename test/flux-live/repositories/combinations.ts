// Variations in which two stages of a build meet: ignored files and overlays, variables and YAML, names and references.
import { CONFIG, object, patching, replacing, substituting, type Variation, variable } from './variation.js';

const A = variable('A');
const TEXT = { A: 'some-text' };
const withVariables = (variation: Variation, substitute = TEXT): Variation => ({
  ...variation,
  spec: { ...variation.spec, postBuild: { substitute } },
});
const marked = (mark: string): Variation => replacing('name: config\n', `name: config\n  ${mark}\n`);
const generating = (fields: string, beside: Variation['beside']): Variation => ({
  top: `configMapGenerator: [{ name: filed, namespace: NS, ${fields} }]`,
  beside,
});
const overlayOf = (lines: string): string =>
  `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n${lines}\n`;

const VARIABLES: Readonly<Record<string, Variation>> = {
  'as-yes': substituting(A, { A: 'yes' }),
  'with-colon': substituting(A, { A: 'a: b' }),
  'with-hash': substituting(A, { A: 'a #b' }),
  'with-newline': substituting(`x${A}`, { A: 'a\nb' }),
  empty: substituting(A, { A: '' }),
  'in-quotes': substituting(A, { A: '"1"' }),
  'upper-cased': substituting(variable('A^^'), TEXT),
  sliced: substituting(variable('A:5:2'), TEXT),
  replaced: substituting(variable('A/text/thing'), TEXT),
  nested: substituting(variable(`B:-${A}`), TEXT),
  unclosed: substituting(`x${A.slice(0, -1)}`, TEXT),
  'without-braces': substituting('$A', TEXT),
  'in-shell-script': substituting(`|\n    echo "${variable('1:?usage')}" $(date) $$`, TEXT),
  'with-dash-in-name': substituting('x', { 'A-B': 'text' }),
  'with-none-set': { data: `  v: x${A}\n`, spec: { postBuild: {} } },
  'from-optional': {
    data: `  v: x${A}\n`,
    spec: { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'absent', optional: true }] } },
  },
  'switched-off': withVariables({
    ...marked('annotations: { kustomize.toolkit.fluxcd.io/substitute: disabled }'),
    data: `  v: ${variable('B')}\n`,
  }),
  'as-name': withVariables({ listed: { 'v.yaml': object(A) } }),
  'as-replicas': withVariables(replacing('replicas: 0', `replicas: ${A}`), { A: '0' }),
  'as-annotation': withVariables(marked(`annotations:\n    port: ${A}`), { A: '80' }),
  'as-label': withVariables(marked(`labels:\n    port: ${A}`), { A: '80' }),
  'in-generator': withVariables(generating('files: [a.conf]', { 'a.conf': `a = ${A}\n` })),
};

const FILES: Readonly<Record<string, Variation>> = {
  'generator-of-excluded-file': generating('files: [logo.png]', { 'logo.png': 'text' }),
  'generator-of-ignored-file': { ...generating('files: [a.skip]', { 'a.skip': 'text' }), ignore: '*.skip' },
  'generator-of-env-file': generating('envs: [a.env]', { 'a.env': '# note\nA="b"\r\nC=\n' }),
  'generator-of-file-above': generating('files: [../up.conf]', { '../up.conf': 'up' }),
  'nested-ignore-file': { listed: { 'in/a.yaml': object('inner') }, beside: { 'in/.sourceignore': 'a.yaml\n' } },
  'file-let-through': { listed: { 'x.keep.yaml': object('kept') }, ignore: '*.keep.yaml\n!x.keep.yaml' },
  'workflow-folder': { beside: { '.github/ci.yaml': 'on: push\n' } },
  'upper-case-extension': { beside: { 'U.YAML': object('loud') } },
  'folder-named-like-file': { beside: { 'dir.yaml/a.yaml': object('within') } },
  'space-in-name': { listed: { 'a b.yaml': object('spaced') } },
  'chart-in-folder': { beside: { 'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n' } },
  'only-comments': { listed: { 'later.yaml': '# kind: ConfigMap\n' } },
  'inner-overlay': {
    beside: {
      'in/kustomization.yaml': overlayOf('resources: [a.yaml]'),
      'in/a.yaml': object('a'),
      'in/b.yaml': 'b: c\n',
    },
  },
  'empty-inner-overlay': { beside: { 'in/kustomization.yaml': overlayOf('resources: []') } },
  'inner-component': {
    beside: {
      'in/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -c\n',
    },
  },
  'path-to-file': { spec: { path: './DIR/top/app.yaml' } },
  'absolute-path': { spec: { path: '/DIR/top/' } },
  'path-above-root': { spec: { path: '../DIR/top' } },
  'path-in-other-case': { spec: { path: './DIR/Top' } },
};

const OBJECTS: Readonly<Record<string, Variation>> = {
  'left-alone': marked('annotations: { kustomize.toolkit.fluxcd.io/ssa: Ignore }'),
  'not-reconciled': marked('labels: { kustomize.toolkit.fluxcd.io/reconcile: disabled }'),
  'with-uid': marked('uid: 7e0f3a45-eed0-4640-98a5-8690f5c076fb'),
  'with-resource-version': marked('resourceVersion: "5"'),
  'with-long-label': marked(`labels: { a: ${'x'.repeat(64)} }`),
  'with-null-labels': marked('labels:'),
  'with-generated-name': replacing('name: config\n', 'generateName: config-\n'),
  'with-status': replacing('spec:\n  replicas', 'status: { replicas: 3 }\nspec:\n  replicas'),
  'with-other-selector': replacing('matchLabels: { app: web }', 'matchLabels: { app: api }'),
  'with-repeated-env': replacing('args: [a]', 'env: [{ name: A, value: a }, { name: A, value: b }]'),
  'with-number-as-env': replacing('args: [a]', 'env: [{ name: A, value: 1 }]'),
  'with-bad-quantity': replacing('args: [a]', 'resources: { limits: { memory: 1GB } }'),
  'with-lower-case-kind': replacing('kind: ConfigMap', 'kind: configmap'),
  'with-sops-block': { data: 'sops: { mac: "ENC[AES256_GCM,data:a]", version: 3.9.0 }\n' },
  'secret-not-in-base64': {
    listed: { 's.yaml': object('s', 'data: { a: "not base64!" }\n').replace('ConfigMap', 'Secret') },
  },
  'namespace-renamed-by-target': {
    listed: { 'ns.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: { name: NS-own }\n' },
    spec: { targetNamespace: 'NS-moved' },
  },
  'namesakes-under-target': {
    listed: { 'o.yaml': object('config').replace('NS', 'NS-other') },
    spec: { targetNamespace: 'NS' },
  },
  'patch-by-pattern': patching(object('any', 'data: { all: "1" }\n'), { kind: 'ConfigMap', name: 'con.*' }),
  'patch-after-prefix': { ...patching('- { op: add, path: /data/p, value: q }', CONFIG), base: 'namePrefix: b-' },
  'patch-with-number': patching('- { op: add, path: /data/p, value: 1 }', CONFIG),
  'patch-that-is-empty': patching('', CONFIG),
  'digest-over-tag': {
    top: 'images: [{ name: web, newTag: v3 }]',
    spec: { images: [{ name: 'web', digest: `sha256:${'a'.repeat(64)}` }] },
  },
  'bad-common-label': { spec: { commonMetadata: { labels: { team: 'a b' } } } },
};

const named = (group: string, variations: Readonly<Record<string, Variation>>) =>
  Object.entries(variations).map(([name, variation]) => [`${group}/${name}`, variation] as const);

export const IN_COMBINATIONS: Readonly<Record<string, Variation>> = Object.fromEntries([
  ...named('variable', VARIABLES),
  ...named('files', FILES),
  ...named('object', OBJECTS),
]);
