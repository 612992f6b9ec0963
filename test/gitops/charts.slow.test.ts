import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { openCrd } from '../../model/kubernetes/open-crd.js';
import { analyse } from '../../src/analysis/analyse.js';
import { findProgram } from '../../src/gitops/build/program.js';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { withoutSecrets } from '../../src/secrets/placeholders.js';
import { apps, chart, check, DEPLOYMENT, hasHelm, release, SCHEMA } from './chart-repository.js';
import { configMap, deployment, helmRelease, helmRepository, manifest, secret } from './repository.js';

afterEach(() => vi.unstubAllEnvs());

const ENCRYPTED = 'ENC[AES256_GCM,data:YWJj,iv:YWJj,tag:YWJj,type:str]';
const sops = (id, key) => ({ ...secret(id, { [key]: ENCRYPTED }), sops: { mac: ENCRYPTED, version: '3.9.0' } });
const variable = (name) => `\${${name}}`;
const DECRYPTS = { decryption: { provider: 'sops' } };
const from = (kind, more = {}) => ({ valuesFrom: [{ kind, name: 'values', ...more }] });
const typed = chart({ 'values.schema.json': SCHEMA });
const needsImage = chart({ 'values.yaml': { replicas: 1, app: 'web' } });
const WIDGET = manifest('example.com/v1', 'Widget', 'one');
const CRD = openCrd('example.com', { kind: 'Widget', plural: 'widgets' }, 'Namespaced', ['v1']);
const job = (name) => `apiVersion: batch/v1
kind: Job
metadata: { name: ${name} }
spec: { template: { spec: { restartPolicy: Never, containers: [{ name: main, image: "{{ .Values.image }}" }] } } }
`;
const map = (data) => `{ apiVersion: v1, kind: ConfigMap, metadata: { name: extra }, data: { a: "${data}" } }`;
const patch = (path) => ({
  postRenderers: [
    {
      kustomize: {
        patches: [{ target: { kind: 'Deployment' }, patch: JSON.stringify([{ op: 'replace', path, value: 2 }]) }],
      },
    },
  ],
});
const variables = { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'variables' }] } };
const library = (version) =>
  chart(
    { 'templates/deployment.yaml': undefined, 'templates/_name.tpl': '{{ define "lib.name" }}x{{ end }}' },
    { name: 'lib', type: 'library', version },
  );
const usesLibrary = chart(
  { 'templates/map.yaml': map('{{ include "lib.name" . }}') },
  { dependencies: [{ name: 'lib', version: '^1.0.0', repository: 'file://../lib' }] },
);
const remoteDependency = { dependencies: [{ name: 'db', version: '1.x', repository: 'https://charts.example.com' }] };

type Case = readonly [verdict: string, says: RegExp | undefined, files: object, change?: object];
const holds = (files, change?): Case => ['holds', undefined, files, change];
const fails = (says, files, change?): Case => ['violated', says, files, change];
const doubts = (says, files, change?): Case => ['inconclusive', says, files, change];

const CASES: Record<string, Case> = {
  'a chart in the tree': holds({ ...typed, ...apps([release()]) }),
  'a chart that was saved on Windows': fails(/an image is needed/, {
    ...chart({
      'Chart.yaml': '\ufeffapiVersion: v2\r\nname: web\r\nversion: 1.0.0\r\n',
      'prod.yaml': '\ufeffapp: web\r\n',
      'templates/deployment.yaml': DEPLOYMENT.replaceAll('\n', '\r\n'),
    }),
    ...apps([release({}, { valuesFiles: ['charts/web/prod.yaml'] })]),
  }),
  'values that a generator reads from a file which SOPS encrypted': holds({
    ...typed,
    ...apps([
      release(from('Secret')),
      secret('apps/values', { 'values.yaml': `replicas: ${ENCRYPTED}\nsops:\n  mac: ${ENCRYPTED}\n` }),
    ]),
  }),
  'a value against the schema': fails(/replicas/, { ...typed, ...apps([release({ values: { replicas: 'two' } })]) }),
  'a required value that is missing': fails(/an image is needed/, { ...needsImage, ...apps([release()]) }),
  'a required value from a ConfigMap': holds({
    ...needsImage,
    ...apps([release(from('ConfigMap')), configMap('apps/values', { 'values.yaml': 'image: web:2' })]),
  }),
  'a required value at a targetPath': holds({
    ...needsImage,
    ...apps([
      release(from('Secret', { valuesKey: 'image', targetPath: 'image' })),
      secret('apps/values', { image: 'hunter2' }),
    ]),
  }),
  'an optional ConfigMap that is absent': fails(/an image is needed/, {
    ...needsImage,
    ...apps([release(from('ConfigMap', { optional: true }))]),
  }),
  'a wrong value in a Secret': fails(/at '\/app'/, {
    ...typed,
    ...apps([release(from('Secret')), secret('apps/values', { 'values.yaml': 'app: hunter2' })]),
  }),
  'a template that quotes a Secret': fails(/templates\/quote.yaml/, {
    'clusters/prod/variables.yaml': secret('flux-system/variables', { APP: 'hunter2' }),
    ...chart({ 'templates/quote.yaml': '{{ fail (upper .Values.app) }}' }),
    ...apps([release({ values: { app: variable('APP') } })], variables),
  }),
  'a right value in a Secret': holds({
    ...typed,
    ...apps([release(from('Secret')), secret('apps/values', { 'values.yaml': 'app: shop\nimage: hunter2' })]),
  }),
  'a wrong value that is substituted': fails(/replicas/, {
    ...typed,
    ...apps([release({ values: { replicas: variable('N') } })], { postBuild: { substitute: { N: 'two' } } }),
  }),
  'values from variables that cannot be seen': holds({
    ...typed,
    ...apps([release({ values: { replicas: variable('N'), app: variable('APP') } })], variables),
  }),
  'a wrong value beside such a variable': fails(/replicas/, {
    ...typed,
    ...apps([release({ values: { replicas: 'two', app: variable('APP') } })], variables),
  }),
  'a required value that SOPS may hold': holds({
    ...needsImage,
    ...apps([release(from('Secret')), sops('apps/values', 'values.yaml')], DECRYPTS),
  }),
  'a wrong value that SOPS cannot override': fails(/replicas/, {
    ...typed,
    ...apps(
      [release({ ...from('Secret'), values: { replicas: 'two' } }), sops('apps/values', 'values.yaml')],
      DECRYPTS,
    ),
  }),
  'an object that unseen values may mend': doubts(/cannot be seen may mend/, {
    ...chart({ 'values.yaml': { replicas: -1, app: 'web', image: 'a' } }),
    ...apps([release(from('Secret'))]),
  }),
  'a required value that a change leaves to SOPS': doubts(
    /now needs image/,
    { ...needsImage, ...apps([release({ ...from('Secret'), values: { image: 'a' } })]) },
    apps([release(from('Secret'))]),
  ),
  'valuesFiles, which replace values.yaml': fails(/an image is needed/, {
    ...chart({ 'prod.yaml': { replicas: 1, app: 'web' } }),
    ...apps([release({}, { valuesFiles: ['charts/web/prod.yaml'] })]),
  }),
  'a values file that is missing': fails(/no values file found/, {
    ...chart(),
    ...apps([release({}, { valuesFiles: ['prod.yaml'] })]),
  }),
  'a folder that is missing': fails(/charts\/wep: no such file/, {
    ...chart(),
    ...apps([release({}, { chart: 'charts/wep' })]),
  }),
  "a label made of a version that has a commit's hash": fails(/1\.0\.0\+a/, {
    ...chart({
      'templates/map.yaml': map('a').replace('name: extra', 'name: extra, labels: { chart: "{{ .Chart.Version }}" }'),
    }),
    ...apps([release({}, { reconcileStrategy: 'Revision' })]),
  }),
  'a kind whose CRD is in crds/': holds({
    ...chart({ 'crds/widgets.yaml': CRD, 'templates/widget.yaml': WIDGET }),
    ...apps([release()]),
  }),
  'a kind whose CRD is a template beside it': fails(/no matches for kind "Widget"/, {
    ...chart({ 'templates/widgets.yaml': CRD, 'templates/widget.yaml': WIDGET }),
    ...apps([release()]),
  }),
  'a kind that the change first needs': fails(
    /no matches for kind "Widget"/,
    {
      ...chart({ 'templates/widget.yaml': `{{ if .Values.widget }}\n${JSON.stringify(WIDGET)}\n{{ end }}` }),
      ...apps([release()]),
    },
    apps([release({ values: { widget: true } })]),
  ),
  'a chart that asks for capabilities': holds({
    ...chart(
      {
        'templates/check.yaml': `{{ if or (.Capabilities.APIVersions.Has "policy/v1beta1") (not (.Capabilities.APIVersions.Has "apps/v1/Deployment")) }}{{ fail "no" }}{{ end }}`,
      },
      { kubeVersion: '<1.30.0' },
    ),
    ...apps([release()]),
  }),
  'a chart for another Kubernetes than the one named': fails(/requires kubeVersion/, {
    ...chart({}, { kubeVersion: '<1.30.0' }),
    ...apps([release()]),
    'stuckcheck.yaml': 'kubeVersion: 1.30',
  }),
  'a library chart in the tree': holds({ ...usesLibrary, ...library('1.2.0'), ...apps([release()]) }),
  'a library chart of another version': fails(/valid version for constraint/, {
    ...usesLibrary,
    ...library('2.0.0'),
    ...apps([release()]),
  }),
  'a subchart that is not fetched': holds({
    ...chart({ 'templates/map.yaml': map('{{ include "db.name" . }}') }, remoteDependency),
    ...apps([release()]),
  }),
  'a wrong value beside such a subchart': fails(/an image is needed/, {
    ...chart({}, remoteDependency),
    ...apps([release({ values: { image: '' } })]),
  }),
  'a hook that lacks its account': fails(/ServiceAccount\/apps\/migrate/, {
    ...chart({
      'templates/job.yaml': job('migrate, annotations: { helm.sh/hook: pre-install }').replace(
        'restartPolicy',
        'serviceAccountName: migrate, restartPolicy',
      ),
      'templates/account.yaml': manifest('v1', 'ServiceAccount', 'migrate'),
    }),
    ...apps([release()]),
  }),
  'a template that fails without a cluster': doubts(/lookup/, {
    ...chart({
      'templates/check.yaml': '{{ if not (lookup "v1" "Namespace" "" "apps") }}{{ fail "no namespace" }}{{ end }}',
    }),
    ...apps([release()]),
  }),
  'a release that is listed as opaque': holds({
    ...needsImage,
    ...apps([release()]),
    'stuckcheck.yaml': { opaque: ['HelmRelease/apps/web'] },
  }),
  'a new replica count': holds({ ...typed, ...apps([release()]) }, apps([release({ values: { replicas: 2 } })])),
  'a new selector': fails(
    /immutable/,
    { ...typed, ...apps([release()]) },
    apps([release({ values: { app: 'shop' } })]),
  ),
  'a new selector in a new version': fails(
    /immutable/,
    { ...chart(), ...apps([release()]) },
    chart({ 'templates/deployment.yaml': DEPLOYMENT.replaceAll('app:', 'name:') }, { version: '1.1.0' }),
  ),
  'a new template in the same version': fails(
    /keeps the old content/,
    { ...chart(), ...apps([release()]) },
    chart({ 'templates/map.yaml': map('a') }),
  ),
  'a new comment in the same version': holds(
    { ...chart(), ...apps([release()]) },
    chart({ 'templates/deployment.yaml': `# Web\n${DEPLOYMENT}` }),
  ),
  'a change that mends the values': holds(
    { ...needsImage, ...apps([release()]) },
    apps([release({ values: { image: 'web:1' } })]),
  ),
  // The chart renders with the old value. The release then never matches its spec, and is upgraded without end.
  'a value that an upgrade preserves': fails(
    /never settles/,
    { ...needsImage, ...apps([release({ values: { image: 'web:1' } })]) },
    apps([release({ values: { replicas: 2 }, upgrade: { preserveValues: true } })]),
  ),
  'a folder that is named by a variable that cannot be seen': holds({
    ...chart(),
    ...apps([release({}, { chart: `charts/${variable('APP')}` })], variables),
  }),
  'a password that an upgrade must find in the cluster': holds(
    {
      ...chart({
        'templates/old.yaml':
          '{{ if and .Release.IsUpgrade (not (lookup "v1" "Secret" "apps" "key")) }}{{ fail "lost" }}{{ end }}',
        'templates/sum.yaml': map('{{ include (print $.Template.BasePath "/old.yaml") . | sha256sum }}'),
        'templates/job.yaml': job('"job-{{ .Release.Revision }}"'),
      }),
      ...apps([release()]),
    },
    apps([release({ values: { image: 'web:2' } })]),
  ),
  'a Job with a new image': fails(
    /immutable/,
    { ...chart({ 'templates/job.yaml': job('migrate') }), ...apps([release()]) },
    apps([release({ values: { image: 'web:2' } })]),
  ),
  'Jobs that are named by revision, chance and the clock, and a password that is read back': holds(
    {
      ...chart({
        'templates/jobs.yaml': ['.Release.Revision', 'randAlphaNum 5 | lower', 'now | unixEpoch']
          .map((end, index) => job(`"job${index}-{{ ${end} }}"`))
          .join('---\n'),
        'templates/secret.yaml': `{{ $old := lookup "v1" "Secret" "apps" "key" }}
{ apiVersion: v1, kind: Secret, metadata: { name: key }, immutable: true, stringData: { a: "{{ randBytes 8 }}" } }`,
      }),
      ...apps([release()]),
    },
    apps([release({ values: { image: 'web:2' } })]),
  ),
  'a post-renderer that works': holds({ ...chart(), ...apps([release()]) }, apps([release(patch('/spec/replicas'))])),
  'a post-renderer that fails': fails(
    /postRenderers/,
    { ...chart(), ...apps([release()]) },
    apps([release(patch('/spec/none/replicas'))]),
  ),
  'two releases with one object': fails(
    /Deployment.*web/,
    { ...chart(), ...apps([release()]) },
    apps([release(), release({ values: { name: 'web', replicas: 2 } }, {}, 'other')]),
  ),
  'a release and a Kustomization with one object': fails(/Deployment.*web/, {
    ...chart(),
    ...apps([release({ values: { replicas: 2 } }), deployment('apps/web', 'web', { hostname: 'a' })]),
  }),
  'a Helm repository that is mapped to a folder': fails(
    /an image is needed/,
    {
      ...chart(),
      ...apps([helmRepository('apps/charts'), helmRelease('apps/web')]),
      'stuckcheck.yaml': { sources: { 'HelmRepository/apps/charts': 'charts' } },
    },
    { 'charts/web/values.yaml': { app: 'web' } },
  ),
};

describe.skipIf(!hasHelm)('charts', () => {
  it.each(Object.entries(CASES))('judges %s', async (_, [expected, says, files, change]) => {
    const { verdict, why, text, scenario } = await check(change ?? files, change && files);
    expect(verdict, why).toBe(expected);
    if (says) expect(why).toMatch(says);
    expect(text + JSON.stringify(scenario)).not.toMatch(/hunter2|aHVudGVyMg/i);
  });

  it('names a release whose chart was not fetched', async () => {
    const { verdict, text } = await check(apps([helmRepository('apps/charts'), helmRelease('apps/web')]));
    expect(verdict).toBe('holds');
    expect(text).toMatch(/not fetched \(--fetch\)[^"]*HelmRelease\/apps\/web/);
  });

  it('saves a finding that replays without helm', async () => {
    const values = { app: 'shop' };
    const { scenario } = await check(apps([release({ values })]), { ...chart(), ...apps([release()]) });
    const { reproduction } = analyse(scenario, 'check', { remedies: false });
    const saved = saveScenario(withoutSecrets(reproduction));
    const { result } = analyse(parseScenario(parse(saved)), 'replay', { remedies: false });
    expect(result.findings.map(({ explanation }) => explanation)).toEqual([expect.stringContaining('immutable')]);
  });

  it('renders only what a change can have to do with', async () => {
    const other = { ...release({}, {}, 'other'), metadata: { name: 'other', namespace: 'flux-system' } };
    const { scenario } = await check(apps([release({ values: { replicas: 2 } }), other]), {
      ...chart(),
      ...apps([release(), other]),
    });
    const rendered = Object.keys(scenario.remotes.repository.files).filter((path) => path.endsWith('/rendering'));
    expect(rendered).toEqual([expect.stringContaining('/apps/web/')]);
  });

  it('is inconclusive without helm', async () => {
    const bin = mkdtempSync(join(tmpdir(), 'bin-'));
    onTestFinished(() => rmSync(bin, { recursive: true }));
    symlinkSync(findProgram('git'), join(bin, 'git'));
    vi.stubEnv('PATH', bin);
    const { verdict, why } = await check({ ...chart(), ...apps([release()]) });
    expect(verdict).toBe('inconclusive');
    expect(why).toContain('HelmRelease/apps/web were not rendered, because helm is not on PATH');
  });
});
