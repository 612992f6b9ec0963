import { HelmRelease } from './helm.js';
import { ImagePolicy, ImageRepository, ImageUpdateAutomation } from './image.js';
import { Kustomization } from './kustomize.js';
import { Alert, Provider, Receiver } from './notification.js';
import {
  ArtifactGenerator,
  Bucket,
  ExternalArtifact,
  GitRepository,
  HelmChart,
  HelmRepository,
  OCIRepository,
} from './source.js';

export const TABLES = {
  GitRepository,
  HelmRepository,
  HelmChart,
  Bucket,
  OCIRepository,
  ExternalArtifact,
  ArtifactGenerator,
  Kustomization,
  HelmRelease,
  ImageRepository,
  ImagePolicy,
  ImageUpdateAutomation,
  Alert,
  Provider,
  Receiver,
};
