import { describe, expect, it } from 'vitest';
import { CONFIG_MAPS, configMap, start } from './server.js';

const A = `${CONFIG_MAPS}/a`;

function withMaps(...names) {
  const server = start();
  const versions = names.map((name) => server.post(CONFIG_MAPS, configMap(name)).body.metadata.resourceVersion);
  const follow = (query) => {
    const events = [];
    server.watch({ path: `${CONFIG_MAPS}?${query}` }, ({ type, object }) =>
      events.push(`${type} ${object.metadata.name ?? object.code ?? ''}`.trim()),
    );
    return events;
  };
  return { server, versions, follow };
}

describe('a read', () => {
  it('is current without a resourceVersion, and as stale as the cache with one', () => {
    const { server, versions } = withMaps('a');
    server.freezeCache();
    server.remove(A);
    expect(['', '0', versions[0]].map((at) => server.get(`${A}?resourceVersion=${at}`).code)).toEqual([404, 200, 200]);
    expect([server.names(CONFIG_MAPS), server.names(`${CONFIG_MAPS}?resourceVersion=0`)]).toEqual([[], ['a']]);
  });

  it('times out ahead of the cache', () => {
    const { server, versions } = withMaps('a');
    expect(server.get(`${A}?resourceVersion=99`).body).toMatchObject({
      code: 504,
      message: `Timeout: Too large resource version: 99, current: ${versions[0]}`,
    });
  });

  it('gives an exact past state until it is compacted', () => {
    const { server, versions } = withMaps('a', 'b');
    const past = `${CONFIG_MAPS}?resourceVersion=${versions[0]}`;
    expect([past, `${past}&resourceVersionMatch=Exact`, `${past}&limit=9`].map(server.names)).toEqual([
      ['a', 'b'],
      ['a'],
      ['a'],
    ]);
    server.compact();
    expect(server.get(`${past}&resourceVersionMatch=Exact`).body).toMatchObject({ code: 410, reason: 'Expired' });
  });

  it('pages through one state, except from the cache', () => {
    const { server } = withMaps('a', 'b', 'c');
    const { metadata } = server.get(`${CONFIG_MAPS}?limit=2`).body;
    server.remove(`${CONFIG_MAPS}/c`);
    expect(server.names(`${CONFIG_MAPS}?limit=2&continue=${metadata.continue}`)).toEqual(['c']);
    expect(server.names(`${CONFIG_MAPS}?limit=1&resourceVersion=0`)).toEqual(['a', 'b']);
  });

  it.for([
    ['labelSelector=tier', ['a']],
    ['labelSelector=!tier', ['b']],
    ['labelSelector=tier in (web,db),!x', ['a']],
    ['labelSelector=tier!=web', ['b']],
    ['fieldSelector=metadata.name=b', ['b']],
  ])('selects by %s', ([query, names]) => {
    const { server } = withMaps('a', 'b');
    server.merge(A, { metadata: { labels: { tier: 'web' } } });
    expect(server.names(`${CONFIG_MAPS}?${query}`)).toEqual(names);
  });

  it('comes as a table on request', () => {
    const { server } = withMaps('a', 'b');
    const { rows } = server.request({ method: 'GET', path: CONFIG_MAPS, accept: 'application/json;as=Table' }).body;
    expect(rows.map(({ cells }) => cells)).toEqual([
      ['a', 0, '1s'],
      ['b', 0, '0s'],
    ]);
  });
});

describe('a watch', () => {
  it('starts with what exists, unless it resumes', () => {
    const { server, versions, follow } = withMaps('a', 'b');
    const watches = ['', `resourceVersion=${versions[0]}`, 'sendInitialEvents=true', 'resourceVersion=99'].map(follow);
    server.remove(A);
    expect(watches).toEqual([
      ['ADDED a', 'ADDED b', 'DELETED a'],
      ['ADDED b', 'DELETED a'],
      ['ADDED a', 'ADDED b', 'BOOKMARK', 'DELETED a'],
      [],
    ]);
  });

  it('hears nothing of a write that changes nothing, and only DELETED of the last finalizer', () => {
    const { server, versions, follow } = withMaps('a');
    const events = follow(`resourceVersion=${versions[0]}`);
    for (const finalizers of [['a/b'], ['a/b']]) server.merge(A, { metadata: { finalizers } });
    server.remove(A);
    server.merge(A, { metadata: { finalizers: null } });
    expect(events).toEqual(['MODIFIED a', 'MODIFIED a', 'DELETED a']);
  });

  it('sees an object come and go as it matches a selector', () => {
    const { server, follow } = withMaps('a');
    const events = follow('labelSelector=tier=web');
    for (const tier of ['web', 'db']) server.merge(A, { metadata: { labels: { tier } } });
    expect(events).toEqual(['ADDED a', 'DELETED a']);
  });

  it('is delayed by a frozen cache, and misses nothing', () => {
    const { server, follow } = withMaps();
    const events = follow('');
    server.freezeCache();
    server.post(CONFIG_MAPS, configMap('a'));
    server.remove(A);
    expect(events).toEqual([]);
    server.thawCache();
    expect(events).toEqual(['ADDED a', 'DELETED a']);
  });

  it('gets 410 from before the history, and a relist then skips the states between', () => {
    const { server, versions, follow } = withMaps('a', 'b');
    server.remove(`${CONFIG_MAPS}/b`);
    server.compact();
    expect(follow(`resourceVersion=${versions[0]}`)).toEqual(['ERROR 410']);
    expect(follow('resourceVersion=0')).toEqual(['ADDED a']);
  });

  it('keeps events in order when its listener writes, and ends when stopped', () => {
    const { server, follow } = withMaps();
    const echo = server.watch({ path: CONFIG_MAPS }, ({ object }) => {
      echo.stop();
      server.post(CONFIG_MAPS, configMap(`${object.metadata.name}-echo`));
    });
    const events = follow('');
    for (const name of ['a', 'b']) server.post(CONFIG_MAPS, configMap(name));
    expect(events).toEqual(['ADDED a', 'ADDED a-echo', 'ADDED b']);
  });
});

it('stores a write that times out', () => {
  const server = start();
  server.timeOutNextWrite();
  expect([1, 2].map(() => server.post(CONFIG_MAPS, configMap('a')).code)).toEqual([504, 409]);
});
