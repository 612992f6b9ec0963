// The fields of built-in kinds that designs often read. Any other field can be read too, as `unknown`.

/** As `kubectl -l` takes it, such as `tier in (web,db),!canary`, or as an object's `spec.selector` has it. */
export type LabelSelector =
  | string
  | {
      readonly matchLabels?: Readonly<Record<string, string>>;
      readonly matchExpressions?: readonly { key: string; operator: string; values?: readonly string[] }[];
    };

type Open<Fields> = Fields & { [field: string]: unknown };
type Texts = Record<string, string>;
type Conditions = Open<{ type: string; status: string; reason?: string; message?: string }>[];
type Resources = { requests?: Texts; limits?: Texts };

type Container = Open<{
  name: string;
  image?: string;
  args?: string[];
  env?: Open<{ name: string; value?: string }>[];
  resources?: Resources;
}>;

type PodSpec = Open<{
  containers: Container[];
  initContainers?: Container[];
  nodeName?: string;
  terminationGracePeriodSeconds?: number;
  volumes?: Open<{ name: string; persistentVolumeClaim?: { claimName: string } }>[];
}>;

type ClaimSpec = Open<{ accessModes?: string[]; resources?: Resources; storageClassName?: string }>;
type Template<Spec> = { metadata?: Open<{ name?: string; labels?: Texts; annotations?: Texts }>; spec: Spec };
type PodMaker = { selector?: Exclude<LabelSelector, string>; template: Template<PodSpec> };

type Workload<Spec = unknown> = Open<{
  spec: Open<PodMaker & { replicas?: number } & Spec>;
  status?: Open<{
    observedGeneration?: number;
    replicas?: number;
    readyReplicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    currentRevision?: string;
    updateRevision?: string;
    conditions?: Conditions;
  }>;
}>;

export interface BuiltInShapes {
  ConfigMap: Open<{ data?: Texts; binaryData?: Texts; immutable?: boolean }>;
  Secret: Open<{ type?: string; data?: Texts; stringData?: Texts; immutable?: boolean }>;
  Namespace: Open<{ status?: Open<{ phase?: string }> }>;
  Service: Open<{
    spec: Open<{
      type?: string;
      clusterIP?: string;
      selector?: Texts;
      ports?: Open<{ name?: string; port: number; protocol?: string; targetPort?: number | string }>[];
    }>;
    status?: { loadBalancer?: { ingress?: { ip?: string; hostname?: string }[] } };
  }>;
  Pod: Open<{ spec: PodSpec; status?: Open<{ phase?: string; podIP?: string; conditions?: Conditions }> }>;
  PersistentVolumeClaim: Open<{ spec: ClaimSpec; status?: Open<{ phase?: string; capacity?: Texts }> }>;
  Deployment: Workload;
  StatefulSet: Workload<{ serviceName?: string; volumeClaimTemplates?: Template<ClaimSpec>[] }>;
  Job: Open<{
    spec: Open<PodMaker & { suspend?: boolean }>;
    status?: Open<{ active?: number; succeeded?: number; failed?: number; conditions?: Conditions }>;
  }>;
  Lease: Open<{ spec?: Open<{ holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string }> }>;
}
