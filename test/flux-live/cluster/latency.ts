import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from './api.js';

const PAUSE = 1000;

/** Writes once a second, and keeps how long that took. The time that this process was late counts too. */
export class Latency {
  private readonly samples: { readonly at: number; readonly took: number }[] = [];

  constructor(api: Api) {
    void this.measure(api);
  }

  worstSince(time: number): number {
    return Math.max(0, ...this.samples.filter(({ at }) => at >= time).map(({ took }) => took));
  }

  private async measure(api: Api): Promise<void> {
    for (;;) {
      const due = performance.now() + PAUSE;
      await sleep(PAUSE);
      const body = { metadata: { annotations: { probe: String(due) } } };
      await api.merge('Namespace//kube-node-lease', body, 'probe').catch(() => undefined);
      this.samples.push({ at: performance.now(), took: performance.now() - due });
    }
  }
}
