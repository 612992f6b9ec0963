import type { Zone } from './zone.js';

interface Met<Node> {
  readonly node: Node;
  /** Another with the same hash. */
  readonly next: Met<Node> | undefined;
}

/** The nodes of one settled state, by their zones. */
export class ZonesMet<Node extends { readonly zone: Zone }> {
  readonly nodes: Node[] = [];
  private readonly byHash = new Map<number, Met<Node>>();

  equal(zone: Zone): Node | undefined {
    for (let met = this.byHash.get(zone.hash()); met; met = met.next)
      if (met.node.zone.includes(zone) && zone.includes(met.node.zone)) return met.node;
    return undefined;
  }

  including(zone: Zone): Node | undefined {
    return this.nodes.findLast((node) => node.zone.includes(zone));
  }

  add(node: Node): void {
    const hash = node.zone.hash();
    this.byHash.set(hash, { node, next: this.byHash.get(hash) });
    this.nodes.push(node);
  }
}
