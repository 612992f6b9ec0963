// kubernetes-sigs/controller-runtime#3542: a cached API group hides a CRD that is installed later.
import { type Api, defineController, defineKind, type Scenario } from 'stuckcheck';

type Names = { kind: string; plural: string };
type Version = { name: string; served: boolean; storage: boolean; schema: object };
const Crd = defineKind<{ spec: { group: string; scope: string; names: Names; versions: Version[] } }>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
);
const HealthCheck = defineKind<{ spec: { kind: string }; status?: { conditions: object[] } }>(
  'checks.example/v1',
  'HealthCheck',
);

/** The REST mapper's cache: the versions of the group. */
type Memory = { versions: string[] };

function* isServed(kind: string, api: Api<Memory>, fixed: boolean) {
  const served = (yield* api.live.list(Crd)).flatMap(({ spec }) =>
    spec.versions.map(({ name }) => ({ version: name, kind: spec.names.kind })),
  );
  const isIn = (versions: string[]) => served.some((each) => each.kind === kind && versions.includes(each.version));
  let { versions } = yield* api.recall();
  if (versions.length === 0 || (fixed && !isIn(versions))) {
    versions = served.map(({ version }) => version);
    yield* api.remember({ versions });
  }
  return isIn(versions);
}

const checker = (fixed: boolean) =>
  defineController({
    for: HealthCheck,
    memory: { versions: [] } as Memory,
    *reconcile(key, api) {
      const check = yield* api.get(HealthCheck, key);
      if (!check) return;
      const error = (yield* isServed(check.spec.kind, api, fixed))
        ? undefined
        : `no matches for kind "${check.spec.kind}"`;
      const conditions = [{ type: 'Ready', status: error ? 'False' : 'True', message: error }];
      yield* api.status.patch(check, { status: { conditions } });
      return { error };
    },
  });

function install(kind: string, version: string) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [{ name: version, served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  const spec = { group: 'example.com', scope: 'Namespaced', names: { kind, plural }, versions };
  return [
    Crd.object({ metadata: { name: `${plural}.example.com` }, spec }),
    HealthCheck.object({ metadata: { name: plural }, spec: { kind } }),
  ];
}

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [checker(fixed)],
  timeline: [{ apply: [...install('Apple', 'v1'), ...install('Berry', 'v2')] }],
});

export default scenario(false);
