import fc from 'fast-check';
import { stringify } from 'yaml';
import {
  configMap,
  deployment,
  gitRepository,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  secret,
} from '../gitops/repository.js';

export const base64 = (text: string) => Buffer.from(text).toString('base64');

/** What people put around the part of a secret that the tests look for. */
const SHAPES = [
  (mark) => mark,
  (mark) => `${mark}"\\'&<>]}`,
  (mark) => `pä ß ${mark} 🔑`,
  (mark) => `.*+?(${mark})[^$`,
  (mark) => `-----BEGIN KEY-----\n${mark}\n-----END KEY-----\n`,
];

/** Hands out marked secrets, and finds them again in any output. */
export class Planter {
  readonly #marks = new Map<string, string>();

  constructor(private readonly seed: number) {}

  /** Letters and digits only, as in a URL. */
  word(place: string): string {
    const seed = this.seed * 1000 + this.#marks.size;
    const [digits = []] = fc.sample(fc.array(fc.noBias(fc.nat(35)), { minLength: 14, maxLength: 14 }), {
      seed,
      numRuns: 1,
    });
    const mark = `zq${digits.map((digit) => digit.toString(36)).join('')}7`;
    this.#marks.set(mark, place);
    return mark;
  }

  text(place: string): string {
    return SHAPES[(this.seed + this.#marks.size) % SHAPES.length](this.word(place));
  }

  /** The places whose secret an output holds, as text or in base64. */
  leaksIn(output: string): string[] {
    const decoded = (output.match(/[A-Za-z0-9+/]{16,}/g) ?? []).map((run) => Buffer.from(run, 'base64').toString());
    const all = [output, ...decoded].join('\n').toLowerCase();
    return [...this.#marks].filter(([mark]) => all.includes(mark.slice(0, 10))).map(([, place]) => place);
  }
}

const withEnvironment = (id, value) =>
  deployment(id, 'web', { containers: [{ name: 'main', image: 'web:1', env: [{ name: 'DSN', value }] }] });

/** Manifests with a secret in each place that a manifest has. `${PASSWORD}` copies one to an ordinary field. */
export function applications(plant: Planter) {
  return [
    manifest('v1', 'Secret', 'default/db', {
      data: { tls: base64(plant.text('data')) },
      stringData: { dsn: plant.text('stringData') },
    }),
    withEnvironment('default/web', plant.text('env')),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Flux substitutes it.
    configMap('default/copied', { a: '${PASSWORD}', b: 'x-${FROM_SECRET}' }),
    helmRepository('default/charts'),
    configMap('default/values', { custom: `dsn: ${plant.word('valuesFrom')}` }),
    helmRelease('default/redis', {
      values: { auth: { list: [plant.text('values')] } },
      valuesFrom: [{ kind: 'ConfigMap', name: 'values', valuesKey: 'custom' }],
    }),
    gitRepository('default/private', `https://robot:${plant.word('url')}@git.example.com/private`, {
      secretRef: { name: 'absent' },
    }),
    gitRepository('default/query', `https://git.example.com/query?access_token=${plant.word('query')}`),
  ];
}

export function installer(plant: Planter, spec = {}) {
  const add = [{ op: 'add', path: '/stringData/added', value: plant.text('JSON patch of a Kustomization') }];
  return [
    secret('flux-system/variables', { FROM_SECRET: plant.word('substituteFrom') }),
    kustomization('apps', {
      postBuild: {
        substitute: { PASSWORD: plant.word('substitute'), UNUSED: plant.text('unused variable') },
        substituteFrom: [{ kind: 'Secret', name: 'variables' }],
      },
      patches: [
        { patch: stringify(secret('default/db', { more: plant.text('patch of a Kustomization') })) },
        { patch: JSON.stringify(add), target: { kind: 'Secret', name: 'db' } },
      ],
      ...spec,
    }),
  ];
}

/** GitRepository/default/private is stuck, and a Secret is changed for ever, so that its writes are in a trace. */
export function scenario(plant: Planter, { steps = [] as object[], ...keys } = {}) {
  const object = 'Secret/default/own';
  const fleet = `https://${plant.word('token as the user')}@git.example.com/fleet`;
  const clientSide = [secret('default/own', { a: plant.text('client-side apply') })];
  return {
    apiVersion: 'stuckcheck/v1',
    kind: 'Scenario',
    remotes: { git: { url: 'https://git.example.com/fleet', files: { 'apps/all.yaml': applications(plant) } } },
    timeline: [
      { at: '0s', apply: [gitRepository('flux-system/flux-system', fleet), ...installer(plant)] },
      { apply: { clientSide: true, manifests: clientSide } },
      { patch: { object, merge: { stringData: { b: plant.text('merge patch') } } } },
      { patch: { object, json: [{ op: 'add', path: '/data/c', value: base64(plant.text('JSON patch')) }] } },
      {
        at: '2m',
        commit: { remote: 'git', files: { 'apps/new.yaml': [secret('default/new', { a: plant.text('commit') })] } },
      },
      ...steps,
    ],
    ...keys,
  };
}

/** What someone pastes into a bug report. */
export function evidence(plant: Planter): string {
  const failing = (object, message) => ({
    ...object,
    metadata: {
      ...object.metadata,
      annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) },
    },
    status: { conditions: [{ type: 'Ready', status: 'False', reason: 'Failed', message }] },
  });
  const [variables, apps] = installer(plant);
  const url = `https://robot:${plant.word('pasted url')}@git.example.com/fleet`;
  const value = plant.word('Helm value that a message repeats');
  const objects = [
    variables,
    ...applications(plant).slice(0, 2),
    failing(gitRepository('flux-system/flux-system', url), `unable to clone '${url}': authentication required`),
    failing(apps, `Secret/default/x dry-run failed: map[kind:Secret stringData:map[a:${plant.word('Go map')}]]`),
    failing(helmRelease('default/redis', { values: { password: value } }), `Helm install failed: bad value "${value}"`),
  ];
  const quoted = JSON.stringify(secret('default/y', { a: plant.word('JSON in a log') }));
  const log = { level: 'error', msg: 'Reconciler error', controllerKind: 'Kustomization', name: 'other' };
  return `$ kubectl get all -A -o yaml\n${objects.map((object) => stringify(object)).join('---\n')}
$ kubectl logs deploy/kustomize-controller
${JSON.stringify({ ...log, namespace: 'flux-system', error: `apply failed: cannot decode ${quoted}` })}
`;
}
