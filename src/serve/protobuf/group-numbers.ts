// Field numbers as in kubernetes/api and kubernetes/apimachinery v0.34.3. `decode.ts` explains the notation.
export const GROUP_NUMBERS: Readonly<Record<string, string>> = {
  'apps/v1': `
ControllerRevision metadata:ObjectMeta data:RawExtension revision:!i
DaemonSet metadata:ObjectMeta spec:DaemonSetSpec status:DaemonSetStatus
DaemonSetCondition type:!s status:!s lastTransitionTime:Time reason message
DaemonSetSpec selector:LabelSelector template:PodTemplateSpec updateStrategy:DaemonSetUpdateStrategy minReadySeconds:i 6=revisionHistoryLimit:!i
DaemonSetStatus currentNumberScheduled:!i numberMisscheduled:!i desiredNumberScheduled:!i numberReady:!i observedGeneration:i updatedNumberScheduled:i numberAvailable:i numberUnavailable:i collisionCount:!i conditions:[]DaemonSetCondition
DaemonSetUpdateStrategy type rollingUpdate:RollingUpdateDaemonSet
Deployment metadata:ObjectMeta spec:DeploymentSpec status:DeploymentStatus
DeploymentCondition type:!s status:!s 6=lastUpdateTime:Time lastTransitionTime:Time 4=reason message
DeploymentSpec replicas:!i selector:LabelSelector template:PodTemplateSpec strategy:DeploymentStrategy minReadySeconds:i revisionHistoryLimit:!i paused:b 9=progressDeadlineSeconds:!i
DeploymentStatus observedGeneration:i replicas:i updatedReplicas:i 7=readyReplicas:i 4=availableReplicas:i unavailableReplicas:i 9=terminatingReplicas:!i 6=conditions:[]DeploymentCondition 8=collisionCount:!i
DeploymentStrategy type rollingUpdate:RollingUpdateDeployment
ReplicaSet metadata:ObjectMeta spec:ReplicaSetSpec status:ReplicaSetStatus
ReplicaSetCondition type:!s status:!s lastTransitionTime:Time reason message
ReplicaSetSpec replicas:!i 4=minReadySeconds:i 2=selector:LabelSelector template:PodTemplateSpec
ReplicaSetStatus replicas:!i fullyLabeledReplicas:i 4=readyReplicas:i availableReplicas:i 7=terminatingReplicas:!i 3=observedGeneration:i 6=conditions:[]ReplicaSetCondition
RollingUpdateDaemonSet maxUnavailable:IntOrString maxSurge:IntOrString
RollingUpdateDeployment maxUnavailable:IntOrString maxSurge:IntOrString
RollingUpdateStatefulSetStrategy partition:!i maxUnavailable:IntOrString
StatefulSet metadata:ObjectMeta spec:StatefulSetSpec status:StatefulSetStatus
StatefulSetCondition type:!s status:!s lastTransitionTime:Time reason message
StatefulSetOrdinals start:!i
StatefulSetPersistentVolumeClaimRetentionPolicy whenDeleted whenScaled
StatefulSetSpec replicas:!i selector:LabelSelector template:PodTemplateSpec volumeClaimTemplates:[]PersistentVolumeClaim serviceName:!s podManagementPolicy updateStrategy:StatefulSetUpdateStrategy revisionHistoryLimit:!i minReadySeconds:i persistentVolumeClaimRetentionPolicy:StatefulSetPersistentVolumeClaimRetentionPolicy ordinals:StatefulSetOrdinals
StatefulSetStatus observedGeneration:i replicas:!i readyReplicas:i currentReplicas:i updatedReplicas:i currentRevision updateRevision 9=collisionCount:!i conditions:[]StatefulSetCondition availableReplicas:!i
StatefulSetUpdateStrategy type rollingUpdate:RollingUpdateStatefulSetStrategy
`,
  'events.k8s.io/v1': `
Event metadata:ObjectMeta eventTime:MicroTime series:EventSeries reportingController reportingInstance action reason regarding:ObjectReference related:ObjectReference note type deprecatedSource:EventSource deprecatedFirstTimestamp:Time deprecatedLastTimestamp:Time deprecatedCount:i
EventSeries count:!i lastObservedTime:MicroTime
`,
  'authentication.k8s.io/v1': `
BoundObjectReference kind apiVersion name uid
SelfSubjectReview metadata:ObjectMeta status:SelfSubjectReviewStatus
SelfSubjectReviewStatus userInfo:UserInfo
TokenRequest metadata:ObjectMeta spec:TokenRequestSpec status:TokenRequestStatus
TokenRequestSpec audiences:[]s 4=expirationSeconds:!i 3=boundObjectRef:BoundObjectReference
TokenRequestStatus token:!s expirationTimestamp:Time
TokenReview metadata:ObjectMeta spec:TokenReviewSpec status:TokenReviewStatus
TokenReviewSpec token audiences:[]s
TokenReviewStatus authenticated:b user:UserInfo 4=audiences:[]s 3=error
UserInfo username uid groups:[]s extra:{}ExtraValue
`,
  'authorization.k8s.io/v1': `
FieldSelectorAttributes rawSelector requirements:[]FieldSelectorRequirement
LabelSelectorAttributes rawSelector requirements:[]LabelSelectorRequirement
LocalSubjectAccessReview metadata:ObjectMeta spec:SubjectAccessReviewSpec status:SubjectAccessReviewStatus
NonResourceAttributes path verb
NonResourceRule verbs:[]s nonResourceURLs:[]s
ResourceAttributes namespace verb group version resource subresource name fieldSelector:FieldSelectorAttributes labelSelector:LabelSelectorAttributes
ResourceRule verbs:[]s apiGroups:[]s resources:[]s resourceNames:[]s
SelfSubjectAccessReview metadata:ObjectMeta spec:SelfSubjectAccessReviewSpec status:SubjectAccessReviewStatus
SelfSubjectAccessReviewSpec resourceAttributes:ResourceAttributes nonResourceAttributes:NonResourceAttributes
SelfSubjectRulesReview metadata:ObjectMeta spec:SelfSubjectRulesReviewSpec status:SubjectRulesReviewStatus
SelfSubjectRulesReviewSpec namespace
SubjectAccessReview metadata:ObjectMeta spec:SubjectAccessReviewSpec status:SubjectAccessReviewStatus
SubjectAccessReviewSpec resourceAttributes:ResourceAttributes nonResourceAttributes:NonResourceAttributes user groups:[]s extra:{}ExtraValue uid
SubjectAccessReviewStatus allowed:!b 4=denied:b 2=reason evaluationError
SubjectRulesReviewStatus resourceRules:[]ResourceRule nonResourceRules:[]NonResourceRule incomplete:!b evaluationError
`,
  'autoscaling/v1': `
CrossVersionObjectReference kind:!s name:!s apiVersion
HorizontalPodAutoscaler metadata:ObjectMeta spec:HorizontalPodAutoscalerSpec status:HorizontalPodAutoscalerStatus
HorizontalPodAutoscalerSpec scaleTargetRef:CrossVersionObjectReference minReplicas:!i maxReplicas:!i targetCPUUtilizationPercentage:!i
HorizontalPodAutoscalerStatus observedGeneration:!i lastScaleTime:Time currentReplicas:!i desiredReplicas:!i currentCPUUtilizationPercentage:!i
Scale metadata:ObjectMeta spec:ScaleSpec status:ScaleStatus
ScaleSpec replicas:i
ScaleStatus replicas:!i selector
`,
  'autoscaling/v2': `
ContainerResourceMetricSource name:!s target:MetricTarget container:!s
ContainerResourceMetricStatus name:!s current:MetricValueStatus container:!s
CrossVersionObjectReference kind:!s name:!s apiVersion
ExternalMetricSource metric:MetricIdentifier target:MetricTarget
ExternalMetricStatus metric:MetricIdentifier current:MetricValueStatus
HPAScalingPolicy type:!s value:!i periodSeconds:!i
HPAScalingRules 3=stabilizationWindowSeconds:!i 1=selectPolicy:!s policies:[]HPAScalingPolicy 4=tolerance:Quantity
HorizontalPodAutoscaler metadata:ObjectMeta spec:HorizontalPodAutoscalerSpec status:HorizontalPodAutoscalerStatus
HorizontalPodAutoscalerBehavior scaleUp:HPAScalingRules scaleDown:HPAScalingRules
HorizontalPodAutoscalerCondition type:!s status:!s lastTransitionTime:Time reason message
HorizontalPodAutoscalerSpec scaleTargetRef:CrossVersionObjectReference minReplicas:!i maxReplicas:!i metrics:[]MetricSpec behavior:HorizontalPodAutoscalerBehavior
HorizontalPodAutoscalerStatus observedGeneration:!i lastScaleTime:Time currentReplicas:i desiredReplicas:!i currentMetrics:[]MetricStatus conditions:[]HorizontalPodAutoscalerCondition
MetricIdentifier name:!s selector:LabelSelector
MetricSpec type:!s object:ObjectMetricSource pods:PodsMetricSource resource:ResourceMetricSource 7=containerResource:ContainerResourceMetricSource 5=external:ExternalMetricSource
MetricStatus type:!s object:ObjectMetricStatus pods:PodsMetricStatus resource:ResourceMetricStatus 7=containerResource:ContainerResourceMetricStatus 5=external:ExternalMetricStatus
MetricTarget type:!s value:Quantity averageValue:Quantity averageUtilization:!i
MetricValueStatus value:Quantity averageValue:Quantity averageUtilization:!i
ObjectMetricSource describedObject:CrossVersionObjectReference target:MetricTarget metric:MetricIdentifier
ObjectMetricStatus metric:MetricIdentifier current:MetricValueStatus describedObject:CrossVersionObjectReference
PodsMetricSource metric:MetricIdentifier target:MetricTarget
PodsMetricStatus metric:MetricIdentifier current:MetricValueStatus
ResourceMetricSource name:!s target:MetricTarget
ResourceMetricStatus name:!s current:MetricValueStatus
`,
  'batch/v1': `
CronJob metadata:ObjectMeta spec:CronJobSpec status:CronJobStatus
CronJobSpec schedule:!s 8=timeZone:!s 2=startingDeadlineSeconds:!i concurrencyPolicy suspend:!b jobTemplate:JobTemplateSpec successfulJobsHistoryLimit:!i failedJobsHistoryLimit:!i
CronJobStatus active:[]ObjectReference 4=lastScheduleTime:Time lastSuccessfulTime:Time
Job metadata:ObjectMeta spec:JobSpec status:JobStatus
JobCondition type:!s status:!s lastProbeTime:Time lastTransitionTime:Time reason message
JobSpec parallelism:!i completions:!i activeDeadlineSeconds:!i 11=podFailurePolicy:PodFailurePolicy 16=successPolicy:SuccessPolicy 7=backoffLimit:!i 12=backoffLimitPerIndex:!i maxFailedIndexes:!i 4=selector:LabelSelector manualSelector:!b template:PodTemplateSpec 8=ttlSecondsAfterFinished:!i completionMode:!s suspend:!b 14=podReplacementPolicy:!s managedBy:!s
JobStatus conditions:[]JobCondition startTime:Time completionTime:Time active:i succeeded:i failed:i 11=terminating:!i 7=completedIndexes 10=failedIndexes:!s 8=uncountedTerminatedPods:UncountedTerminatedPods ready:!i
JobTemplateSpec metadata:ObjectMeta spec:JobSpec
PodFailurePolicy rules:[]PodFailurePolicyRule
PodFailurePolicyOnExitCodesRequirement containerName:!s operator:!s values:[]i
PodFailurePolicyOnPodConditionsPattern type:!s status:!s
PodFailurePolicyRule action:!s onExitCodes:PodFailurePolicyOnExitCodesRequirement onPodConditions:[]PodFailurePolicyOnPodConditionsPattern
SuccessPolicy rules:[]SuccessPolicyRule
SuccessPolicyRule succeededIndexes:!s succeededCount:!i
UncountedTerminatedPods succeeded:[]s failed:[]s
`,
  'certificates.k8s.io/v1': `
CertificateSigningRequest metadata:ObjectMeta spec:CertificateSigningRequestSpec status:CertificateSigningRequestStatus
CertificateSigningRequestCondition type:!s 6=status:!s 2=reason message lastUpdateTime:Time lastTransitionTime:Time
CertificateSigningRequestSpec request:!bytes 7=signerName:!s expirationSeconds:!i 5=usages:[]s 2=username uid groups:[]s 6=extra:{}ExtraValue
CertificateSigningRequestStatus conditions:[]CertificateSigningRequestCondition certificate:bytes
`,
  'networking.k8s.io/v1': `
HTTPIngressPath path 3=pathType:!s 2=backend:IngressBackend
HTTPIngressRuleValue paths:[]HTTPIngressPath
IPAddress metadata:ObjectMeta spec:IPAddressSpec
IPAddressSpec parentRef:ParentReference
IPBlock cidr:!s except:[]s
Ingress metadata:ObjectMeta spec:IngressSpec status:IngressStatus
IngressBackend 4=service:IngressServiceBackend 3=resource:TypedLocalObjectReference
IngressClass metadata:ObjectMeta spec:IngressClassSpec
IngressClassParametersReference apiGroup:!s kind:!s name:!s scope:!s namespace:!s
IngressClassSpec controller parameters:IngressClassParametersReference
IngressLoadBalancerIngress ip hostname 4=ports:[]IngressPortStatus
IngressLoadBalancerStatus ingress:[]IngressLoadBalancerIngress
IngressPortStatus port:!i protocol:!s error:!s
IngressRule host :IngressRuleValue
IngressRuleValue http:HTTPIngressRuleValue
IngressServiceBackend name:!s port:ServiceBackendPort
IngressSpec 4=ingressClassName:!s 1=defaultBackend:IngressBackend tls:[]IngressTLS rules:[]IngressRule
IngressStatus loadBalancer:IngressLoadBalancerStatus
IngressTLS hosts:[]s secretName
NetworkPolicy metadata:ObjectMeta spec:NetworkPolicySpec
NetworkPolicyEgressRule ports:[]NetworkPolicyPort to:[]NetworkPolicyPeer
NetworkPolicyIngressRule ports:[]NetworkPolicyPort from:[]NetworkPolicyPeer
NetworkPolicyPeer podSelector:LabelSelector namespaceSelector:LabelSelector ipBlock:IPBlock
NetworkPolicyPort protocol:!s port:IntOrString endPort:!i
NetworkPolicySpec podSelector:LabelSelector ingress:[]NetworkPolicyIngressRule egress:[]NetworkPolicyEgressRule policyTypes:[]s
ParentReference group resource namespace name
ServiceBackendPort name number:i
ServiceCIDR metadata:ObjectMeta spec:ServiceCIDRSpec status:ServiceCIDRStatus
ServiceCIDRSpec cidrs:[]s
ServiceCIDRStatus conditions:[]Condition
`,
  'policy/v1': `
Eviction metadata:ObjectMeta deleteOptions:DeleteOptions
PodDisruptionBudget metadata:ObjectMeta spec:PodDisruptionBudgetSpec status:PodDisruptionBudgetStatus
PodDisruptionBudgetSpec minAvailable:IntOrString selector:LabelSelector maxUnavailable:IntOrString unhealthyPodEvictionPolicy:!s
PodDisruptionBudgetStatus observedGeneration:i disruptedPods:{}Time disruptionsAllowed:!i currentHealthy:!i desiredHealthy:!i expectedPods:!i conditions:[]Condition
`,
  'rbac.authorization.k8s.io/v1': `
AggregationRule clusterRoleSelectors:[]LabelSelector
ClusterRole metadata:ObjectMeta rules:[]PolicyRule aggregationRule:AggregationRule
ClusterRoleBinding metadata:ObjectMeta subjects:[]Subject roleRef:RoleRef
PolicyRule verbs:[]s apiGroups:[]s resources:[]s resourceNames:[]s nonResourceURLs:[]s
Role metadata:ObjectMeta rules:[]PolicyRule
RoleBinding metadata:ObjectMeta subjects:[]Subject roleRef:RoleRef
RoleRef apiGroup:!s kind:!s name:!s
Subject kind:!s apiGroup name:!s namespace
`,
  'storage.k8s.io/v1': `
CSIDriver metadata:ObjectMeta spec:CSIDriverSpec
CSIDriverSpec attachRequired:!b podInfoOnMount:!b volumeLifecycleModes:[]s storageCapacity:!b fsGroupPolicy:!s tokenRequests:[]TokenRequest requiresRepublish:!b seLinuxMount:!b nodeAllocatableUpdatePeriodSeconds:!i
CSINode metadata:ObjectMeta spec:CSINodeSpec
CSINodeDriver name:!s nodeID:!s topologyKeys:[]s allocatable:VolumeNodeResources
CSINodeSpec drivers:[]CSINodeDriver
CSIStorageCapacity metadata:ObjectMeta nodeTopology:LabelSelector storageClassName:!s capacity:Quantity maximumVolumeSize:Quantity
StorageClass metadata:ObjectMeta provisioner:!s parameters:{}s reclaimPolicy:!s mountOptions:[]s allowVolumeExpansion:!b volumeBindingMode:!s allowedTopologies:[]TopologySelectorTerm
TokenRequest audience:!s expirationSeconds:!i
VolumeAttachment metadata:ObjectMeta spec:VolumeAttachmentSpec status:VolumeAttachmentStatus
VolumeAttachmentSource persistentVolumeName:!s inlineVolumeSpec:PersistentVolumeSpec
VolumeAttachmentSpec attacher:!s source:VolumeAttachmentSource nodeName:!s
VolumeAttachmentStatus attached:!b attachmentMetadata:{}s attachError:VolumeError detachError:VolumeError
VolumeAttributesClass metadata:ObjectMeta driverName:!s parameters:{}s
VolumeError time:Time message errorCode:!i
VolumeNodeResources count:!i
`,
  'admissionregistration.k8s.io/v1': `
AuditAnnotation key:!s valueExpression:!s
ExpressionWarning 2=fieldRef:!s warning:!s
MatchCondition name:!s expression:!s
MatchResources namespaceSelector:LabelSelector objectSelector:LabelSelector resourceRules:[]NamedRuleWithOperations excludeResourceRules:[]NamedRuleWithOperations 7=matchPolicy:!s
MutatingWebhook name:!s clientConfig:WebhookClientConfig rules:[]RuleWithOperations failurePolicy:!s 9=matchPolicy:!s 5=namespaceSelector:LabelSelector 11=objectSelector:LabelSelector 6=sideEffects:!s timeoutSeconds:!i admissionReviewVersions:[]s 10=reinvocationPolicy:!s 12=matchConditions:[]MatchCondition
MutatingWebhookConfiguration metadata:ObjectMeta webhooks:[]MutatingWebhook
NamedRuleWithOperations resourceNames:[]s :RuleWithOperations
ParamKind apiVersion kind
ParamRef name namespace selector:LabelSelector parameterNotFoundAction:!s
Rule apiGroups:[]s apiVersions:[]s resources:[]s scope:!s
RuleWithOperations operations:[]s :Rule
ServiceReference namespace:!s name:!s path:!s port:!i
TypeChecking expressionWarnings:[]ExpressionWarning
ValidatingAdmissionPolicy metadata:ObjectMeta spec:ValidatingAdmissionPolicySpec status:ValidatingAdmissionPolicyStatus
ValidatingAdmissionPolicyBinding metadata:ObjectMeta spec:ValidatingAdmissionPolicyBindingSpec
ValidatingAdmissionPolicyBindingSpec policyName paramRef:ParamRef matchResources:MatchResources validationActions:[]s
ValidatingAdmissionPolicySpec paramKind:ParamKind matchConstraints:MatchResources validations:[]Validation failurePolicy:!s auditAnnotations:[]AuditAnnotation matchConditions:[]MatchCondition variables:[]Variable
ValidatingAdmissionPolicyStatus observedGeneration:i typeChecking:TypeChecking conditions:[]Condition
ValidatingWebhook name:!s clientConfig:WebhookClientConfig rules:[]RuleWithOperations failurePolicy:!s 9=matchPolicy:!s 5=namespaceSelector:LabelSelector 10=objectSelector:LabelSelector 6=sideEffects:!s timeoutSeconds:!i admissionReviewVersions:[]s 11=matchConditions:[]MatchCondition
ValidatingWebhookConfiguration metadata:ObjectMeta webhooks:[]ValidatingWebhook
Validation expression:!s message reason:!s messageExpression
Variable name:!s expression:!s
WebhookClientConfig 3=url:!s 1=service:ServiceReference caBundle:bytes
`,
  'scheduling.k8s.io/v1': `
PriorityClass metadata:ObjectMeta value:!i globalDefault:b description preemptionPolicy:!s
`,
  'coordination.k8s.io/v1': `
Lease metadata:ObjectMeta spec:LeaseSpec
LeaseSpec holderIdentity:!s leaseDurationSeconds:!i acquireTime:MicroTime renewTime:MicroTime leaseTransitions:!i strategy:!s preferredHolder:!s
`,
  'node.k8s.io/v1': `
Overhead podFixed:{}Quantity
RuntimeClass metadata:ObjectMeta handler:!s overhead:Overhead scheduling:Scheduling
Scheduling nodeSelector:{}s tolerations:[]Toleration
`,
  'discovery.k8s.io/v1': `
Endpoint addresses:[]s conditions:EndpointConditions hostname:!s targetRef:ObjectReference deprecatedTopology:{}s nodeName:!s zone:!s hints:EndpointHints
EndpointConditions ready:!b serving:!b terminating:!b
EndpointHints forZones:[]ForZone forNodes:[]ForNode
EndpointPort name:!s protocol:!s port:!i appProtocol:!s
EndpointSlice metadata:ObjectMeta 4=addressType:!s 2=endpoints:[]Endpoint ports:[]EndpointPort
ForNode name:!s
ForZone name:!s
`,
  'resource.k8s.io/v1': `
AllocatedDeviceStatus driver:!s pool:!s device:!s 7=shareID:!s 4=conditions:[]Condition data:RawExtension networkData:NetworkDeviceData
AllocationResult devices:DeviceAllocationResult 3=nodeSelector:NodeSelector 5=allocationTimestamp:Time
CELDeviceSelector expression:!s
CapacityRequestPolicy default:Quantity 3=validValues:[]Quantity validRange:CapacityRequestPolicyRange
CapacityRequestPolicyRange min:Quantity max:Quantity step:Quantity
CapacityRequirements requests:{}Quantity
Counter value:Quantity
CounterSet name:!s counters:{}Counter
Device name:!s attributes:{}DeviceAttribute capacity:{}DeviceCapacity consumesCounters:[]DeviceCounterConsumption nodeName:!s nodeSelector:NodeSelector allNodes:!b taints:[]DeviceTaint bindsToNode:!b bindingConditions:[]s bindingFailureConditions:[]s allowMultipleAllocations:!b
DeviceAllocationConfiguration source:!s requests:[]s :DeviceConfiguration
DeviceAllocationResult results:[]DeviceRequestAllocationResult config:[]DeviceAllocationConfiguration
DeviceAttribute 2=int:!i bool:!b string:!s version:!s
DeviceCapacity value:Quantity requestPolicy:CapacityRequestPolicy
DeviceClaim requests:[]DeviceRequest constraints:[]DeviceConstraint config:[]DeviceClaimConfiguration
DeviceClaimConfiguration requests:[]s :DeviceConfiguration
DeviceClass metadata:ObjectMeta spec:DeviceClassSpec
DeviceClassConfiguration :DeviceConfiguration
DeviceClassSpec selectors:[]DeviceSelector config:[]DeviceClassConfiguration 4=extendedResourceName:!s
DeviceConfiguration opaque:OpaqueDeviceConfiguration
DeviceConstraint requests:[]s matchAttribute:!s distinctAttribute:!s
DeviceCounterConsumption counterSet:!s counters:{}Counter
DeviceRequest name:!s exactly:ExactDeviceRequest firstAvailable:[]DeviceSubRequest
DeviceRequestAllocationResult request:!s driver:!s pool:!s device:!s adminAccess:!b tolerations:[]DeviceToleration bindingConditions:[]s bindingFailureConditions:[]s shareID:!s consumedCapacity:{}Quantity
DeviceSelector cel:CELDeviceSelector
DeviceSubRequest name:!s deviceClassName:!s selectors:[]DeviceSelector allocationMode count:i tolerations:[]DeviceToleration capacity:CapacityRequirements
DeviceTaint key:!s value effect:!s timeAdded:Time
DeviceToleration key operator value effect tolerationSeconds:!i
ExactDeviceRequest deviceClassName:!s selectors:[]DeviceSelector allocationMode count:i adminAccess:!b tolerations:[]DeviceToleration capacity:CapacityRequirements
NetworkDeviceData interfaceName ips:[]s hardwareAddress
OpaqueDeviceConfiguration driver:!s parameters:RawExtension
ResourceClaim metadata:ObjectMeta spec:ResourceClaimSpec status:ResourceClaimStatus
ResourceClaimConsumerReference apiGroup 3=resource:!s name:!s uid:!s
ResourceClaimSpec devices:DeviceClaim
ResourceClaimStatus allocation:AllocationResult reservedFor:[]ResourceClaimConsumerReference 4=devices:[]AllocatedDeviceStatus
ResourceClaimTemplate metadata:ObjectMeta spec:ResourceClaimTemplateSpec
ResourceClaimTemplateSpec metadata:ObjectMeta spec:ResourceClaimSpec
ResourcePool name:!s generation:!i resourceSliceCount:!i
ResourceSlice metadata:ObjectMeta spec:ResourceSliceSpec
ResourceSliceSpec driver:!s pool:ResourcePool nodeName:!s nodeSelector:NodeSelector allNodes:!b devices:[]Device perDeviceNodeSelection:!b sharedCounters:[]CounterSet
`,
  'flowcontrol.apiserver.k8s.io/v1': `
ExemptPriorityLevelConfiguration nominalConcurrencyShares:!i lendablePercent:!i
FlowDistinguisherMethod type:!s
FlowSchema metadata:ObjectMeta spec:FlowSchemaSpec status:FlowSchemaStatus
FlowSchemaCondition type status lastTransitionTime:Time reason message
FlowSchemaSpec priorityLevelConfiguration:PriorityLevelConfigurationReference matchingPrecedence:!i distinguisherMethod:FlowDistinguisherMethod rules:[]PolicyRulesWithSubjects
FlowSchemaStatus conditions:[]FlowSchemaCondition
GroupSubject name:!s
LimitResponse type:!s queuing:QueuingConfiguration
LimitedPriorityLevelConfiguration nominalConcurrencyShares:!i limitResponse:LimitResponse lendablePercent:!i borrowingLimitPercent:!i
NonResourcePolicyRule verbs:[]s 6=nonResourceURLs:[]s
PolicyRulesWithSubjects subjects:[]Subject resourceRules:[]ResourcePolicyRule nonResourceRules:[]NonResourcePolicyRule
PriorityLevelConfiguration metadata:ObjectMeta spec:PriorityLevelConfigurationSpec status:PriorityLevelConfigurationStatus
PriorityLevelConfigurationCondition type status lastTransitionTime:Time reason message
PriorityLevelConfigurationReference name:!s
PriorityLevelConfigurationSpec type:!s limited:LimitedPriorityLevelConfiguration exempt:ExemptPriorityLevelConfiguration
PriorityLevelConfigurationStatus conditions:[]PriorityLevelConfigurationCondition
QueuingConfiguration queues:!i handSize:!i queueLengthLimit:!i
ResourcePolicyRule verbs:[]s apiGroups:[]s resources:[]s clusterScope:b namespaces:[]s
ServiceAccountSubject namespace:!s name:!s
Subject kind:!s user:UserSubject group:GroupSubject serviceAccount:ServiceAccountSubject
UserSubject name:!s
`,
};
