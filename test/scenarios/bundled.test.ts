import { describe, expect, it } from 'vitest';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { run } from './outcome.js';

describe.each(bundledScenarios())('$name', ({ name, load }) => {
  it('meets its expectations under replay', () => {
    const result = run(load(), 'replay');
    expect(result).toMatchObject({ name, complete: true, expectations: { failed: [] } });
    expect(result.findings.filter(({ known }) => !known)).toEqual([]);
  });

  it('has its known findings under check, and no others', () => {
    const scenario = load();
    const result = run(scenario, 'check');
    expect(result).toMatchObject({ complete: true, verdict: scenario.known.length > 0 ? 'violated' : 'holds' });
    expect(result.findings.filter(({ known }) => !known)).toEqual([]);
    expect(result.notes.filter((note) => note.includes('no longer occurs'))).toEqual([]);
  });
});
