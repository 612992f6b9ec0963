// Source: kubernetes/apimachinery v0.34.3, pkg/api/resource/quantity.go.
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { isList, own } from '../plain-data.js';
import type { Schema } from '../schema/schema.js';

const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]?|[eE][+-]?\d{1,2})$/;

function largestUnit(amount: bigint, base: bigint, units: number): [bigint, number] {
  let [rest, unit] = [amount, 0];
  for (; rest % base === 0n && unit < units - 1; unit++) rest /= base;
  return [rest, unit];
}

interface Amount {
  readonly thousandths: bigint;
  readonly minus: boolean;
  readonly binary: boolean;
  readonly scientific: boolean;
}

function parse(value: Json | undefined): Amount | undefined {
  const match = typeof value === 'object' ? null : QUANTITY.exec(String(value).trim());
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', suffix = ''] = match;
  const binary = Math.max(BINARY.indexOf(suffix), 0);
  const scientific = !binary && !DECIMAL.includes(suffix);
  const exponent = scientific ? Number(suffix.slice(1)) : binary ? 0 : DECIMAL.indexOf(suffix) * 3 - 9;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary);
  const shift = exponent - fraction.length + 3;
  const scale = 10n ** BigInt(Math.abs(shift));
  const thousandths = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return { thousandths, minus: sign === '-', binary: binary > 0, scientific };
}

/** The amount in thousandths. An absent one is zero. */
export function thousandthsOf(value: Json | undefined): bigint {
  const amount = parse(value);
  return amount?.minus ? -amount.thousandths : (amount?.thousandths ?? 0n);
}

/** Go's semantic equality, under which `1Ki` of a resource equals `1024`. */
export function sameMeaning(a: Json | undefined, b: Json | undefined, areAmounts = false): boolean {
  if (a === b) return true;
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, index) => sameMeaning(item, b[index]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => {
    const [left, right] = [own(a, key), own(b, key)];
    if (areAmounts && left && right) return thousandthsOf(left) === thousandthsOf(right);
    return sameMeaning(left, right, key === 'requests' || key === 'limits');
  });
}

/** The server's spelling of a resource amount, rounded up to a thousandth: `0.5` is `500m`, `1024Mi` is `1Gi`. */
function canonical(value: Json): string | undefined {
  const parsed = parse(value);
  if (!parsed) return undefined;
  const { thousandths, binary, scientific } = parsed;
  if (thousandths === 0n) return '0';
  const minus = parsed.minus ? '-' : '';
  if (binary && thousandths % 1000n === 0n && thousandths >= 1_024_000n) {
    const [amount, unit] = largestUnit(thousandths / 1000n, 1024n, BINARY.length);
    return `${minus}${amount}${BINARY[unit]}`;
  }
  const [amount, unit] = largestUnit(thousandths, 1000n, DECIMAL.length - 2);
  return `${minus}${amount}${scientific && unit !== 1 ? `e${unit * 3 - 3}` : DECIMAL[unit + 2]}`;
}

function misfit(value: Json): string {
  const form = '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$';
  return new RegExp(form).test(String(value))
    ? "unable to parse quantity's suffix"
    : `quantities must match the regular expression '${form}'`;
}

export const quantity: Schema = { type: 'int-or-string', canonical, misfit };
