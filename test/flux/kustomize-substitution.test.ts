// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are envsubst expressions
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { substitute, variablesOf } from '../../model/flux/kustomize/substitute.js';
import { configMap, mark, object } from './kustomize-stories.js';

const variables = variablesOf({ substitute: { host: 'a.b.example', count: '3', flag: 'on', quote: '"' } }, []);
const run = (text: string, given = variables, strict = 'none') => {
  const result = substitute(configMap('one', { text }), given, strict);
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

  // Each answer was measured with `flux build kustomization` 2.8.8.
  it.each([
    ['${V}', '*/5 * * * *', 'YAMLToJSON: yaml: line 3: did not find expected alphabetic or numeric character'],
    ['${V}', '*.example.com', 'did not find expected alphabetic or numeric character'],
    ['${V}', 'a: b', 'mapping values are not allowed in this context'],
    ['${V}', '@x', 'found character that cannot start any token'],
    ['${V}', '[a', "did not find expected ',' or ']'"],
    ['${V}', '{{ x }}', 'invalid map key'],
    ['a: ${V}', "it's", 'did not find expected key'],
    ['x \n${V}', '\\d', 'found unknown escape character'],
    ['${V-x}', 'a', 'missing closing brace'],
    ['${V//-}', 'a', 'bad substitution'],
    ['${V#}', 'a', 'unable to parse substitution within function'],
    ['${ V}', 'a', 'unable to parse variable name'],
  ])('refuses %j with the value %j', (text, V, error) => {
    expect(run(text, variablesOf({ substitute: { V } }, []))).toContain(error);
  });

  it.each([
    ['${V}', 'a #b', 'a'],
    ['${V}', '010', 8],
    ['${V}', '', null],
    ['${V}', '{a: 1}', { a: 1 }],
    ['x\n${V}\n', 'a: b', 'x\na: b\n'],
    ['${V/#a/} ${V%[0-9]} ${V#[a-b]} ${V/\\//_} ${V:+z}', 'ab/c1', 'ab/c1 ab/c1 b/c1 ab_c1 ab/c1'],
  ])('reads %j with the value %j as YAML', (text, V, expected) => {
    expect(run(text, variablesOf({ substitute: { V } }, []))).toEqual(expected);
  });

  it('changes nothing else in a manifest that it writes and reads again', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ay1 .:#-\'"\\\n\t[{*~é', 'word word word '), maxLength: 30 });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.integer(),
        fc.boolean(),
        fc.array(tie('value')),
        fc.dictionary(text, tie('value'), { noNullPrototype: true }),
      ),
    }));
    const isKept = (spec: unknown) => {
      const manifest = object('v1', 'Thing', 'one', { spec, text: '${host}' });
      expect(substitute(manifest, variables)).toEqual({ manifest: { ...manifest, text: 'a.b.example' } });
    };
    fc.assert(fc.property(value, isKept), { seed: 1, numRuns: 300 });
  });

  it('drops an object whose name turns into a number', () => {
    expect(substitute(configMap('${count}'), variables)).toEqual({ manifest: undefined });
  });

  it('in strict mode needs a value or a default', () => {
    expect(run('${unset}', variables, 'all')).toContain('variable not set (strict mode): "unset"');
    expect(run('x${unset^^}', variables, 'all')).toContain('variable not set');
    expect(run('x${unset^^}', variables, 'bare')).toBe('x');
    expect(run('${unset:-x}', variables, 'all')).toBe('x');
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
