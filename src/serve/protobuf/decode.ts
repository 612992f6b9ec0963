/*
 * Turns a protobuf body into the JSON that its Go type would give. Go clients send built-in kinds so.
 * Source: kubernetes/apimachinery v0.34.3, pkg/runtime/serializer/protobuf.
 *
 * A line of a table is a message: its name, then its fields as `number=name:type`. A field without a number has the
 * next one, a field without a type is a string, and a field without a name is inlined.
 *
 *   s i b bytes   string, integer, bool, bytes      []T  a list
 *   d             double                            {}T  a map
 *   !T            kept even when it is zero
 */
import protobuf, { type Reader } from 'protobufjs/minimal.js';
import { asList, asObject, type MutableObject } from '../../../model/kubernetes/plain-data.js';
import { badRequest, StatusError, unsupportedMediaType } from '../../../model/kubernetes/status.js';
import type { Json, JsonObject } from '../../engine/json.js';
import { CORE_NUMBERS, META_NUMBERS } from './core-numbers.js';
import { CRD_NUMBERS } from './crd-numbers.js';
import { GROUP_NUMBERS } from './group-numbers.js';

interface Field {
  readonly name: string;
  readonly keepsZero: boolean;
  readonly container: string | undefined;
  readonly type: string;
}

const MAGIC = Buffer.from('k8s\0');
const FIELD = /^(?:(\d+)=)?([^:]*)(?::(!?)(\[\]|\{\})?(.+))?$/;
const LENGTH_DELIMITED = 2;
const WIRE_TYPES: Readonly<Record<string, number>> = { i: 0, b: 0, d: 1 };

/** The envelope, and the messages whose JSON is not a map of their fields. */
const SPECIAL_NUMBERS = `
Unknown typeMeta:TypeMeta raw:bytes
TypeMeta apiVersion kind
Time seconds:i nanos:i
MicroTime seconds:i nanos:i
Quantity string
IntOrString type:i intVal:i strVal
RawExtension raw:bytes
FieldsV1 raw:bytes
ExtraValue items:[]s
JSON raw:bytes
`;

const dateOf = (seconds: Json): string => new Date(Number(seconds) * 1000).toISOString().slice(0, 19);
const embedded = ({ raw }: JsonObject): Json =>
  raw ? JSON.parse(Buffer.from(String(raw), 'base64').toString()) : null;

const SPECIAL_FORMS: Readonly<Record<string, (fields: JsonObject) => Json>> = {
  Time: ({ seconds }) => (seconds ? `${dateOf(seconds)}Z` : null),
  MicroTime: ({ seconds, nanos = 0 }) =>
    seconds ? `${dateOf(seconds)}.${String(nanos).padStart(9, '0').slice(0, 6)}Z` : null,
  Quantity: ({ string = '0' }) => string,
  IntOrString: ({ type, intVal = 0, strVal = '' }) => (type ? strVal : intVal),
  RawExtension: embedded,
  FieldsV1: embedded,
  ExtraValue: ({ items = [] }) => items,
  JSON: embedded,
  SchemaOrList: ({ schema, list }) => list ?? schema ?? null,
  SchemaOrBool: ({ schema, allows = false }) => schema ?? allows,
  SchemaOrNames: ({ schema, names }) => names ?? schema ?? null,
};

type Message = { readonly apiVersion: string; readonly fields: ReadonlyMap<number, Field> };

function fieldsOf(words: readonly string[]): Message['fields'] {
  let number = 0;
  return new Map(
    words.map((word) => {
      const [, given, name = '', keeps, container, type = 's'] = FIELD.exec(word) ?? [];
      number = given ? Number(given) : number + 1;
      return [number, { name, keepsZero: Boolean(keeps), container, type }];
    }),
  );
}

const TABLES = {
  ...GROUP_NUMBERS,
  'apiextensions.k8s.io/v1': CRD_NUMBERS,
  v1: CORE_NUMBERS + META_NUMBERS + SPECIAL_NUMBERS,
};
const MESSAGES = new Map<string, Message>(
  Object.entries(TABLES).flatMap(([apiVersion, table]) =>
    table
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const [name, ...words] = line.split(' ');
        return [`${apiVersion} ${name}`, { apiVersion, fields: fieldsOf(words) }] as const;
      }),
  ),
);

const messageNamed = (apiVersion: string, name: string): Message | undefined =>
  MESSAGES.get(`${apiVersion} ${name}`) ?? MESSAGES.get(`v1 ${name}`);

function readValue(reader: Reader, apiVersion: string, type: string): Json {
  if (type === 's') return reader.string();
  if (type === 'b') return reader.bool();
  if (type === 'd') return reader.double();
  if (type === 'i') return protobuf.util.LongBits.from(reader.int64()).toNumber();
  if (type === 'bytes') return Buffer.from(reader.bytes()).toString('base64');
  const fields = readMessage(reader.bytes(), messageNamed(apiVersion, type) as Message);
  return SPECIAL_FORMS[type] ? SPECIAL_FORMS[type](fields) : fields;
}

function readEntry(reader: Reader, apiVersion: string, type: string): JsonObject {
  const { key = '', value = '' } = readMessage(reader.bytes(), {
    apiVersion,
    fields: fieldsOf(['key', `value:!${type}`]),
  });
  return { [String(key)]: value };
}

function readMessage(bytes: Uint8Array, { apiVersion, fields }: Message): JsonObject {
  const reader = protobuf.Reader.create(bytes);
  const message: MutableObject = {};
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const field = fields.get(tag >>> 3);
    if (!field) {
      reader.skipType(tag & 7);
      continue;
    }
    const { name, container, type, keepsZero } = field;
    const wireType = container === '{}' ? LENGTH_DELIMITED : (WIRE_TYPES[type] ?? LENGTH_DELIMITED);
    if ((tag & 7) !== wireType) throw new Error('wrong wire type');
    if (container === '{}') message[name] = { ...asObject(message[name]), ...readEntry(reader, apiVersion, type) };
    else {
      const value = readValue(reader, apiVersion, type);
      if (container) message[name] = [...asList(message[name]), value];
      else if (!name) Object.assign(message, value);
      else if (value || keepsZero || type === 'IntOrString') message[name] = value;
    }
  }
  return message;
}

/** @throws StatusError */
export function decodeProtobuf(body: Buffer): JsonObject {
  try {
    if (!body.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error('no envelope');
    const { typeMeta, raw = '' } = readMessage(body.subarray(MAGIC.length), MESSAGES.get('v1 Unknown') as Message);
    const { apiVersion = '', kind } = asObject(typeMeta);
    const message = messageNamed(String(apiVersion), String(kind));
    if (!message) throw unsupportedMediaType(['application/json', 'application/yaml']);
    return { apiVersion, kind, ...readMessage(Buffer.from(String(raw), 'base64'), message) };
  } catch (error) {
    throw error instanceof StatusError ? error : badRequest('the body is not valid protobuf');
  }
}
