import type { Runtime, Session } from 'node:inspector';
import { createRequire } from 'node:module';

// JavaScript can't see the variables that a function closes over, but V8's inspector can.
// The session is within this thread: it opens no port, and it answers before `post` returns.

/** Values go to the inspector and back through this object. */
const hatch: { value?: unknown } = {};
const HATCH = 'stuckcheck.hatch';
const GROUP = 'stuckcheck';

let session: Session | undefined;
let hatchId: string | undefined;
const scriptUrls = new Map<string, string>();

function post<Answer>(method: string, parameters: object = {}): Answer {
  let answer: unknown;
  session?.post(method, parameters, (error, result) => {
    answer = error ?? result;
  });
  if (answer instanceof Error) throw answer;
  return answer as Answer;
}

function connect(): void {
  const inspector = createRequire(import.meta.url)('node:inspector') as typeof import('node:inspector');
  session = new inspector.Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scriptUrls.set(params.scriptId, params.url));
  Reflect.set(process, Symbol.for(HATCH), hatch);
  const expression = `process[Symbol.for('${HATCH}')]`;
  hatchId = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression }).result.objectId;
  Reflect.deleteProperty(process, Symbol.for(HATCH));
}

function atHatch(functionDeclaration: string, ...values: Runtime.CallArgument[]): Runtime.RemoteObject {
  const call = { objectId: hatchId, functionDeclaration, arguments: values, objectGroup: GROUP };
  return post<Runtime.CallFunctionOnReturnType>('Runtime.callFunctionOn', call).result;
}

function realValue({ objectId, value, unserializableValue }: Runtime.RemoteObject): unknown {
  atHatch('function (value) { this.value = value; }', { objectId, value, unserializableValue });
  return hatch.value;
}

type Field = { readonly name: string; readonly value?: Runtime.RemoteObject };
type Fields = Partial<Record<'result' | 'internalProperties' | 'privateProperties', Field[]>>;

const fieldsOf = (object: Runtime.RemoteObject | undefined): Fields =>
  object?.objectId ? post('Runtime.getProperties', { objectId: object.objectId, ownProperties: true }) : {};

function inspecting<Answer>(value: object, read: (fields: Fields) => Answer): Answer {
  if (!session) connect();
  hatch.value = value;
  try {
    return read(fieldsOf(atHatch('function () { return this.value; }')));
  } finally {
    hatch.value = undefined;
    post('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  }
}

const internal = ({ internalProperties }: Fields, name: string): Runtime.RemoteObject | undefined =>
  internalProperties?.find((field) => field.name === name)?.value;

const valuesOf = (fields: readonly Field[]): Map<string, unknown> =>
  new Map(fields.map(({ name, value }) => [name, value && realValue(value)]));

/** The path or URL of the file that defines a function. Empty for one that is built in. */
export function scriptOf(code: object): string {
  const id: string | undefined = inspecting(
    code,
    (fields) => internal(fields, '[[FunctionLocation]]')?.value?.scriptId,
  );
  // Switching the debugger on makes it list the scripts.
  if (id && !scriptUrls.has(id)) for (const method of ['Debugger.enable', 'Debugger.disable']) post(method);
  return scriptUrls.get(id ?? '') ?? '';
}

/** The values of the named variables that a function closes over. Globals are left out. */
export function outerVariables(code: object, names: ReadonlySet<string>): Map<string, unknown> {
  return inspecting(code, (fields) => {
    const scopes = fieldsOf(internal(fields, '[[Scopes]]')).result ?? [];
    const outermostFirst = scopes.filter(({ value }) => value?.description !== 'Global').reverse();
    const variables = outermostFirst.flatMap(({ value }) => fieldsOf(value).result ?? []);
    return valuesOf(variables.filter(({ name }) => names.has(name)));
  });
}

/** An object's `#private` fields, and what `bind` tied to a function. */
export function hiddenFields(object: object): Map<string, unknown> {
  return inspecting(object, ({ privateProperties = [], internalProperties = [] }) =>
    valuesOf([...privateProperties, ...internalProperties.filter(({ name }) => /Target|Bound/.test(name))]),
  );
}
