import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { allRecordings } from '../../scripts/recordings.js';
import { analyse } from '../../src/analysis/analyse.js';
import { parseScenario } from '../../src/scenario/load.js';

const KNOWN = parse(readFileSync(new URL('differences.yaml', import.meta.url), 'utf8'));

describe.for(allRecordings().map(({ set, recordings }) => [set, recordings] as const))('%s', ([set, recordings]) => {
  const known = KNOWN[set] ?? {};

  it.for(recordings.map((recording) => [recording.name, recording] as const))('%s', ([name, { stuck, scenario }]) => {
    const { result } = analyse(parseScenario(scenario), 'replay', { remedies: false });
    const right = stuck === null ? ['holds', 'violated'] : [stuck ? 'violated' : 'holds'];
    const unmet = result.expectations.failed.map(({ message }) => message);
    // A listed difference must still show, so that the list can only get shorter.
    const differs = known[name]?.differs;
    expect(right.includes(result.verdict), `the verdict is ${result.verdict}`).toBe(differs !== 'verdict');
    if (differs === 'state') expect(unmet, 'this agrees now; take it off the list').not.toEqual([]);
    else if (!differs) expect(unmet).toEqual([]);
  });

  it('has each timeline that is listed as different', () => {
    expect(recordings.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(known)));
  });
});
