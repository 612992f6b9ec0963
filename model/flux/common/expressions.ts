// `dependsOn[].readyExpr` and `healthCheckExprs`. The library lacks some of cel-go's functions, so an expression that
// it can't judge is named as an assumption. Source: fluxcd/pkg runtime/v0.110.1 runtime/cel.
import { createRequire } from 'node:module';
import type { Environment } from '@marcbachmann/cel-js';
import { withPlainCounters } from '../../../src/engine/counters.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { groupKindOf, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { asList, asObject, entriesOf, isList } from '../../kubernetes/plain-data.js';
import { isBuiltin } from '../../kubernetes/type-lookup.js';
import type { Status } from '../../kubernetes/workloads/kstatus.js';
import type { Client } from '../../runtime/client.js';
import { cel } from './messages.js';

/** Undefined if the model can't tell. */
type Outcome = boolean | { readonly error: string } | undefined;

let environment: Environment | undefined;

/** Loaded on first use, as most inputs have no expression. */
function library(): Environment {
  if (environment) return environment;
  const { Environment }: typeof import('@marcbachmann/cel-js') = createRequire(import.meta.url)('@marcbachmann/cel-js');
  environment = new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true });
  return environment;
}

/** Message literals and quoted field names, which only cel-go parses. */
const RARE_SYNTAX = /\w\{|`/;
/** Real objects have these, and the model's leave them out. */
const UNMODELLED_KEY =
  /Time$|Timestamp$|^(history|resourceVersion|managedFields|digest|size|lastAppliedOriginRevision)$/;

function syntaxError(expression: string): string | undefined {
  try {
    library().parse(expression);
    return undefined;
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    return RARE_SYNTAX.test(expression) ? undefined : cel.unparsed({ expression, error: `Syntax error: ${cause}` });
  }
}

function celValue(value: Json): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (isList(value)) return value.map(celValue);
  return isJsonObject(value) ? Object.fromEntries(entriesOf(value).map(([key, item]) => [key, celValue(item)])) : value;
}

export function evaluate(expression: string, variables: JsonObject): Outcome {
  try {
    const value: unknown = library().evaluate(expression, celValue(withPlainCounters(variables)) as JsonObject);
    return typeof value === 'boolean' ? value : { error: cel.gaveNoBoolean({ expression }) };
  } catch (error) {
    const key = /^(?:No such key|Unknown variable): (\S+)/.exec((error as Error).message)?.[1];
    return key === undefined || UNMODELLED_KEY.test(key) ? undefined : { error: cel.noSuchKey({ expression, key }) };
  }
}

/** Why a `readyExpr` does not compile, which stalls its object. */
export function readyExprError(expression: string, dependency: string): string | undefined {
  const mismatch = (): string | undefined => {
    const { valid, type } = library().check(expression);
    return valid && type !== 'bool' ? cel.notBoolean({ type }) : undefined;
  };
  const error = syntaxError(expression) ?? mismatch();
  return error && cel.invalidReadyExpr({ name: dependency, error });
}

/** What a `readyExpr` says of a dependency. If the model can't tell, the caller asks for Ready instead. */
export function readyExprOutcome(client: Client, expression: string, self: KubeObject, dep: KubeObject): Outcome {
  const outcome = evaluate(expression, { self, dep });
  if (outcome === undefined) client.assume('A readyExpr that cannot be evaluated here is taken to ask for Ready.');
  return outcome;
}

/** In the order of evaluation, each with the status that it gives and its name in messages. */
const CHECKS = [
  ['inProgress', 'InProgress'],
  ['failed', 'Failed'],
  ['current', 'Current'],
] as const;

const checksOf = (owner: KubeObject): JsonObject[] => asList(owner.spec?.healthCheckExprs).map(asObject);
const kindOf = ({ apiVersion = '', kind = '' }: JsonObject): string =>
  groupKindOf({ apiVersion: String(apiVersion), kind: String(kind) });

export const hasHealthCheckExprs = (owner: KubeObject): boolean => checksOf(owner).length > 0;

/** Why `healthCheckExprs` can't be used, which stalls its object. */
export function healthCheckExprsError(owner: KubeObject): string | undefined {
  const kinds = checksOf(owner).map(kindOf);
  for (const [index, check] of checksOf(owner).entries()) {
    const groupKind = kindOf(check);
    if (kinds.indexOf(groupKind) < index) return cel.duplicateCheck({ groupKind, index });
    for (const [key, field] of CHECKS.toReversed()) {
      const error = check[key] ? syntaxError(String(check[key])) : undefined;
      if (error) return cel.invalidCheck({ index, field, error });
    }
  }
  return undefined;
}

/** An object's status by the owner's `healthCheckExprs`. Undefined where kstatus decides. */
export function customHealthOf(
  client: Client,
  owner: KubeObject,
  key: ObjectKey,
): { readonly status: Status | 'Unknown'; readonly error?: string } | undefined {
  const { groupKind, group } = parseKey(key);
  const checkFor = (kind: string) => checksOf(owner).find((check) => kindOf(check) === kind);
  const check = checkFor(groupKind) ?? checkFor(group && `.${group}`);
  const object = check && storedObject(client.tx, key);
  if (!check || !object) return undefined;
  const { generation } = object.metadata;
  if (generation !== undefined && (object.status?.observedGeneration ?? generation) !== generation) {
    return { status: 'InProgress' };
  }
  // The status of a workload is only sketched, and no controller writes that of an operator's object.
  const isWhole = client.world.installedCrd(groupKind) !== undefined || (isBuiltin(groupKind) && !object.spec);
  for (const [field, status] of CHECKS) {
    const expression = valueAt(check, field);
    const outcome = expression ? evaluate(String(expression), object) : false;
    const isBlind =
      !isWhole && (typeof outcome === 'object' || (object.status === undefined && /\bstatus\b/.test(`${expression}`)));
    if (outcome === undefined || isBlind) {
      client.assume('healthCheckExprs cannot be evaluated here, so kstatus judges the object instead.', key);
      return undefined;
    }
    if (outcome) return outcome === true ? { status } : { status: 'Unknown', error: outcome.error };
  }
  return { status: 'InProgress' };
}
