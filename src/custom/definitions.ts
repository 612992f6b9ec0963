// What describes a design. It is kept light, because the command line lends it to each module that it loads.
export type { Api, ApiCall, Call } from '../../model/custom/api.js';
export { apiCall } from '../../model/custom/api-call.js';
export { type ApiError, isApiError } from '../../model/custom/api-error.js';
export {
  type Controller,
  defineController,
  generationChanged,
  index,
  type Predicate,
  type ReconcileResult,
  watch,
} from '../../model/custom/controller.js';
export { defineKind, type Key, type Kind, type ObjectOf, type Resource } from '../../model/custom/kind.js';
export { defineService, type Service } from '../../model/custom/service.js';
export { type ClusterState, objects, requests, type WriteRequest } from '../../properties/custom/conditions.js';
export {
  always,
  type Condition,
  eventuallyAlways,
  leadsTo,
  never,
  type Property,
  sometimes,
} from '../../properties/custom/property.js';
export {
  noDuplicateChild,
  noLeakedResource,
  noWriteWithoutLease,
  statusFollowsGeneration,
} from '../../properties/custom/ready-made.js';
export { defineSystem, type System, type SystemState } from './plain/definition.js';
export { defineProcess, type Process } from './process.js';
