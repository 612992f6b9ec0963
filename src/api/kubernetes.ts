export {
  type ApiServer,
  type ApiServerOptions,
  createApiServer,
  type Watch,
} from '../../model/kubernetes/server/api-server.js';
export type { WatchEvent } from '../../model/kubernetes/server/reads.js';
export type { ApiRequest, ApiResponse } from '../../model/kubernetes/server/writes.js';
