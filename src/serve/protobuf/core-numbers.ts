// Field numbers as in kubernetes/api and kubernetes/apimachinery v0.34.3. `decode.ts` explains the notation.
export const META_NUMBERS = `
Condition type:!s status:!s observedGeneration:i lastTransitionTime:Time reason:!s message:!s
DeleteOptions gracePeriodSeconds:!i preconditions:Preconditions orphanDependents:!b propagationPolicy:!s dryRun:[]s ignoreStoreReadErrorWithClusterBreakingPotential:!b
FieldSelectorRequirement key:!s operator:!s values:[]s
LabelSelector matchLabels:{}s matchExpressions:[]LabelSelectorRequirement
LabelSelectorRequirement key:!s operator:!s values:[]s
ManagedFieldsEntry manager operation apiVersion time:Time 6=fieldsType fieldsV1:FieldsV1 subresource
ObjectMeta name generateName namespace selfLink uid resourceVersion generation:i creationTimestamp:Time deletionTimestamp:Time deletionGracePeriodSeconds:!i labels:{}s annotations:{}s ownerReferences:[]OwnerReference finalizers:[]s 17=managedFields:[]ManagedFieldsEntry
OwnerReference 5=apiVersion:!s 1=kind:!s 3=name:!s uid:!s 6=controller:!b blockOwnerDeletion:!b
Preconditions uid:!s resourceVersion:!s
`;

export const CORE_NUMBERS = `
AWSElasticBlockStoreVolumeSource volumeID:!s fsType partition:i readOnly:b
Affinity nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAntiAffinity
AppArmorProfile type:!s localhostProfile:!s
AttachedVolume name:!s devicePath:!s
AzureDiskVolumeSource diskName:!s diskURI:!s cachingMode:!s fsType:!s readOnly:!b kind:!s
AzureFilePersistentVolumeSource secretName:!s shareName:!s readOnly:b secretNamespace:!s
AzureFileVolumeSource secretName:!s shareName:!s readOnly:b
Binding metadata:ObjectMeta target:ObjectReference
CSIPersistentVolumeSource driver:!s volumeHandle:!s readOnly:b fsType volumeAttributes:{}s controllerPublishSecretRef:SecretReference nodeStageSecretRef:SecretReference nodePublishSecretRef:SecretReference controllerExpandSecretRef:SecretReference nodeExpandSecretRef:SecretReference
CSIVolumeSource driver:!s readOnly:!b fsType:!s volumeAttributes:{}s nodePublishSecretRef:LocalObjectReference
Capabilities add:[]s drop:[]s
CephFSPersistentVolumeSource monitors:[]s path user secretFile secretRef:SecretReference readOnly:b
CephFSVolumeSource monitors:[]s path user secretFile secretRef:LocalObjectReference readOnly:b
CinderPersistentVolumeSource volumeID:!s fsType readOnly:b secretRef:SecretReference
CinderVolumeSource volumeID:!s fsType readOnly:b secretRef:LocalObjectReference
ClientIPConfig timeoutSeconds:!i
ClusterTrustBundleProjection name:!s signerName:!s labelSelector:LabelSelector 5=optional:!b 4=path:!s
ComponentCondition type:!s status:!s message error
ComponentStatus metadata:ObjectMeta conditions:[]ComponentCondition
ConfigMap metadata:ObjectMeta 4=immutable:!b 2=data:{}s binaryData:{}bytes
ConfigMapEnvSource :LocalObjectReference optional:!b
ConfigMapKeySelector :LocalObjectReference key:!s optional:!b
ConfigMapNodeConfigSource namespace:!s name:!s uid resourceVersion kubeletConfigKey:!s
ConfigMapProjection :LocalObjectReference items:[]KeyToPath 4=optional:!b
ConfigMapVolumeSource :LocalObjectReference items:[]KeyToPath defaultMode:!i optional:!b
Container name:!s image command:[]s args:[]s workingDir ports:[]ContainerPort 19=envFrom:[]EnvFromSource 7=env:[]EnvVar resources:ResourceRequirements 23=resizePolicy:[]ContainerResizePolicy restartPolicy:!s restartPolicyRules:[]ContainerRestartRule 9=volumeMounts:[]VolumeMount 21=volumeDevices:[]VolumeDevice 10=livenessProbe:Probe readinessProbe:Probe 22=startupProbe:Probe 12=lifecycle:Lifecycle terminationMessagePath 20=terminationMessagePolicy 14=imagePullPolicy securityContext:SecurityContext stdin:b stdinOnce:b tty:b
ContainerExtendedResourceRequest containerName:!s resourceName:!s requestName:!s
ContainerImage names:[]s sizeBytes:i
ContainerPort name hostPort:i containerPort:!i protocol hostIP
ContainerResizePolicy resourceName:!s restartPolicy:!s
ContainerRestartRule action exitCodes:ContainerRestartRuleOnExitCodes
ContainerRestartRuleOnExitCodes operator values:[]i
ContainerState waiting:ContainerStateWaiting running:ContainerStateRunning terminated:ContainerStateTerminated
ContainerStateRunning startedAt:Time
ContainerStateTerminated exitCode:!i signal:i reason message startedAt:Time finishedAt:Time containerID
ContainerStateWaiting reason message
ContainerStatus name:!s state:ContainerState lastState:ContainerState ready:!b restartCount:!i image:!s imageID:!s containerID started:!b allocatedResources:{}Quantity resources:ResourceRequirements volumeMounts:[]VolumeMountStatus user:ContainerUser allocatedResourcesStatus:[]ResourceStatus stopSignal:!s
ContainerUser linux:LinuxContainerUser
DaemonEndpoint Port:!i
DownwardAPIProjection items:[]DownwardAPIVolumeFile
DownwardAPIVolumeFile path:!s fieldRef:ObjectFieldSelector resourceFieldRef:ResourceFieldSelector mode:!i
DownwardAPIVolumeSource items:[]DownwardAPIVolumeFile defaultMode:!i
EmptyDirVolumeSource medium sizeLimit:Quantity
EndpointAddress ip:!s 3=hostname nodeName:!s 2=targetRef:ObjectReference
EndpointPort name port:!i protocol appProtocol:!s
EndpointSubset addresses:[]EndpointAddress notReadyAddresses:[]EndpointAddress ports:[]EndpointPort
Endpoints metadata:ObjectMeta subsets:[]EndpointSubset
EnvFromSource prefix configMapRef:ConfigMapEnvSource secretRef:SecretEnvSource
EnvVar name:!s value valueFrom:EnvVarSource
EnvVarSource fieldRef:ObjectFieldSelector resourceFieldRef:ResourceFieldSelector configMapKeyRef:ConfigMapKeySelector secretKeyRef:SecretKeySelector fileKeyRef:FileKeySelector
EphemeralContainer :EphemeralContainerCommon targetContainerName
EphemeralContainerCommon name:!s image command:[]s args:[]s workingDir ports:[]ContainerPort 19=envFrom:[]EnvFromSource 7=env:[]EnvVar resources:ResourceRequirements 23=resizePolicy:[]ContainerResizePolicy restartPolicy:!s restartPolicyRules:[]ContainerRestartRule 9=volumeMounts:[]VolumeMount 21=volumeDevices:[]VolumeDevice 10=livenessProbe:Probe readinessProbe:Probe 22=startupProbe:Probe 12=lifecycle:Lifecycle terminationMessagePath 20=terminationMessagePolicy 14=imagePullPolicy securityContext:SecurityContext stdin:b stdinOnce:b tty:b
EphemeralVolumeSource volumeClaimTemplate:PersistentVolumeClaimTemplate
Event metadata:ObjectMeta involvedObject:ObjectReference reason message source:EventSource firstTimestamp:Time lastTimestamp:Time count:i type eventTime:MicroTime series:EventSeries action related:ObjectReference reportingComponent:!s reportingInstance:!s
EventSeries count:i lastObservedTime:MicroTime
EventSource component host
ExecAction command:[]s
FCVolumeSource targetWWNs:[]s lun:!i fsType readOnly:b wwids:[]s
FileKeySelector volumeName:!s path:!s key:!s optional:!b
FlexPersistentVolumeSource driver:!s fsType secretRef:SecretReference readOnly:b options:{}s
FlexVolumeSource driver:!s fsType secretRef:LocalObjectReference readOnly:b options:{}s
FlockerVolumeSource datasetName datasetUUID
GCEPersistentDiskVolumeSource pdName:!s fsType partition:i readOnly:b
GRPCAction port:!i service:!s
GitRepoVolumeSource repository:!s revision directory
GlusterfsPersistentVolumeSource endpoints:!s path:!s readOnly:b endpointsNamespace:!s
GlusterfsVolumeSource endpoints:!s path:!s readOnly:b
HTTPGetAction path port:IntOrString host scheme httpHeaders:[]HTTPHeader
HTTPHeader name:!s value:!s
HostAlias ip:!s hostnames:[]s
HostIP ip:!s
HostPathVolumeSource path:!s type:!s
ISCSIPersistentVolumeSource targetPortal:!s iqn:!s lun:!i iscsiInterface fsType readOnly:b portals:[]s chapAuthDiscovery:b 11=chapAuthSession:b 10=secretRef:SecretReference 12=initiatorName:!s
ISCSIVolumeSource targetPortal:!s iqn:!s lun:!i iscsiInterface fsType readOnly:b portals:[]s chapAuthDiscovery:b 11=chapAuthSession:b 10=secretRef:LocalObjectReference 12=initiatorName:!s
ImageVolumeSource reference pullPolicy
KeyToPath key:!s path:!s mode:!i
Lifecycle postStart:LifecycleHandler preStop:LifecycleHandler stopSignal:!s
LifecycleHandler exec:ExecAction httpGet:HTTPGetAction tcpSocket:TCPSocketAction sleep:SleepAction
LimitRange metadata:ObjectMeta spec:LimitRangeSpec
LimitRangeItem type:!s max:{}Quantity min:{}Quantity default:{}Quantity defaultRequest:{}Quantity maxLimitRequestRatio:{}Quantity
LimitRangeSpec limits:[]LimitRangeItem
LinuxContainerUser uid:!i gid:!i supplementalGroups:[]i
LoadBalancerIngress ip hostname ipMode:!s ports:[]PortStatus
LoadBalancerStatus ingress:[]LoadBalancerIngress
LocalObjectReference name
LocalVolumeSource path:!s fsType:!s
ModifyVolumeStatus targetVolumeAttributesClassName status:!s
NFSVolumeSource server:!s path:!s readOnly:b
Namespace metadata:ObjectMeta spec:NamespaceSpec status:NamespaceStatus
NamespaceCondition type:!s status:!s 4=lastTransitionTime:Time reason message
NamespaceSpec finalizers:[]s
NamespaceStatus phase conditions:[]NamespaceCondition
Node metadata:ObjectMeta spec:NodeSpec status:NodeStatus
NodeAddress type:!s address:!s
NodeAffinity requiredDuringSchedulingIgnoredDuringExecution:NodeSelector preferredDuringSchedulingIgnoredDuringExecution:[]PreferredSchedulingTerm
NodeCondition type:!s status:!s lastHeartbeatTime:Time lastTransitionTime:Time reason message
NodeConfigSource 2=configMap:ConfigMapNodeConfigSource
NodeConfigStatus assigned:NodeConfigSource active:NodeConfigSource lastKnownGood:NodeConfigSource error
NodeDaemonEndpoints kubeletEndpoint:DaemonEndpoint
NodeFeatures supplementalGroupsPolicy:!b
NodeRuntimeHandler name:!s features:NodeRuntimeHandlerFeatures
NodeRuntimeHandlerFeatures recursiveReadOnlyMounts:!b userNamespaces:!b
NodeSelector nodeSelectorTerms:[]NodeSelectorTerm
NodeSelectorRequirement key:!s operator:!s values:[]s
NodeSelectorTerm matchExpressions:[]NodeSelectorRequirement matchFields:[]NodeSelectorRequirement
NodeSpec podCIDR 7=podCIDRs:[]s 3=providerID unschedulable:b taints:[]Taint configSource:NodeConfigSource 2=externalID
NodeStatus capacity:{}Quantity allocatable:{}Quantity phase conditions:[]NodeCondition addresses:[]NodeAddress daemonEndpoints:NodeDaemonEndpoints nodeInfo:NodeSystemInfo images:[]ContainerImage volumesInUse:[]s volumesAttached:[]AttachedVolume config:NodeConfigStatus runtimeHandlers:[]NodeRuntimeHandler features:NodeFeatures
NodeSwapStatus capacity:!i
NodeSystemInfo machineID:!s systemUUID:!s bootID:!s kernelVersion:!s osImage:!s containerRuntimeVersion:!s kubeletVersion:!s kubeProxyVersion:!s operatingSystem:!s architecture:!s swap:NodeSwapStatus
ObjectFieldSelector apiVersion fieldPath:!s
ObjectReference kind namespace name uid apiVersion resourceVersion fieldPath
PersistentVolume metadata:ObjectMeta spec:PersistentVolumeSpec status:PersistentVolumeStatus
PersistentVolumeClaim metadata:ObjectMeta spec:PersistentVolumeClaimSpec status:PersistentVolumeClaimStatus
PersistentVolumeClaimCondition type:!s status:!s lastProbeTime:Time lastTransitionTime:Time reason message
PersistentVolumeClaimSpec accessModes:[]s 4=selector:LabelSelector 2=resources:VolumeResourceRequirements volumeName 5=storageClassName:!s volumeMode:!s dataSource:TypedLocalObjectReference dataSourceRef:TypedObjectReference volumeAttributesClassName:!s
PersistentVolumeClaimStatus phase accessModes:[]s capacity:{}Quantity conditions:[]PersistentVolumeClaimCondition allocatedResources:{}Quantity 7=allocatedResourceStatuses:{}s currentVolumeAttributesClassName:!s modifyVolumeStatus:ModifyVolumeStatus
PersistentVolumeClaimTemplate metadata:ObjectMeta spec:PersistentVolumeClaimSpec
PersistentVolumeClaimVolumeSource claimName:!s readOnly:b
PersistentVolumeSource gcePersistentDisk:GCEPersistentDiskVolumeSource awsElasticBlockStore:AWSElasticBlockStoreVolumeSource hostPath:HostPathVolumeSource glusterfs:GlusterfsPersistentVolumeSource nfs:NFSVolumeSource rbd:RBDPersistentVolumeSource iscsi:ISCSIPersistentVolumeSource cinder:CinderPersistentVolumeSource cephfs:CephFSPersistentVolumeSource fc:FCVolumeSource flocker:FlockerVolumeSource flexVolume:FlexPersistentVolumeSource azureFile:AzureFilePersistentVolumeSource vsphereVolume:VsphereVirtualDiskVolumeSource quobyte:QuobyteVolumeSource azureDisk:AzureDiskVolumeSource photonPersistentDisk:PhotonPersistentDiskVolumeSource portworxVolume:PortworxVolumeSource scaleIO:ScaleIOPersistentVolumeSource local:LocalVolumeSource storageos:StorageOSPersistentVolumeSource csi:CSIPersistentVolumeSource
PersistentVolumeSpec capacity:{}Quantity :PersistentVolumeSource accessModes:[]s claimRef:ObjectReference persistentVolumeReclaimPolicy storageClassName mountOptions:[]s volumeMode:!s nodeAffinity:VolumeNodeAffinity volumeAttributesClassName:!s
PersistentVolumeStatus phase message reason lastPhaseTransitionTime:Time
PhotonPersistentDiskVolumeSource pdID:!s fsType
Pod metadata:ObjectMeta spec:PodSpec status:PodStatus
PodAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
PodAffinityTerm labelSelector:LabelSelector namespaces:[]s topologyKey:!s namespaceSelector:LabelSelector matchLabelKeys:[]s mismatchLabelKeys:[]s
PodAntiAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
PodCertificateProjection signerName keyType maxExpirationSeconds:!i credentialBundlePath keyPath certificateChainPath
PodCondition type:!s 7=observedGeneration:i 2=status:!s lastProbeTime:Time lastTransitionTime:Time reason message
PodDNSConfig nameservers:[]s searches:[]s options:[]PodDNSConfigOption
PodDNSConfigOption name value:!s
PodExtendedResourceClaimStatus requestMappings:[]ContainerExtendedResourceRequest resourceClaimName:!s
PodIP ip:!s
PodOS name:!s
PodReadinessGate conditionType:!s
PodResourceClaim name:!s 3=resourceClaimName:!s resourceClaimTemplateName:!s
PodResourceClaimStatus name:!s resourceClaimName:!s
PodSchedulingGate name:!s
PodSecurityContext seLinuxOptions:SELinuxOptions 8=windowsOptions:WindowsSecurityContextOptions 2=runAsUser:!i 6=runAsGroup:!i 3=runAsNonRoot:!b supplementalGroups:[]i 12=supplementalGroupsPolicy:!s 5=fsGroup:!i 7=sysctls:[]Sysctl 9=fsGroupChangePolicy:!s seccompProfile:SeccompProfile appArmorProfile:AppArmorProfile 13=seLinuxChangePolicy:!s
PodSpec volumes:[]Volume 20=initContainers:[]Container 2=containers:[]Container 34=ephemeralContainers:[]EphemeralContainer 3=restartPolicy terminationGracePeriodSeconds:!i activeDeadlineSeconds:!i dnsPolicy nodeSelector:{}s serviceAccountName serviceAccount 21=automountServiceAccountToken:!b 10=nodeName hostNetwork:b hostPID:b hostIPC:b 27=shareProcessNamespace:!b 14=securityContext:PodSecurityContext imagePullSecrets:[]LocalObjectReference hostname subdomain affinity:Affinity schedulerName 22=tolerations:[]Toleration hostAliases:[]HostAlias priorityClassName priority:!i dnsConfig:PodDNSConfig 28=readinessGates:[]PodReadinessGate runtimeClassName:!s enableServiceLinks:!b preemptionPolicy:!s overhead:{}Quantity topologySpreadConstraints:[]TopologySpreadConstraint 35=setHostnameAsFQDN:!b os:PodOS hostUsers:!b schedulingGates:[]PodSchedulingGate resourceClaims:[]PodResourceClaim resources:ResourceRequirements hostnameOverride:!s
PodStatus 17=observedGeneration:i 1=phase conditions:[]PodCondition message reason 11=nominatedNodeName 5=hostIP 16=hostIPs:[]HostIP 6=podIP 12=podIPs:[]PodIP 7=startTime:Time 10=initContainerStatuses:[]ContainerStatus 8=containerStatuses:[]ContainerStatus qosClass 13=ephemeralContainerStatuses:[]ContainerStatus resize resourceClaimStatuses:[]PodResourceClaimStatus 18=extendedResourceClaimStatus:PodExtendedResourceClaimStatus
PodStatusResult metadata:ObjectMeta status:PodStatus
PodTemplate metadata:ObjectMeta template:PodTemplateSpec
PodTemplateSpec metadata:ObjectMeta spec:PodSpec
PortStatus port:!i protocol:!s error:!s
PortworxVolumeSource volumeID:!s fsType readOnly:b
PreferredSchedulingTerm weight:!i preference:NodeSelectorTerm
Probe :ProbeHandler initialDelaySeconds:i timeoutSeconds:i periodSeconds:i successThreshold:i failureThreshold:i terminationGracePeriodSeconds:!i
ProbeHandler exec:ExecAction httpGet:HTTPGetAction tcpSocket:TCPSocketAction grpc:GRPCAction
ProjectedVolumeSource sources:[]VolumeProjection defaultMode:!i
QuobyteVolumeSource registry:!s volume:!s readOnly:b user group tenant
RBDPersistentVolumeSource monitors:[]s image:!s fsType pool user keyring secretRef:SecretReference readOnly:b
RBDVolumeSource monitors:[]s image:!s fsType pool user keyring secretRef:LocalObjectReference readOnly:b
RangeAllocation metadata:ObjectMeta range:!s data:!bytes
ReplicationController metadata:ObjectMeta spec:ReplicationControllerSpec status:ReplicationControllerStatus
ReplicationControllerCondition type:!s status:!s lastTransitionTime:Time reason message
ReplicationControllerSpec replicas:!i 4=minReadySeconds:i 2=selector:{}s template:PodTemplateSpec
ReplicationControllerStatus replicas:!i fullyLabeledReplicas:i 4=readyReplicas:i availableReplicas:i 3=observedGeneration:i 6=conditions:[]ReplicationControllerCondition
ResourceClaim name:!s request
ResourceFieldSelector containerName resource:!s divisor:Quantity
ResourceHealth resourceID:!s health
ResourceQuota metadata:ObjectMeta spec:ResourceQuotaSpec status:ResourceQuotaStatus
ResourceQuotaSpec hard:{}Quantity scopes:[]s scopeSelector:ScopeSelector
ResourceQuotaStatus hard:{}Quantity used:{}Quantity
ResourceRequirements limits:{}Quantity requests:{}Quantity claims:[]ResourceClaim
ResourceStatus name:!s resources:[]ResourceHealth
SELinuxOptions user role type level
ScaleIOPersistentVolumeSource gateway:!s system:!s secretRef:SecretReference sslEnabled:b protectionDomain storagePool storageMode volumeName fsType readOnly:b
ScaleIOVolumeSource gateway:!s system:!s secretRef:LocalObjectReference sslEnabled:b protectionDomain storagePool storageMode volumeName fsType readOnly:b
ScopeSelector matchExpressions:[]ScopedResourceSelectorRequirement
ScopedResourceSelectorRequirement scopeName:!s operator:!s values:[]s
SeccompProfile type:!s localhostProfile:!s
Secret metadata:ObjectMeta 5=immutable:!b 2=data:{}bytes 4=stringData:{}s 3=type
SecretEnvSource :LocalObjectReference optional:!b
SecretKeySelector :LocalObjectReference key:!s optional:!b
SecretProjection :LocalObjectReference items:[]KeyToPath 4=optional:!b
SecretReference name namespace
SecretVolumeSource secretName items:[]KeyToPath defaultMode:!i optional:!b
SecurityContext capabilities:Capabilities privileged:!b seLinuxOptions:SELinuxOptions 10=windowsOptions:WindowsSecurityContextOptions 4=runAsUser:!i 8=runAsGroup:!i 5=runAsNonRoot:!b readOnlyRootFilesystem:!b allowPrivilegeEscalation:!b 9=procMount:!s 11=seccompProfile:SeccompProfile appArmorProfile:AppArmorProfile
Service metadata:ObjectMeta spec:ServiceSpec status:ServiceStatus
ServiceAccount metadata:ObjectMeta secrets:[]ObjectReference imagePullSecrets:[]LocalObjectReference automountServiceAccountToken:!b
ServiceAccountTokenProjection audience expirationSeconds:!i path:!s
ServicePort name protocol 6=appProtocol:!s 3=port:!i targetPort:IntOrString nodePort:i
ServiceSpec ports:[]ServicePort selector:{}s clusterIP 18=clusterIPs:[]s 4=type externalIPs:[]s 7=sessionAffinity loadBalancerIP loadBalancerSourceRanges:[]s externalName externalTrafficPolicy healthCheckNodePort:i publishNotReadyAddresses:b sessionAffinityConfig:SessionAffinityConfig 19=ipFamilies:[]s 17=ipFamilyPolicy:!s 20=allocateLoadBalancerNodePorts:!b loadBalancerClass:!s internalTrafficPolicy:!s trafficDistribution:!s
ServiceStatus loadBalancer:LoadBalancerStatus conditions:[]Condition
SessionAffinityConfig clientIP:ClientIPConfig
SleepAction seconds:!i
StorageOSPersistentVolumeSource volumeName volumeNamespace fsType readOnly:b secretRef:ObjectReference
StorageOSVolumeSource volumeName volumeNamespace fsType readOnly:b secretRef:LocalObjectReference
Sysctl name:!s value:!s
TCPSocketAction port:IntOrString host
Taint key:!s value effect:!s timeAdded:Time
Toleration key operator value effect tolerationSeconds:!i
TopologySelectorLabelRequirement key:!s values:[]s
TopologySelectorTerm matchLabelExpressions:[]TopologySelectorLabelRequirement
TopologySpreadConstraint maxSkew:!i topologyKey:!s whenUnsatisfiable:!s labelSelector:LabelSelector minDomains:!i nodeAffinityPolicy:!s nodeTaintsPolicy:!s matchLabelKeys:[]s
TypedLocalObjectReference apiGroup:!s kind:!s name:!s
TypedObjectReference apiGroup:!s kind:!s name:!s namespace:!s
Volume name:!s :VolumeSource
VolumeDevice name:!s devicePath:!s
VolumeMount name:!s readOnly:b 7=recursiveReadOnly:!s 3=mountPath:!s subPath mountPropagation:!s subPathExpr
VolumeMountStatus name:!s mountPath:!s readOnly:b recursiveReadOnly:!s
VolumeNodeAffinity required:NodeSelector
VolumeProjection secret:SecretProjection downwardAPI:DownwardAPIProjection configMap:ConfigMapProjection serviceAccountToken:ServiceAccountTokenProjection clusterTrustBundle:ClusterTrustBundleProjection podCertificate:PodCertificateProjection
VolumeResourceRequirements limits:{}Quantity requests:{}Quantity
VolumeSource hostPath:HostPathVolumeSource emptyDir:EmptyDirVolumeSource gcePersistentDisk:GCEPersistentDiskVolumeSource awsElasticBlockStore:AWSElasticBlockStoreVolumeSource gitRepo:GitRepoVolumeSource secret:SecretVolumeSource nfs:NFSVolumeSource iscsi:ISCSIVolumeSource glusterfs:GlusterfsVolumeSource persistentVolumeClaim:PersistentVolumeClaimVolumeSource rbd:RBDVolumeSource flexVolume:FlexVolumeSource cinder:CinderVolumeSource cephfs:CephFSVolumeSource flocker:FlockerVolumeSource downwardAPI:DownwardAPIVolumeSource fc:FCVolumeSource azureFile:AzureFileVolumeSource configMap:ConfigMapVolumeSource vsphereVolume:VsphereVirtualDiskVolumeSource quobyte:QuobyteVolumeSource azureDisk:AzureDiskVolumeSource photonPersistentDisk:PhotonPersistentDiskVolumeSource 26=projected:ProjectedVolumeSource 24=portworxVolume:PortworxVolumeSource scaleIO:ScaleIOVolumeSource 27=storageos:StorageOSVolumeSource csi:CSIVolumeSource ephemeral:EphemeralVolumeSource image:ImageVolumeSource
VsphereVirtualDiskVolumeSource volumePath:!s fsType storagePolicyName storagePolicyID
WeightedPodAffinityTerm weight:!i podAffinityTerm:PodAffinityTerm
WindowsSecurityContextOptions gmsaCredentialSpecName:!s gmsaCredentialSpec:!s runAsUserName:!s hostProcess:!b
`;
