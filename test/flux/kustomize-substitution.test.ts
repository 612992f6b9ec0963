// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are envsubst expressions
import { describe, expect, it } from 'vitest';
import { substitute, variablesOf } from '../../model/flux/kustomize/substitute.js';
import { configMap, mark, object } from './kustomize-stories.js';

const variables = variablesOf({ substitute: { host: 'a.b.example', count: '3', flag: 'on', quote: '"' } }, []);
const run = (text: string, given = variables, strict = false) => {
  const result = substitute(configMap('one', { text }), given, { strict });
  return 'error' in result ? result.error : (result.manifest.data as { text: unknown }).text;
};

describe('post-build substitution', () => {
  it.each([
    ['${host}:80', 'a.b.example:80'],
    ['${unset:=${host}}', 'a.b.example'],
    ['x${unset}y', 'xy'],
    ['$host $${host}', '$host ${host}'],
    ['${host^^}', 'A.B.EXAMPLE'],
    ['${host:2:3}', 'b.e'],
    ['${host//./-}', 'a-b-example'],
    ['${host#*.}', 'b.example'],
    ['${host%%.*}', 'a'],
    ['${count}', 3],
    ['${flag}', true],
    ['${quote}${count}${quote}', '3'],
    ['${host', 'variable substitution failed: missing closing brace'],
  ])('turns %s into %j', (text, expected) => {
    expect(run(text)).toEqual(expected);
  });

  it('in strict mode needs a value or a default', () => {
    expect(run('${unset}', variables, true)).toContain('variable not set (strict mode): "unset"');
    expect(run('${unset:-x}', variables, true)).toBe('x');
  });

  it('does nothing without variables, or where it is disabled', () => {
    expect(run('${unset:=x}', variablesOf({}, []))).toBe('${unset:=x}');
    const manifest = configMap('one', { text: '${host}' }, mark('substitute', 'disabled'));
    expect(substitute(manifest, variables)).toEqual({ manifest });
  });

  it('prefers inline values, then later sources', () => {
    const secret = object('v1', 'Secret', 'later', { data: { b: btoa('second'), c: btoa('second') } });
    const given = variablesOf({ substitute: { c: 'inline' } }, [
      configMap('first', { a: 'first', b: 'first' }),
      secret,
    ]);
    expect(run('${a} ${b} ${c}', given)).toBe('first second inline');
  });
});
