import { helmModel } from '../flux/helm/model.js';
import { imageModel } from '../flux/image/model.js';
import { imageAutomationModel } from '../flux/image-automation/model.js';
import { unmodelledFields } from '../flux/kinds.js';
import { kustomizeModel } from '../flux/kustomize/model.js';
import { notificationModel } from '../flux/notification/model.js';
import { operatorModel } from '../flux/operator/model.js';
import { schemasModel } from '../flux/schemas/model.js';
import { sourceModel } from '../flux/source/model.js';
import { housekeepingModel } from '../kubernetes/cluster/housekeeping-model.js';
import { workloadsModel } from '../kubernetes/workloads/model.js';
import { remotesModel } from '../remotes/model.js';
import type { Model } from '../runtime/definition.js';

const fluxKinds: Model = { ...schemasModel, unmodelled: unmodelledFields };

/** What any cluster does, with or without Flux. */
export const CLUSTER_MODELS: readonly Model[] = [housekeepingModel, workloadsModel];

/** Flux, and the parts of a cluster and of the world outside that it deals with. */
export const MODELS: readonly Model[] = [
  fluxKinds,
  housekeepingModel,
  workloadsModel,
  remotesModel,
  kustomizeModel,
  sourceModel,
  imageModel,
  helmModel,
  imageAutomationModel,
  notificationModel,
  operatorModel,
];
