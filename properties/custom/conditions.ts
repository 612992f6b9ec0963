export interface ClusterState {
  readonly requests: never;
}
export interface Selection {
  readonly test: unknown;
}
