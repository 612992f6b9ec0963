import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { answersOf, CORNER_CRD } from '../kubernetes/apply-cases.js';
import { expectImmutability, immutableCases } from '../kubernetes/immutable-cases.js';
import { compareSteps, install } from './differential.js';
import { type RealServer, startRealServer } from './real-server.js';
import { crdMaker } from './schemas.js';
import { stepsFor } from './steps.js';
import { builtinTargets, customTarget } from './targets.js';

const seed = Number(process.env.LIVE_SEED ?? 1);
const total = Number(process.env.LIVE_STEPS ?? 1500);
const customTargets = fc
  .sample(crdMaker, { seed, numRuns: Math.min(40, Math.ceil(total / 250)) })
  .map((make, index) => customTarget(make(`Sample${index}`)));
const codes = [];
let real: RealServer;

beforeAll(async () => {
  real = await startRealServer();
  await install(real, [...customTargets, customTarget(CORNER_CRD)]);
});

afterAll(async () => {
  const version = (await real?.request({ method: 'GET', path: '/version' }))?.body.gitVersion;
  await real?.stop();
  const counts = [...new Set(codes)].sort().map((code) => `${code}: ${codes.filter((other) => other === code).length}`);
  process.stdout.write(`${codes.length} steps against ${version}, seed ${seed} (${counts.join(', ')})\n`);
});

it.for([...builtinTargets, ...customTargets])('answers writes to $kind as the real server does', async (target) => {
  const share = target.crd ? 0.6 / customTargets.length : 0.4 / builtinTargets.length;
  const agree = fc.asyncProperty(stepsFor(target), async (steps) => {
    const { codes: seen, difference } = await compareSteps(real, target, steps);
    codes.push(...seen);
    const story = difference && JSON.stringify({ crd: target.crd, requests: difference.requests });
    expect(difference?.actual.outcome, story).toEqual(difference?.expected.outcome);
  });
  const goal = codes.length + total * share;
  for (let round = 0; codes.length < goal; round++) {
    const offset = 1000 * [...builtinTargets, ...customTargets].indexOf(target) + round;
    await fc.assert(agree, {
      seed: seed * 100_000 + offset,
      numRuns: 10,
      unbiased: true,
      interruptAfterTimeLimit: 120_000,
    });
  }
});

it.for(immutableCases)('has the rule that the model has for $path ($name)', (row) =>
  expectImmutability(expect, real, row),
);

it('answers the corner cases of apply as recorded', async () => {
  await expect(await answersOf(real)).toMatchFileSnapshot('../kubernetes/apply-cases.txt');
});
