import { IN_COMBINATIONS } from './combinations.js';
import { CONFIG, object, patching, replacing, substituting, type Variation, variable } from './variation.js';

const COMPONENT = 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: { part: "yes" }\n';

const IN_YAML: Readonly<Record<string, Variation>> = {
  'number-as-key': { data: '  8080: web\n' },
  'number-as-value': { data: '  port: 8080\n' },
  'yes-as-value': { data: '  flag: yes\n' },
  'on-as-key': { data: '  on: push\n' },
  'date-as-value': { data: '  day: 2024-01-02\n' },
  'null-as-value': { data: '  none:\n' },
  'repeated-key': { data: '  twice: a\n  twice: b\n' },
  'quote-at-margin': { data: '  long: "a\nb"\n' },
  'comment-after-quote': { data: '  q: "a"# note\n' },
  'tab-as-indent': { data: '\ttab: a\n' },
  'unrendered-template': { data: '  t: {{ .Values.a }}\n' },
  'unknown-tag': { data: '  t: !secret abc\n' },
  'merge-key': { data: '  <<: { merged: a }\n' },
  'colon-in-value': { data: '  url: a: b\n' },
  'folded-text': { data: '  text: >-\n    a\n    b\n' },
  'bad-key': { data: '  "a b": c\n' },
  'list-at-margin': replacing('args: [a]', 'args: [\n"a",\n"b"\n]'),
  'anchor-in-document': {
    edit: (text) => text.replace('{ app: web }', '&l { app: web }').replace(/(?<=labels: )\{ app: web \}/, '*l'),
  },
  'anchor-across-documents': {
    edit: (text) => text.replace('name: config', 'name: &n config').replace('args: [a]', 'args: [*n]'),
  },
  crlf: replacing(/\n/g, '\r\n'),
  bom: replacing(/^/, '\uFEFF'),
  'empty-documents': replacing(/^/, '---\n# nothing\n---\n'),
  'document-end': replacing('---\n', '...\n---\n'),
  'separator-with-comment': replacing('---\n', '--- # web\n'),
  'no-separator': replacing('---\n', ''),
  directive: replacing(/^/, '%YAML 1.2\n---\n'),
};

const IN_OBJECTS: Readonly<Record<string, Variation>> = {
  'number-as-annotation': replacing('name: config\n', 'name: config\n  annotations: { port: 80, on: true, f: 1.10 }\n'),
  'number-as-label': replacing('name: config\n', 'name: config\n  labels: { version: 1 }\n'),
  'number-as-name': { listed: { 'n.yaml': object('123') } },
  'upper-case-name': { listed: { 'u.yaml': object('Upper') } },
  'no-api-version': replacing('apiVersion: v1\n', ''),
  'no-kind': replacing('kind: ConfigMap\n', ''),
  'no-namespace': replacing('  namespace: NS\n', ''),
  'absent-namespace': replacing('namespace: NS', 'namespace: NS-absent'),
  'misspelt-field': replacing('args:', 'argz:'),
  'text-as-replicas': replacing('replicas: 0', 'replicas: "0"'),
  'old-api-version': replacing('apps/v1', 'apps/v1beta1'),
  'same-object-twice': { listed: { 'again.yaml': object('config') } },
  'list-of-objects': {
    listed: {
      'l.yaml':
        'apiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: ConfigMap, metadata: { name: item, namespace: NS } }\n',
    },
  },
  'local-config': {
    listed: { 'c.yaml': object('local', '  annotations: { config.kubernetes.io/local-config: "true" }\n') },
  },
  'values-file': { listed: { 'values.yaml': 'replicas: 2\n' } },
  'bare-list': { listed: { 'ops.yaml': '- op: remove\n  path: /a\n' } },
  'empty-file': { listed: { 'empty.yaml': '' } },
  'json-file': {
    listed: { 'j.json': '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"json","namespace":"NS"}}' },
  },
  'file-in-folder': { listed: { 'deep/er/d.yml': object('deep') } },
  'hidden-file': { listed: { '.h.yaml': object('hidden') } },
  'ignored-by-default': { listed: { '.sops.yaml': 'creation_rules: []\n' } },
  'ignored-file': { listed: { 'skip.yaml': object('skipped') }, ignore: 'skip.yaml' },
  'manifest-named-like-overlay': { listed: { 'Kustomization.yaml': `${object('k1')}---\n${object('k2')}` } },
};

const OVERLAY_LINES: Readonly<Record<string, string>> = {
  'number-as-tag': 'images: [{ name: web, newTag: 1.20 }]',
  'text-as-tag': 'images: [{ name: web, newTag: "1.20" }]',
  'unknown-field': 'commonLabel: { a: b }',
  'unknown-inner-field': 'images: [{ name: web, tag: v2 }]',
  'field-in-other-case': 'NamePrefix: p-',
  'repeated-field': 'nameSuffix: -a\nnameSuffix: -b',
  'number-as-common-annotation': 'commonAnnotations: { n: 1, b: true }',
  'number-in-labels': 'labels: [{ pairs: { n: 1 } }]',
  generator: 'configMapGenerator: [{ name: made, namespace: NS, literals: [a=b] }]',
  'yes-as-option': 'configMapGenerator: [{ name: plain, namespace: NS, options: { disableNameSuffixHash: yes } }]',
  'number-in-generator-option': 'configMapGenerator: [{ name: opt, namespace: NS, options: { labels: { n: 1 } } }]',
  'merge-into-nothing': 'configMapGenerator: [{ name: other, behavior: merge, literals: [a=b] }]',
  'missing-patch-file': 'patches: [{ path: absent.yaml }]',
  'patch-as-text': 'patches: [absent.yaml]',
  'null-list': 'patches:',
  'text-as-count': 'replicas: [{ name: web, count: "0" }]',
  'wrong-kind': 'kind: Kustomize',
  'flux-api-version': 'apiVersion: kustomize.toolkit.fluxcd.io/v1',
  'second-document': '---\nnamePrefix: late-',
  'helm-chart': 'helmCharts: [{ name: web }]',
  'list-at-margin': 'commonAnnotations: {\na: b\n}',
  replacement:
    'replacements: [{ source: { kind: ConfigMap, name: config, fieldPath: data.mode }, targets: [{ select: { kind: Deployment }, fieldPaths: [metadata.labels.mode] }] }]',
};

const IN_SPEC: Readonly<Record<string, Variation>> = {
  'target-namespace': { ...replacing(/ {2}namespace: NS\n/g, ''), spec: { targetNamespace: 'NS' } },
  prefix: { spec: { namePrefix: 'x-' } },
  image: { spec: { images: [{ name: 'web', newName: 'mirror/web' }] } },
  'image-over-overlay': {
    top: 'images: [{ name: web, newTag: v3 }]',
    spec: { images: [{ name: 'web', newName: 'mirror/web' }] },
  },
  'common-metadata': { spec: { commonMetadata: { labels: { team: 'a' }, annotations: { note: 'b' } } } },
  'merge-patch': patching(object('config', 'data: { patched: "1" }\n')),
  'patch-without-target': patching(object('nobody')),
  'json-patch': patching('- { op: add, path: /data/added, value: x }', CONFIG),
  'json-patch-on-absent-path': patching('- { op: remove, path: /data/absent }', CONFIG),
  'deleting-patch': patching(`$patch: delete\n${object('config')}`),
  component: { beside: { '../part/kustomization.yaml': COMPONENT }, spec: { components: ['../part'] } },
  'missing-component': { spec: { components: ['../absent'] } },
  'optional-component': { spec: { components: ['../absent'], ignoreMissingComponents: true } },
  'missing-path': { spec: { path: './absent' } },
  'path-to-ignored-files': { beside: { '../docs/a.md': 'text' }, ignore: '*.md', spec: { path: './DIR/docs' } },
  'missing-dependency': { spec: { dependsOn: [{ name: 'absent' }] } },
  'two-overlays': { top: '', beside: { 'kustomization.yml': 'resources: []\n' } },
  'patch-from-above': {
    top: 'patches: [{ path: ../patch.yaml }]',
    beside: { '../patch.yaml': object('config', 'data: { above: x }\n') },
  },
  variable: substituting(variable('A'), { A: 'text' }),
  'variable-as-number': substituting(`"${variable('A')}"`, { A: '1' }),
  'variable-with-default': substituting(variable('B:=other'), { A: 'text' }),
  'unset-variable': substituting(`x${variable('B')}`, { A: 'text' }),
  'escaped-variable': substituting(`$${variable('B')}`, { A: 'text' }),
  'missing-variables': { spec: { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'absent' }] } } },
};

export const VARIATIONS: Readonly<Record<string, Variation>> = {
  ...IN_YAML,
  ...IN_OBJECTS,
  ...IN_SPEC,
  ...IN_COMBINATIONS,
  ...Object.fromEntries(
    Object.entries(OVERLAY_LINES).flatMap(([name, lines]) => [
      [`${name}-in-top-overlay`, { top: lines }],
      [`${name}-in-base`, { base: lines }],
    ]),
  ),
};
