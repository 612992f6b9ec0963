import { ADMISSION } from './admission.js';
import { API_SERVER } from './api-server.js';
import { BUILD } from './build.js';
import { CHARTS } from './charts.js';
import { CLOUDS } from './clouds.js';
import { CONTROLLERS } from './controllers.js';
import { DECRYPTION } from './decryption.js';
import { GIT } from './git.js';
import { GIT_PUSH } from './git-push.js';
import { HELM } from './helm.js';
import { HELM_RELEASES } from './helm-releases.js';
import { IMAGES } from './images.js';
import { NETWORK } from './network.js';
import { NOTIFICATIONS } from './notifications.js';
import { REFERENCES } from './references.js';
import { REGISTRIES } from './registries.js';
import { ROUTINE } from './routine.js';
import type { ErrorSite } from './site.js';
import { SPECS } from './specs.js';
import { STAGES } from './stages.js';
import { SUBSTITUTION } from './substitution.js';
import { VALIDATION } from './validation.js';
import { WAITING } from './waiting.js';

/** The errors that reach Flux's conditions, events and logs. */
export const ERROR_SITES: readonly ErrorSite[] = [
  STAGES,
  WAITING,
  REFERENCES,
  NETWORK,
  GIT,
  REGISTRIES,
  CHARTS,
  BUILD,
  DECRYPTION,
  API_SERVER,
  VALIDATION,
  HELM,
  HELM_RELEASES,
  IMAGES,
  NOTIFICATIONS,
  CONTROLLERS,
  SUBSTITUTION,
  SPECS,
  ADMISSION,
  GIT_PUSH,
  CLOUDS,
  ROUTINE,
].flat();
