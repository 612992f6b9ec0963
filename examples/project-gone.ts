// argoproj/argo-cd#3175: an Application cannot finish deleting once its project is gone.
import { defineController, defineKind, type Scenario, watch } from 'stuckcheck';

const Project = defineKind('argoproj.io/v1alpha1', 'AppProject');
const Application = defineKind<{ spec: { project: string } }>('argoproj.io/v1alpha1', 'Application');
/** The app of apps. `team` stands for whether its Git revision has the team's project and Application. */
const Root = defineKind<{ spec: { team: boolean } }>('argoproj.io/v1alpha1', 'RootApplication');

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

const root = (fixed: boolean) =>
  defineController({
    for: Root,
    *reconcile(key, api) {
      const { spec } = (yield* api.get(Root, key)) ?? {};
      const project = Project.object({ metadata: { name: 'team', finalizers: fixed ? [FINALIZER] : [] } });
      const web = Application.object({ metadata: { name: 'web', finalizers: [FINALIZER] }, spec: { project: 'team' } });
      if (spec?.team) for (const object of [project, web]) yield* api.apply(object);
      else
        for (const object of [web, project])
          if (yield* api.live.get(object.kind, object.metadata)) yield* api.delete(object);
    },
  });

const applications = defineController({
  for: Application,
  *reconcile(key, api) {
    const app = yield* api.get(Application, key);
    if (!app) return;
    const project = yield* api.live.get(Project, { name: app.spec.project });
    if (!project) return { error: `appproject "${app.spec.project}" not found` };
    if (!app.metadata.deletionTimestamp) return void (yield* api.apply({ kind: 'ConfigMap', metadata: key }));
    const managed = yield* api.live.get('ConfigMap', key);
    if (managed) yield* api.delete(managed);
    yield* api.removeFinalizer(app, FINALIZER);
  },
});

/** A project with the finalizer stays until no Application refers to it. */
const projects = defineController({
  for: Project,
  watches: [
    watch(
      Application,
      ({ spec }) => [{ name: spec.project }],
      (_, after) => !after,
    ),
  ],
  *reconcile(key, api) {
    const project = yield* api.get(Project, key);
    if (!project?.metadata.deletionTimestamp) return;
    const isUsed = (yield* api.live.list(Application)).some(({ spec }) => spec.project === key.name);
    if (!isUsed) yield* api.removeFinalizer(project, FINALIZER);
  },
});

const revision = (team: boolean) => Root.object({ metadata: { name: 'root' }, spec: { team } });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [root(fixed), applications, projects],
  timeline: [{ apply: [revision(true)] }, { at: '5m', apply: [revision(false)] }],
});

export default scenario(false);
