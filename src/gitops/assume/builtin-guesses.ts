import { goSchemaOf } from '../../../model/kubernetes/builtin/go-structs.js';
import { quantity } from '../../../model/kubernetes/builtin/quantity.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isList, mapFields, mapItems } from '../../../model/kubernetes/plain-data.js';
import { fieldSchema, type Schema } from '../../../model/kubernetes/schema/schema.js';
import { isJsonObject, type Json } from '../../engine/json.js';

/** By the end of a field's path: a value that the server takes whatever the others are. `undefined` leaves it out. */
const GUESSES: readonly (readonly [path: RegExp, value: Json | undefined])[] = [
  [/\.(clusterIPs?|except|timeZone|nodePort|hostPort|endPort|sizeLimit|divisor)$/, undefined],
  [
    /\.((?!restart)\w+Policy|protocol|scheme|volumeMode|(spec|[sS]trategy|hostPath)\.type|rollingUpdate\.\w+)$/,
    undefined,
  ],
  [/\.(progressDeadlineSeconds|terminationGracePeriodSeconds|expirationSeconds|minReplicas)$/, undefined],
  [/\.(ip|externalIPs|nameservers)$/, '192.0.2.1'],
  [/\.(cidr|loadBalancerSourceRanges)$/, '0.0.0.0/0'],
  [/\.tolerations\.effect$/, 'NoExecute'],
  [/\.schedule$/, '@daily'],
  [/\.accessModes$/, 'ReadWriteOnce'],
  [/\.pathType$/, 'ImplementationSpecific'],
  [/\.(nfs|paths|hostPath|local)\.path$/, '/'],
  // A volume can't change these, and a value that is encrypted anew would look like a change.
  [/^\.spec\.(nfs\.server|csi\.volume(Handle|Attributes\..+))$/, 'unseen'],
  [/\.requests\.storage$/, '1'],
  [/\.requests\.[^.]+$/, '0'],
  [/\.limits\.[^.]+$/, '1P'],
  [/\.maxReplicas$/, 1_000_000],
  [/\.(minAvailable|maxUnavailable)$/, 1],
];

/** Gives each field of a built-in kind whose text can't be seen a value of the form that the server demands there. */
export function withBuiltinGuesses(manifest: KubeObject, hasUnseen: (text: string) => boolean): KubeObject {
  // Ports must differ from each other.
  let port = 60_000;
  const guess = (schema: Schema, path: string, written: string): Json | undefined => {
    const known = GUESSES.find(([pattern]) => pattern.test(path));
    if (known) return known[1];
    if (/port$/i.test(path) && schema.type !== 'string') return port++;
    if (schema.type === 'integer' || schema.canonical === quantity.canonical) return 1;
    return schema.type === 'boolean' ? false : written;
  };
  const visit = (schema: Schema | undefined, path: string, value: Json): Json | undefined => {
    if (!schema) return value;
    if (typeof value === 'string') {
      if (!hasUnseen(value)) return value;
      return schema.type === 'array' || schema.type === 'object' ? undefined : guess(schema, path, value);
    }
    if (isList(value)) {
      const items = mapItems(value, (item) => visit(schema.items, path, item) ?? null);
      return items === value ? value : items.filter((item) => item !== null);
    }
    if (!isJsonObject(value)) return value;
    return mapFields(value, (field, key) =>
      key === 'metadata' ? field : visit(fieldSchema(schema, key), `${path}.${key}`, field),
    );
  };
  const spec = goSchemaOf(manifest.apiVersion, manifest.kind)?.fields?.get('spec');
  return spec && manifest.spec ? ({ ...manifest, spec: visit(spec, '.spec', manifest.spec) } as KubeObject) : manifest;
}
