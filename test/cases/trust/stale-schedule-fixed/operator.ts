// The schedule was saved when this controller made its ConfigMap with `create`, which fails after a restart.
import { defineController, defineKind } from 'stuckcheck';

const App = defineKind<{ status?: { made: boolean } }>('example.com/v1', 'App');

export const apps = defineController({
  for: App,
  *reconcile(key, api) {
    const app = yield* api.live.get(App, key);
    if (!app || app.status?.made) return;
    yield* api.apply({ kind: 'ConfigMap', metadata: key });
    yield* api.status.patch(app, { status: { made: true } });
  },
});
