import { check, defineController, defineProcess, replay, type Scenario } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { agendaOf } from '../../src/process/agenda.js';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { operator, withHabits, write } from './scenarios.js';

describe('a scenario with real programs', () => {
  it("can't be searched", async () => {
    await expect(check(withHabits(''))).rejects.toThrow(/can't search a real program exhaustively.*Use fuzz/);
  });

  it('needs leave to run from YAML', async () => {
    await expect(replay('examples/processes/site.yaml')).rejects.toThrow(/"node site-operator.mjs".*allowProcesses/);
  });

  const modelled = defineController({ name: 'other', for: 'ConfigMap', reconcile: async () => {} });
  const running = (...command: string[]) => ({ controllers: [defineProcess({ name: 'x', command })] });
  it.each<[Partial<Scenario>, string]>([
    [running('no-such-program'), 'x does not start: "no-such-program" was not found'],
    [running('node operator.js'), 'No shell reads the command'],
    [running('./README.md/x'), 'cannot be run (ENOTDIR)'],
    [running('./README.md'), 'is not executable'],
    [{ controllers: [defineProcess({ name: 'x', command: ['node'], cwd: 'nowhere' })] }, 'nowhere is not a folder'],
    [{ controllers: [operator(''), operator('')] }, 'two processes are named copier'],
    [{ controllers: [operator(''), modelled] }, "can't have modelled controllers"],
    [{ properties: { 'errors-surface': true } }, "errors-surface can't be judged"],
    [{ timeline: [{ upgrade: '2.9.0' }] }, '"upgrade" acts on models'],
    [{ timeline: [{ restart: 'copyer' }] }, 'did you mean "copier"'],
    [{ inject: [{ fault: 'kill', process: 'copier', step: 1 }] }, '"kill" needs a "request"'],
    [{ inject: [{ fault: 'staleList', process: 'copier', step: 9 }] }, 'has no step 9'],
  ])('is refused: %#', async (more, message) => {
    await expect(replay(withHabits('', more))).rejects.toThrow(message);
  });

  it.each([
    ['command: node x.js', /:3.*must be a list of the program/],
    ['command: []', /:3.*must be a list of the program/],
    ['command: [x]\n    env: {KUBECONFIG: mine}', /:4.*cannot set KUBECONFIG/],
    ['command: [x]\n    shell: true', /:4.*shell/],
  ])('names the line of %j', (text, message) => {
    expect(() => parseScenario(`processes:\n  - name: x\n    ${text}\ntimeline: []`, { file: 'f' })).toThrow(message);
  });

  it('refuses in code what it refuses in YAML', () => {
    expect(() => defineProcess({ name: 'x', command: ['x'], env: { HOME: '/' } })).toThrow('cannot set HOME');
  });

  it('is saved as it was read', () => {
    const inject = [{ fault: 'skip', process: 'x', step: 1, watch: 'ConfigMap', lasts: 1 }];
    const processes = [{ name: 'x', command: ['x', '1.10', 'no', ''], env: { A: '007' }, cwd: 'test' }];
    const scenario = parseScenario({ processes, quiet: '5s', inject, timeline: [write('one')] });
    const { processes: read, quiet, inject: injected } = scenario;
    expect(read?.[0]).toMatchObject({ command: ['x', '1.10', 'no', ''], env: { A: '007' } });
    expect(parseScenario(saveScenario(scenario, process.cwd()))).toMatchObject({
      processes: read,
      quiet,
      inject: injected,
    });
  });
});

describe('the order of steps', () => {
  const orderOf = (...timeline: object[]) => {
    const { setUp, turns, lap } = agendaOf(parseScenario({ timeline }).timeline);
    return [setUp, turns, lap].map((list) => list.map(({ number, isEnd }) => (isEnd ? -number : number)));
  };

  it('has definitions and namespaces before the start', () => {
    const namespace = { apply: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'n' } } };
    expect(orderOf(write('a'), namespace, write('b'), { at: '1s', ...namespace })).toEqual([[1, 2], [3, 4], []]);
  });

  it('has a few repeats between two steps, and a lap of those that never end', () => {
    const timeline = [
      { every: '10s', ...write('a') },
      { at: '25s', ...write('b') },
      { at: '9d', ...write('c') },
    ];
    expect(orderOf(...timeline)).toEqual([[], [1, 1, 1, 2, 1, 1, 1, 1, 1, 3], [1]]);
  });

  it('ends what lasts', () => {
    const stall = { at: '1s', until: '1m', stall: { kind: 'ConfigMap' } };
    expect(orderOf(stall, write('a'), { at: '2m', ...write('b') })).toEqual([[], [1, 2, -1, 3], []]);
  });
});
