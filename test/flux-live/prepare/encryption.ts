import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Scenario } from '../../../model/world/scenario.js';

import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import { findProgram, requireProgram } from '../../live/real-server.js';
import { bodiesOf, listOf, mappingOf, mapTexts, rewritten } from './manifests.js';

const DECRYPTS = 'stuckcheck/decrypts';

const recipientsOf = ({ sops }: JsonObject): string[] =>
  listOf(valueAt(sops, 'age')).map(({ recipient }) => String(recipient));
const isEncrypted = ({ sops }: JsonObject): boolean => valueAt(sops, 'mac') !== undefined;

const identities = new Map<string, string>();

/** A real key, which stands for one of the scenario's recipients. */
function keyFor(name: string): { identity: string; recipient: string } {
  const identity =
    identities.get(name) ?? execFileSync(requireProgram('age-keygen'), { encoding: 'utf8', stdio: 'pipe' });
  identities.set(name, identity);
  return { identity, recipient: /\bage1\w+/.exec(identity)?.[0] ?? '' };
}

export function whyNotEncrypted(scenario: Scenario): string | undefined {
  const encrypted = bodiesOf(scenario).filter(({ body }) => isEncrypted(body));
  if (encrypted.some(({ body }) => recipientsOf(body).length === 0))
    return 'a manifest is encrypted with other keys than age';
  const missing = encrypted.length > 0 && ['sops', 'age-keygen'].find((name) => !findProgram(name));
  return missing ? `there is no ${missing}` : undefined;
}

function encrypted(body: JsonObject): JsonObject {
  const fields = new Set<string>();
  const plain = mapTexts({ ...body, sops: undefined }, (text, [field = '']) => {
    if (!text.startsWith('ENC[')) return text;
    fields.add(field);
    return body.kind === 'Secret' && field === 'data' ? btoa('plain') : 'plain';
  });
  const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-sops-'));
  writeFileSync(join(folder, 'plain.json'), JSON.stringify(plain));
  const recipients = recipientsOf(body).map((name) => keyFor(name).recipient);
  const args = [
    'encrypt',
    `--age=${recipients}`,
    `--encrypted-regex=^(${[...fields].join('|') || 'stringData'})$`,
    'plain.json',
  ];
  try {
    const env = { SOPS_DISABLE_VERSION_CHECK: 'true' };
    return JSON.parse(
      execFileSync(requireProgram('sops'), args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Really encrypts the manifests that say they are, and puts the keys that open them in the Secrets that say they hold them. */
export function withEncryption(scenario: Scenario): Scenario {
  const all = [...new Set(bodiesOf(scenario).flatMap(({ body }) => recipientsOf(body)))];
  if (all.length === 0) return scenario;
  return rewritten(scenario, (body, kind) => {
    if (isEncrypted(body)) return encrypted(body);
    if (kind !== 'Secret') return body;
    const stated = mappingOf(valueAt(body, 'metadata', 'annotations'))[DECRYPTS];
    const recipients = stated === undefined ? all : String(stated).split(',');
    return mapTexts(body, (text, [field, key = '']) => {
      if (!key.endsWith('.agekey')) return text;
      const keys = recipients.map((name) => keyFor(name.trim()).identity).join('');
      return field === 'data' ? btoa(keys) : keys;
    });
  });
}
