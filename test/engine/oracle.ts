/**
 * Brute force over whole ticks, sharing no code with the engine. Each machine is [state, ticks until its timer may
 * fire, ticks until it must]. With `late`, a timer whose firing changes nothing has no deadline.
 */
const TICKS = 4;

export function oracle({ machines, forbidden, stuck, faults }, late) {
  const enter = (index, state) => {
    const ticks = (machines[index][state].timer?.delay ?? 0) * TICKS;
    return [state, ticks, ticks];
  };
  const take = (world, index, { to, pokes }) => {
    const unsafe = index === forbidden.mover && to === forbidden.to && world[forbidden.witness][0] === forbidden.is;
    let next = world.with(index, enter(index, to));
    const poked = pokes === undefined ? undefined : machines[pokes][next[pokes][0]].poked;
    if (poked !== undefined) next = next.with(pokes, enter(pokes, poked));
    return { next, unsafe };
  };
  const stepsOf = (world) =>
    world.flatMap(([state, earliest, latest], index) => {
      const { timer, step, outside } = machines[index][state];
      const move = step && (world[step.reads][0] === step.is ? step.yes : step.no);
      const fires = timer && earliest === 0;
      return [
        ...(move ? [{ ...take(world, index, move), actor: `step ${index}`, must: true }] : []),
        ...(fires
          ? [{ next: world.with(index, enter(index, timer.to)), actor: `timer ${index}`, must: latest === 0 }]
          : []),
        ...(outside ? [{ ...take(world, index, outside), outside: true }] : []),
      ];
    });

  const FAR = 99;
  const isIdle = (world, index) => {
    const start = world.map(([state], other) => (other === index ? [state, 0, 0] : [state, FAR, FAR]));
    const end = String(start.with(index, enter(index, world[index][0])));
    const seen = new Map([[String(start), start]]);
    for (const [key, each] of seen) {
      const steps = stepsOf(each).filter(({ must }) => must);
      if (steps.length === 0 && key !== end) return false;
      for (const { next } of steps) if (!seen.has(String(next))) seen.set(String(next), next);
    }
    return seen.has(end);
  };
  const tick = (world) =>
    world.map(([state, earliest, latest], index) => {
      if (!machines[index][state].timer) return [state, 0, 0];
      return [state, Math.max(0, earliest - 1), late && isIdle(world, index) ? enter(index, state)[2] : latest - 1];
    });

  const after = (start, follows) => {
    const reached = new Set(start.edges.filter(follows).map(({ to }) => to));
    for (const node of reached) for (const edge of node.edges) if (follows(edge)) reached.add(edge.to);
    return reached;
  };
  const onward = (node) => (node.onward ??= after(node, ({ must }) => must));
  const isInLivelock = (node) => {
    const circle = onward(node).has(node) ? [...onward(node)].filter((other) => onward(other).has(node)) : [];
    const getsItsTurn = (actor) =>
      circle.some(
        (other) =>
          !other.obliged.includes(actor) ||
          other.edges.some((edge) => edge.actor === actor && circle.includes(edge.to)),
      );
    return circle.length > 0 && circle.flatMap(({ obliged }) => obliged).every(getsItsTurn);
  };

  const nodes = new Map();
  const nodeOf = (world, spent = 0) => {
    const key = `${spent} ${world}`;
    return nodes.get(key) ?? nodes.set(key, { world, spent }).get(key);
  };
  const spends = ({ outside }) => Number(outside === true && faults !== undefined);
  const found = new Set();
  nodeOf(machines.map((_, index) => enter(index, 0)));
  // Time passes at rest and in a livelock. Which states are in one shows only once their instant is explored.
  for (let explored = 0; explored < nodes.size; ) {
    for (const node of nodes.values()) {
      node.edges ??= stepsOf(node.world)
        .filter((step) => !spends(step) || node.spent < faults)
        .map((step) => ({ ...step, to: nodeOf(step.next, node.spent + spends(step)) }));
      node.obliged ??= node.edges.filter(({ must }) => must).map(({ actor }) => actor);
      if (node.edges.some(({ unsafe }) => unsafe)) found.add('safe');
    }
    const fresh = [...nodes.values()].slice(explored);
    explored = nodes.size;
    for (const node of fresh) {
      if (node.obliged.length === 0 || isInLivelock(node))
        node.edges.push({ ticks: true, to: nodeOf(tick(node.world), node.spent) });
    }
  }

  const recurs = (node) =>
    node.edges.some((edge) => edge.ticks && after({ edges: [edge] }, ({ outside }) => !outside).has(node));
  if ([...nodes.values()].some((node) => node.world[stuck.machine][0] === stuck.is && recurs(node))) found.add('live');
  if ([...nodes.values()].some((node) => node.obliged.length > 0 && recurs(node))) found.add('settles');
  return [...found].sort();
}
