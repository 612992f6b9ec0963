import fc from 'fast-check';

const scalar = fc.constantFrom(
  { type: 'string' },
  { type: 'string', default: 'x' },
  { type: 'string', nullable: true },
  { type: 'string', nullable: true, default: 'y' },
  { type: 'string', enum: ['x', 'y'] },
  { type: 'string', maxLength: 1, pattern: '^[x-z]$' },
  { type: 'integer' },
  { type: 'integer', default: 1, minimum: 1, maximum: 2 },
  { type: 'number' },
  { type: 'boolean' },
  { 'x-kubernetes-int-or-string': true },
);

const rarely = (value) => fc.constantFrom({}, {}, {}, {}, value);
const merged = (...parts) => fc.tuple(...parts).map((values) => Object.assign({}, ...values));

const struct = (field, minKeys = 1) =>
  fc
    .tuple(
      fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd', 'constructor'), field, {
        minKeys,
        maxKeys: 5,
        noNullPrototype: true,
      }),
      fc.constantFrom('plain', 'plain', 'plain', 'required', 'defaulted'),
      rarely({ 'x-kubernetes-preserve-unknown-fields': true }),
    )
    .map(([properties, variant, open]) => ({
      type: 'object',
      properties,
      ...open,
      ...(variant === 'required' && { required: Object.keys(properties).slice(0, 1) }),
      ...(variant === 'defaulted' && { default: {} }),
    }));

const mapList = (item) =>
  fc.tuple(item, fc.boolean()).map(([{ default: _, ...items }, twoKeys]) => ({
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': twoKeys ? ['name', 'port'] : ['name'],
    items: {
      ...items,
      properties: { ...items.properties, name: { type: 'string' }, port: { type: 'integer', default: 1 } },
      required: ['name'],
    },
  }));

function anySchema(depth) {
  if (depth === 0) return scalar;
  const below = anySchema(depth - 1);
  const atomic = rarely({ 'x-kubernetes-map-type': 'atomic' });
  const nullable = rarely({ nullable: true });
  return fc.oneof(
    scalar,
    scalar,
    merged(struct(below), atomic, nullable),
    merged(
      below.map((values) => ({ type: 'object', additionalProperties: values })),
      atomic,
      nullable,
    ),
    merged(
      below.map((items) => ({ type: 'array', items })),
      nullable,
      rarely({ maxItems: 2 }),
    ),
    merged(
      fc
        .constantFrom('string', 'integer')
        .map((type) => ({ type: 'array', items: { type }, 'x-kubernetes-list-type': 'set' })),
      nullable,
    ),
    merged(mapList(struct(below)), nullable),
    fc.constantFrom(
      { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
      { 'x-kubernetes-preserve-unknown-fields': true },
    ),
  );
}

function version(name, { spec, status, subresources }, extra = {}) {
  const properties = {
    spec: { ...spec, properties: { ...spec.properties, replicas: { type: 'integer' }, ...extra } },
    status: { ...status, properties: { ...status.properties, replicas: { type: 'integer' } } },
  };
  return {
    name,
    served: true,
    storage: name === 'v1',
    subresources,
    schema: { openAPIV3Schema: { type: 'object', properties } },
  };
}

const scale = { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' };

/** A function from a kind to its CRD. Some have an older version, which lacks one field. */
export const crdMaker = fc
  .record({
    spec: struct(anySchema(2), 3),
    status: struct(anySchema(1)),
    subresources: fc.constantFrom({ status: {} }, { status: {} }, { status: {}, scale }, {}),
    newer: fc.constantFrom(undefined, undefined, undefined, { type: 'string' }, { type: 'string', default: 'x' }),
  })
  .map((shape) => (kind) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: shape.newer
        ? [version('v1', shape, { newer: shape.newer }), version('v1beta1', shape)]
        : [version('v1', shape)],
    },
  }));

const texts = fc.constantFrom('x', 'y', 'x', 'y', 'z', '<&>');
const keys = fc.constantFrom('a', 'b', 'c', 'a', 'b', '__proto__');
const dictionary = (values) => fc.array(fc.tuple(keys, values), { maxLength: 3 }).map(Object.fromEntries);
const { free } = fc.letrec((tie) => ({
  free: fc.oneof(
    { maxDepth: 2 },
    texts,
    fc.constantFrom(1, true, null, [], ['x'], [{ a: 1 }]),
    dictionary(tie('free')),
    dictionary(tie('free')),
  ),
}));
const mostly = (usual, unusual, weight) => fc.oneof({ arbitrary: usual, weight }, unusual);

function objectValue(schema) {
  if (schema.additionalProperties) return dictionary(valuesFor(schema.additionalProperties));
  const fields = Object.entries(schema.properties ?? {}).map(([key, child]) => {
    const field = valuesFor(child).map((value) => ({ [key]: value }));
    return mostly(field, fc.constant({}), schema.required?.includes(key) ? 30 : 1);
  });
  const undeclared = free.map((value) => ({ extra: value }));
  return merged(
    ...fields,
    mostly(fc.constant({}), undeclared, schema['x-kubernetes-preserve-unknown-fields'] ? 1 : 100),
  );
}

function wellTyped(schema) {
  if (schema.examples) return fc.constantFrom(...schema.examples);
  if (schema.enum) return mostly(fc.constantFrom(...schema.enum), texts, 10);
  if (schema['x-kubernetes-int-or-string']) return fc.constantFrom(1, 'x');
  if (schema.type === 'object') return objectValue(schema);
  if (schema.type !== 'array') {
    const integer = fc.constantFrom(1, 2, 1, 2, 1, 2, 0, 10);
    return { string: texts, integer, number: fc.constantFrom(1, 1.5), boolean: fc.boolean() }[schema.type] ?? free;
  }
  const item = valuesFor(schema.items);
  const selector = (value) => JSON.stringify(value?.name ?? value?.type ?? value?.uid ?? value);
  return mostly(
    fc.uniqueArray(item, { maxLength: 3, minLength: schema.minItems, selector }),
    fc.array(item, { maxLength: 3 }),
    15,
  );
}

/** Values from a small range, so that managers collide. A few are null, repeated, undeclared or of the wrong type. */
export function valuesFor(schema) {
  // A container in the place of a strategic merge key makes the real server drop the connection.
  const containers = schema.examples ? [] : [{}, []];
  return mostly(
    wellTyped(schema),
    fc.constantFrom(null, null, null, null, 'x', 7, ...containers),
    schema.nullable ? 6 : 80,
  );
}
