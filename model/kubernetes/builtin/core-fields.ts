// Field names and types as kube-apiserver 1.34.3 serves them. `go-structs.ts` explains the notation.
export const CORE_FIELDS = `
+ConfigMap immutable:*b data:{}s binaryData:{}bytes
+Secret immutable:*b data:{}bytes stringData:{}s type
+Namespace spec:!NamespaceSpec status:!NamespaceStatus
NamespaceSpec finalizers:[]s
NamespaceStatus phase conditions:[type]NamespaceCondition
NamespaceCondition type:!s status:!s lastTransitionTime:!Time reason message
+ServiceAccount secrets:[name]ObjectReference imagePullSecrets:[]LocalObjectReference automountServiceAccountToken:*b
@ObjectReference kind namespace name uid apiVersion resourceVersion fieldPath
@LocalObjectReference name:s=""
+Service spec:!ServiceSpec status:!ServiceStatus
ServiceSpec ports:[port,protocol]ServicePort selector:@{}s clusterIP clusterIPs:[]s type externalIPs:[]s sessionAffinity loadBalancerIP loadBalancerSourceRanges:[]s externalName externalTrafficPolicy healthCheckNodePort:i publishNotReadyAddresses:b sessionAffinityConfig:*SessionAffinityConfig ipFamilies:[]s ipFamilyPolicy:*s allocateLoadBalancerNodePorts:*b loadBalancerClass:*s internalTrafficPolicy:*s trafficDistribution:*s
ServicePort name protocol:s="TCP" appProtocol:*s port:!i targetPort:!IntOrString nodePort:i
SessionAffinityConfig clientIP:*ClientIPConfig
ClientIPConfig timeoutSeconds:*i
ServiceStatus loadBalancer:!LoadBalancerStatus conditions:[type]Condition
LoadBalancerStatus ingress:[]LoadBalancerIngress
LoadBalancerIngress ip hostname ipMode:*s ports:[]PortStatus
PortStatus port:!i protocol:!s error:*s
+Pod spec:!PodSpec status:!PodStatus
PodSpec volumes:[name]^Volume initContainers:[name]Container containers:![name]Container ephemeralContainers:[name]EphemeralContainer restartPolicy terminationGracePeriodSeconds:*l activeDeadlineSeconds:*l dnsPolicy nodeSelector:@{}s serviceAccountName serviceAccount automountServiceAccountToken:*b nodeName hostNetwork:b hostPID:b hostIPC:b shareProcessNamespace:*b securityContext:*PodSecurityContext imagePullSecrets:[name]LocalObjectReference hostname subdomain affinity:*Affinity schedulerName tolerations:[]Toleration hostAliases:[ip]HostAlias priorityClassName priority:*i dnsConfig:*PodDNSConfig readinessGates:[]PodReadinessGate runtimeClassName:*s enableServiceLinks:*b preemptionPolicy:*s overhead:{}Quantity topologySpreadConstraints:[topologyKey,whenUnsatisfiable]TopologySpreadConstraint setHostnameAsFQDN:*b os:*PodOS hostUsers:*b schedulingGates:[name]PodSchedulingGate resourceClaims:[name]^PodResourceClaim resources:*ResourceRequirements hostnameOverride:*s
Volume name:!s hostPath:*HostPathVolumeSource emptyDir:*EmptyDirVolumeSource gcePersistentDisk:*GCEPersistentDiskVolumeSource awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource gitRepo:*GitRepoVolumeSource secret:*SecretVolumeSource nfs:*NFSVolumeSource iscsi:*ISCSIVolumeSource glusterfs:*GlusterfsVolumeSource persistentVolumeClaim:*PersistentVolumeClaimVolumeSource rbd:*RBDVolumeSource flexVolume:*FlexVolumeSource cinder:*CinderVolumeSource cephfs:*CephFSVolumeSource flocker:*FlockerVolumeSource downwardAPI:*DownwardAPIVolumeSource fc:*FCVolumeSource azureFile:*AzureFileVolumeSource configMap:*ConfigMapVolumeSource vsphereVolume:*VsphereVirtualDiskVolumeSource quobyte:*QuobyteVolumeSource azureDisk:*AzureDiskVolumeSource photonPersistentDisk:*PhotonPersistentDiskVolumeSource projected:*ProjectedVolumeSource portworxVolume:*PortworxVolumeSource scaleIO:*ScaleIOVolumeSource storageos:*StorageOSVolumeSource csi:*CSIVolumeSource ephemeral:*EphemeralVolumeSource image:*ImageVolumeSource
HostPathVolumeSource path:!s type:*s
EmptyDirVolumeSource medium sizeLimit:*Quantity
GCEPersistentDiskVolumeSource pdName:!s fsType partition:i readOnly:b
AWSElasticBlockStoreVolumeSource volumeID:!s fsType partition:i readOnly:b
GitRepoVolumeSource repository:!s revision directory
SecretVolumeSource secretName items:[]KeyToPath defaultMode:*i optional:*b
KeyToPath key:!s path:!s mode:*i
NFSVolumeSource server:!s path:!s readOnly:b
ISCSIVolumeSource targetPortal:!s iqn:!s lun:!i iscsiInterface:s="default" fsType readOnly:b portals:[]s chapAuthDiscovery:b chapAuthSession:b secretRef:*LocalObjectReference initiatorName:*s
GlusterfsVolumeSource endpoints:!s path:!s readOnly:b
PersistentVolumeClaimVolumeSource claimName:!s readOnly:b
RBDVolumeSource monitors:![]s image:!s fsType pool:s="rbd" user:s="admin" keyring:s="/etc/ceph/keyring" secretRef:*LocalObjectReference readOnly:b
FlexVolumeSource driver:!s fsType secretRef:*LocalObjectReference readOnly:b options:{}s
CinderVolumeSource volumeID:!s fsType readOnly:b secretRef:*LocalObjectReference
CephFSVolumeSource monitors:![]s path user secretFile secretRef:*LocalObjectReference readOnly:b
FlockerVolumeSource datasetName datasetUUID
DownwardAPIVolumeSource items:[]DownwardAPIVolumeFile defaultMode:*i
DownwardAPIVolumeFile path:!s fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector mode:*i
@ObjectFieldSelector apiVersion fieldPath:!s
@ResourceFieldSelector containerName resource:!s divisor:!Quantity
FCVolumeSource targetWWNs:[]s lun:*i fsType readOnly:b wwids:[]s
AzureFileVolumeSource secretName:!s shareName:!s readOnly:b
ConfigMapVolumeSource name:s="" items:[]KeyToPath defaultMode:*i optional:*b
VsphereVirtualDiskVolumeSource volumePath:!s fsType storagePolicyName storagePolicyID
QuobyteVolumeSource registry:!s volume:!s readOnly:b user group tenant
AzureDiskVolumeSource diskName:!s diskURI:!s cachingMode:*s="ReadWrite" fsType:*s="ext4" readOnly:*b=false kind:*s="Shared"
PhotonPersistentDiskVolumeSource pdID:!s fsType
ProjectedVolumeSource sources:![]VolumeProjection defaultMode:*i
VolumeProjection secret:*SecretProjection downwardAPI:*DownwardAPIProjection configMap:*ConfigMapProjection serviceAccountToken:*ServiceAccountTokenProjection clusterTrustBundle:*ClusterTrustBundleProjection podCertificate:*PodCertificateProjection
SecretProjection name:s="" items:[]KeyToPath optional:*b
DownwardAPIProjection items:[]DownwardAPIVolumeFile
ConfigMapProjection name:s="" items:[]KeyToPath optional:*b
ServiceAccountTokenProjection audience expirationSeconds:*l path:!s
ClusterTrustBundleProjection name:*s signerName:*s labelSelector:*LabelSelector optional:*b path:!s
PodCertificateProjection signerName keyType maxExpirationSeconds:*i credentialBundlePath keyPath certificateChainPath
PortworxVolumeSource volumeID:!s fsType readOnly:b
ScaleIOVolumeSource gateway:!s system:!s secretRef:!*LocalObjectReference sslEnabled:b protectionDomain storagePool storageMode:s="ThinProvisioned" volumeName fsType:s="xfs" readOnly:b
StorageOSVolumeSource volumeName volumeNamespace fsType readOnly:b secretRef:*LocalObjectReference
CSIVolumeSource driver:!s readOnly:*b fsType:*s volumeAttributes:{}s nodePublishSecretRef:*LocalObjectReference
EphemeralVolumeSource volumeClaimTemplate:*PersistentVolumeClaimTemplate
PersistentVolumeClaimTemplate metadata:!ObjectMeta spec:!PersistentVolumeClaimSpec
PersistentVolumeClaimSpec accessModes:[]s selector:*LabelSelector resources:!VolumeResourceRequirements volumeName storageClassName:*s volumeMode:*s dataSource:*TypedLocalObjectReference dataSourceRef:*TypedObjectReference volumeAttributesClassName:*s
VolumeResourceRequirements limits:{}Quantity requests:{}Quantity
@TypedLocalObjectReference apiGroup:!*s kind:!s name:!s
TypedObjectReference apiGroup:!*s kind:!s name:!s namespace:*s
ImageVolumeSource reference pullPolicy
Container name:!s image command:[]s args:[]s workingDir ports:[containerPort,protocol]ContainerPort envFrom:[]EnvFromSource env:[name]EnvVar resources:!ResourceRequirements resizePolicy:[]ContainerResizePolicy restartPolicy:*s restartPolicyRules:[]ContainerRestartRule volumeMounts:[mountPath]VolumeMount volumeDevices:[devicePath]VolumeDevice livenessProbe:*Probe readinessProbe:*Probe startupProbe:*Probe lifecycle:*Lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext:*SecurityContext stdin:b stdinOnce:b tty:b
ContainerPort name hostPort:i containerPort:!i protocol:s="TCP" hostIP
EnvFromSource prefix configMapRef:*ConfigMapEnvSource secretRef:*SecretEnvSource
ConfigMapEnvSource name:s="" optional:*b
SecretEnvSource name:s="" optional:*b
EnvVar name:!s value valueFrom:*EnvVarSource
EnvVarSource fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector configMapKeyRef:*ConfigMapKeySelector secretKeyRef:*SecretKeySelector fileKeyRef:*FileKeySelector
@ConfigMapKeySelector name:s="" key:!s optional:*b
@SecretKeySelector name:s="" key:!s optional:*b
@FileKeySelector volumeName:!s path:!s key:!s optional:*b=false
ResourceRequirements limits:{}Quantity requests:{}Quantity claims:[name~]ResourceClaim
ResourceClaim name:!s request
ContainerResizePolicy resourceName:!s restartPolicy:!s
ContainerRestartRule action exitCodes:*ContainerRestartRuleOnExitCodes
ContainerRestartRuleOnExitCodes operator values:[=~]i
VolumeMount name:!s readOnly:b recursiveReadOnly:*s mountPath:!s subPath mountPropagation:*s subPathExpr
VolumeDevice name:!s devicePath:!s
Probe exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction grpc:*GRPCAction initialDelaySeconds:i timeoutSeconds:i periodSeconds:i successThreshold:i failureThreshold:i terminationGracePeriodSeconds:*l
ExecAction command:[]s
HTTPGetAction path port:!IntOrString host scheme httpHeaders:[]HTTPHeader
HTTPHeader name:!s value:!s
TCPSocketAction port:!IntOrString host
GRPCAction port:!i service:!*s=""
Lifecycle postStart:*LifecycleHandler preStop:*LifecycleHandler stopSignal:*s
LifecycleHandler exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction sleep:*SleepAction
SleepAction seconds:!l
SecurityContext capabilities:*Capabilities privileged:*b seLinuxOptions:*SELinuxOptions windowsOptions:*WindowsSecurityContextOptions runAsUser:*l runAsGroup:*l runAsNonRoot:*b readOnlyRootFilesystem:*b allowPrivilegeEscalation:*b procMount:*s seccompProfile:*SeccompProfile appArmorProfile:*AppArmorProfile
Capabilities add:[]s drop:[]s
SELinuxOptions user role type level
WindowsSecurityContextOptions gmsaCredentialSpecName:*s gmsaCredentialSpec:*s runAsUserName:*s hostProcess:*b
SeccompProfile type:!s localhostProfile:*s
AppArmorProfile type:!s localhostProfile:*s
EphemeralContainer name:!s image command:[]s args:[]s workingDir ports:[containerPort,protocol]ContainerPort envFrom:[]EnvFromSource env:[name]EnvVar resources:!ResourceRequirements resizePolicy:[]ContainerResizePolicy restartPolicy:*s restartPolicyRules:[]ContainerRestartRule volumeMounts:[mountPath]VolumeMount volumeDevices:[devicePath]VolumeDevice livenessProbe:*Probe readinessProbe:*Probe startupProbe:*Probe lifecycle:*Lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext:*SecurityContext stdin:b stdinOnce:b tty:b targetContainerName
PodSecurityContext seLinuxOptions:*SELinuxOptions windowsOptions:*WindowsSecurityContextOptions runAsUser:*l runAsGroup:*l runAsNonRoot:*b supplementalGroups:[]l supplementalGroupsPolicy:*s fsGroup:*l sysctls:[]Sysctl fsGroupChangePolicy:*s seccompProfile:*SeccompProfile appArmorProfile:*AppArmorProfile seLinuxChangePolicy:*s
Sysctl name:!s value:!s
Affinity nodeAffinity:*NodeAffinity podAffinity:*PodAffinity podAntiAffinity:*PodAntiAffinity
NodeAffinity requiredDuringSchedulingIgnoredDuringExecution:*NodeSelector preferredDuringSchedulingIgnoredDuringExecution:[]PreferredSchedulingTerm
@NodeSelector nodeSelectorTerms:![]NodeSelectorTerm
@NodeSelectorTerm matchExpressions:[]NodeSelectorRequirement matchFields:[]NodeSelectorRequirement
NodeSelectorRequirement key:!s operator:!s values:[]s
PreferredSchedulingTerm weight:!i preference:!NodeSelectorTerm
PodAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
PodAffinityTerm labelSelector:*LabelSelector namespaces:[]s topologyKey:!s namespaceSelector:*LabelSelector matchLabelKeys:[]s mismatchLabelKeys:[]s
WeightedPodAffinityTerm weight:!i podAffinityTerm:!PodAffinityTerm
PodAntiAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
Toleration key operator value effect tolerationSeconds:*l
HostAlias ip:!s hostnames:[]s
PodDNSConfig nameservers:[]s searches:[]s options:[]PodDNSConfigOption
PodDNSConfigOption name value:*s
PodReadinessGate conditionType:!s
TopologySpreadConstraint maxSkew:!i topologyKey:!s whenUnsatisfiable:!s labelSelector:*LabelSelector minDomains:*i nodeAffinityPolicy:*s nodeTaintsPolicy:*s matchLabelKeys:[]s
PodOS name:!s
PodSchedulingGate name:!s
PodResourceClaim name:!s resourceClaimName:*s resourceClaimTemplateName:*s
PodStatus observedGeneration:l phase conditions:[type]PodCondition message reason nominatedNodeName hostIP hostIPs:[~ip]HostIP podIP podIPs:[ip]PodIP startTime:*Time initContainerStatuses:[]ContainerStatus containerStatuses:[]ContainerStatus qosClass ephemeralContainerStatuses:[]ContainerStatus resize resourceClaimStatuses:[name]^PodResourceClaimStatus extendedResourceClaimStatus:*PodExtendedResourceClaimStatus
PodCondition type:!s observedGeneration:l status:!s lastProbeTime:!Time lastTransitionTime:!Time reason message
HostIP ip:!s
PodIP ip:!s
ContainerStatus name:!s state:!ContainerState lastState:!ContainerState ready:!b restartCount:!i image:!s imageID:!s containerID started:*b allocatedResources:{}Quantity resources:*ResourceRequirements volumeMounts:[mountPath]VolumeMountStatus user:*ContainerUser allocatedResourcesStatus:[name]ResourceStatus stopSignal:*s
ContainerState waiting:*ContainerStateWaiting running:*ContainerStateRunning terminated:*ContainerStateTerminated
ContainerStateWaiting reason message
ContainerStateRunning startedAt:!Time
ContainerStateTerminated exitCode:!i signal:i reason message startedAt:!Time finishedAt:!Time containerID
VolumeMountStatus name:!s mountPath:!s readOnly:b recursiveReadOnly:*s
ContainerUser linux:*LinuxContainerUser
LinuxContainerUser uid:!l gid:!l supplementalGroups:[]l
ResourceStatus name:!s resources:[resourceID~]ResourceHealth
ResourceHealth resourceID:!s health
PodResourceClaimStatus name:!s resourceClaimName:*s
PodExtendedResourceClaimStatus requestMappings:![]ContainerExtendedResourceRequest resourceClaimName:!s
ContainerExtendedResourceRequest containerName:!s resourceName:!s requestName:!s
+PersistentVolumeClaim spec:!PersistentVolumeClaimSpec status:!PersistentVolumeClaimStatus
PersistentVolumeClaimStatus phase accessModes:[]s capacity:{}Quantity conditions:[type]PersistentVolumeClaimCondition allocatedResources:{}Quantity allocatedResourceStatuses:{}s currentVolumeAttributesClassName:*s modifyVolumeStatus:*ModifyVolumeStatus
PersistentVolumeClaimCondition type:!s status:!s lastProbeTime:!Time lastTransitionTime:!Time reason message
ModifyVolumeStatus targetVolumeAttributesClassName status:!s
+PersistentVolume spec:!PersistentVolumeSpec status:!PersistentVolumeStatus
PersistentVolumeSpec capacity:{}Quantity gcePersistentDisk:*GCEPersistentDiskVolumeSource awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource hostPath:*HostPathVolumeSource glusterfs:*GlusterfsPersistentVolumeSource nfs:*NFSVolumeSource rbd:*RBDPersistentVolumeSource iscsi:*ISCSIPersistentVolumeSource cinder:*CinderPersistentVolumeSource cephfs:*CephFSPersistentVolumeSource fc:*FCVolumeSource flocker:*FlockerVolumeSource flexVolume:*FlexPersistentVolumeSource azureFile:*AzureFilePersistentVolumeSource vsphereVolume:*VsphereVirtualDiskVolumeSource quobyte:*QuobyteVolumeSource azureDisk:*AzureDiskVolumeSource photonPersistentDisk:*PhotonPersistentDiskVolumeSource portworxVolume:*PortworxVolumeSource scaleIO:*ScaleIOPersistentVolumeSource local:*LocalVolumeSource storageos:*StorageOSPersistentVolumeSource csi:*CSIPersistentVolumeSource accessModes:[]s claimRef:*ObjectReference persistentVolumeReclaimPolicy storageClassName mountOptions:[]s volumeMode:*s nodeAffinity:*VolumeNodeAffinity volumeAttributesClassName:*s
GlusterfsPersistentVolumeSource endpoints:!s path:!s readOnly:b endpointsNamespace:*s
RBDPersistentVolumeSource monitors:![]s image:!s fsType pool:s="rbd" user:s="admin" keyring:s="/etc/ceph/keyring" secretRef:*SecretReference readOnly:b
@SecretReference name namespace
ISCSIPersistentVolumeSource targetPortal:!s iqn:!s lun:!i iscsiInterface:s="default" fsType readOnly:b portals:[]s chapAuthDiscovery:b chapAuthSession:b secretRef:*SecretReference initiatorName:*s
CinderPersistentVolumeSource volumeID:!s fsType readOnly:b secretRef:*SecretReference
CephFSPersistentVolumeSource monitors:![]s path user secretFile secretRef:*SecretReference readOnly:b
FlexPersistentVolumeSource driver:!s fsType secretRef:*SecretReference readOnly:b options:{}s
AzureFilePersistentVolumeSource secretName:!s shareName:!s readOnly:b secretNamespace:!*s
ScaleIOPersistentVolumeSource gateway:!s system:!s secretRef:!*SecretReference sslEnabled:b protectionDomain storagePool storageMode:s="ThinProvisioned" volumeName fsType:s="xfs" readOnly:b
LocalVolumeSource path:!s fsType:*s
StorageOSPersistentVolumeSource volumeName volumeNamespace fsType readOnly:b secretRef:*ObjectReference
CSIPersistentVolumeSource driver:!s volumeHandle:!s readOnly:b fsType volumeAttributes:{}s controllerPublishSecretRef:*SecretReference nodeStageSecretRef:*SecretReference nodePublishSecretRef:*SecretReference controllerExpandSecretRef:*SecretReference nodeExpandSecretRef:*SecretReference
VolumeNodeAffinity required:*NodeSelector
PersistentVolumeStatus phase message reason lastPhaseTransitionTime:*Time
+Endpoints subsets:[]EndpointSubset
EndpointSubset addresses:[]EndpointAddress notReadyAddresses:[]EndpointAddress ports:[]EndpointPort
@EndpointAddress ip:!s hostname nodeName:*s targetRef:*ObjectReference
@EndpointPort name port:!i protocol appProtocol:*s
+LimitRange spec:!LimitRangeSpec
LimitRangeSpec limits:![]LimitRangeItem
LimitRangeItem type:!s max:{}Quantity min:{}Quantity default:{}Quantity defaultRequest:{}Quantity maxLimitRequestRatio:{}Quantity
+ResourceQuota spec:!ResourceQuotaSpec status:!ResourceQuotaStatus
ResourceQuotaSpec hard:{}Quantity scopes:[]s scopeSelector:*ScopeSelector
@ScopeSelector matchExpressions:[]ScopedResourceSelectorRequirement
ScopedResourceSelectorRequirement scopeName:!s operator:!s values:[]s
ResourceQuotaStatus hard:{}Quantity used:{}Quantity
+PodTemplate template:!PodTemplateSpec
PodTemplateSpec metadata:!ObjectMeta spec:!PodSpec
+ReplicationController spec:!ReplicationControllerSpec status:!ReplicationControllerStatus
ReplicationControllerSpec replicas:*i=1 minReadySeconds:i=0 selector:@{}s template:*PodTemplateSpec
ReplicationControllerStatus replicas:!i fullyLabeledReplicas:i readyReplicas:i availableReplicas:i observedGeneration:l conditions:[type]ReplicationControllerCondition
ReplicationControllerCondition type:!s status:!s lastTransitionTime:!Time reason message
@TopologySelectorTerm matchLabelExpressions:[]TopologySelectorLabelRequirement
TopologySelectorLabelRequirement key:!s values:![]s
Condition type:!s status:!s observedGeneration:l lastTransitionTime:!Time reason:!s message:!s
@LabelSelector matchLabels:{}s matchExpressions:[]LabelSelectorRequirement
LabelSelectorRequirement key:!s operator:!s values:[]s`;
