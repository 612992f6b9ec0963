// How Go reads a plain YAML scalar. Source: go.yaml.in/yaml v2.4.4 (kubectl) and v3.0.4 (kustomize), resolve.go.

const BOOLEAN = /^(?:(y|Y|yes|Yes|YES|on|On|ON)|n|N|no|No|NO|off|Off|OFF)$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** The booleans of YAML 1.1 beside true and false. kubectl reads them so, while kustomize keeps them as texts. */
export function yaml11Boolean(written: string): boolean | undefined {
  const match = BOOLEAN.exec(written);
  return match ? match[1] !== undefined : undefined;
}

/** Both read numbers alike: `0644` is octal, `1_000` is a thousand, and `1:30` is a text. */
export function goNumber(written: string): number | undefined {
  if (!/^[-+.\d]/.test(written) || /^\.(_|.*(\D_|_(?!\d)))/.test(written)) return undefined;
  const plain = written.replaceAll('_', '');
  const [, sign, digits] = INTEGER.exec(plain) ?? [];
  const size = digits === undefined ? undefined : BigInt(digits.replace(/^0(?=\d)/, '0o'));
  if (size !== undefined && size < (sign ? 2n ** 63n : 2n ** 64n)) return Number(sign === '-' ? -size : size);
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}
