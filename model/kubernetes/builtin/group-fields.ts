// Field names and types as kube-apiserver 1.34.3 serves them. `go-structs.ts` explains the notation.
export const GROUP_FIELDS: Readonly<Record<string, string>> = {
  'apps/v1': `
+Deployment spec:!DeploymentSpec status:!DeploymentStatus
DeploymentSpec replicas:*i selector:!*LabelSelector template:!PodTemplateSpec strategy:!^DeploymentStrategy minReadySeconds:i revisionHistoryLimit:*i paused:b progressDeadlineSeconds:*i
DeploymentStrategy type rollingUpdate:*RollingUpdateDeployment
RollingUpdateDeployment maxUnavailable:*IntOrString maxSurge:*IntOrString
DeploymentStatus observedGeneration:l replicas:i updatedReplicas:i readyReplicas:i availableReplicas:i unavailableReplicas:i terminatingReplicas:*i conditions:[type]DeploymentCondition collisionCount:*i
DeploymentCondition type:!s status:!s lastUpdateTime:!Time lastTransitionTime:!Time reason message
+StatefulSet spec:!StatefulSetSpec status:!StatefulSetStatus
StatefulSetSpec replicas:*i selector:!*LabelSelector template:!PodTemplateSpec volumeClaimTemplates:[]PersistentVolumeClaim serviceName:!s podManagementPolicy updateStrategy:!StatefulSetUpdateStrategy revisionHistoryLimit:*i minReadySeconds:i persistentVolumeClaimRetentionPolicy:*StatefulSetPersistentVolumeClaimRetentionPolicy ordinals:*StatefulSetOrdinals
StatefulSetUpdateStrategy type rollingUpdate:*RollingUpdateStatefulSetStrategy
RollingUpdateStatefulSetStrategy partition:*i maxUnavailable:*IntOrString
StatefulSetPersistentVolumeClaimRetentionPolicy whenDeleted whenScaled
StatefulSetOrdinals start:!i
StatefulSetStatus observedGeneration:l replicas:!i readyReplicas:i currentReplicas:i updatedReplicas:i currentRevision updateRevision collisionCount:*i conditions:[type]StatefulSetCondition availableReplicas:!i
StatefulSetCondition type:!s status:!s lastTransitionTime:!Time reason message
+DaemonSet spec:!DaemonSetSpec status:!DaemonSetStatus
DaemonSetSpec selector:!*LabelSelector template:!PodTemplateSpec updateStrategy:!DaemonSetUpdateStrategy minReadySeconds:i revisionHistoryLimit:*i
DaemonSetUpdateStrategy type rollingUpdate:*RollingUpdateDaemonSet
RollingUpdateDaemonSet maxUnavailable:*IntOrString maxSurge:*IntOrString
DaemonSetStatus currentNumberScheduled:!i numberMisscheduled:!i desiredNumberScheduled:!i numberReady:!i observedGeneration:l updatedNumberScheduled:i numberAvailable:i numberUnavailable:i collisionCount:*i conditions:[type]DaemonSetCondition
DaemonSetCondition type:!s status:!s lastTransitionTime:!Time reason message
+ReplicaSet spec:!ReplicaSetSpec status:!ReplicaSetStatus
ReplicaSetSpec replicas:*i minReadySeconds:i selector:!*LabelSelector template:!PodTemplateSpec
ReplicaSetStatus replicas:!i fullyLabeledReplicas:i readyReplicas:i availableReplicas:i terminatingReplicas:*i observedGeneration:l conditions:[type]ReplicaSetCondition
ReplicaSetCondition type:!s status:!s lastTransitionTime:!Time reason message`,
  'batch/v1': `
+Job spec:!JobSpec status:!JobStatus
JobSpec parallelism:*i completions:*i activeDeadlineSeconds:*l podFailurePolicy:*PodFailurePolicy successPolicy:*SuccessPolicy backoffLimit:*i backoffLimitPerIndex:*i maxFailedIndexes:*i selector:*LabelSelector manualSelector:*b template:!PodTemplateSpec ttlSecondsAfterFinished:*i completionMode:*s suspend:*b podReplacementPolicy:*s managedBy:*s
PodFailurePolicy rules:![]PodFailurePolicyRule
PodFailurePolicyRule action:!s onExitCodes:*PodFailurePolicyOnExitCodesRequirement onPodConditions:[]PodFailurePolicyOnPodConditionsPattern
PodFailurePolicyOnExitCodesRequirement containerName:*s operator:!s values:![=~]i
PodFailurePolicyOnPodConditionsPattern type:!s status:!s
SuccessPolicy rules:![]SuccessPolicyRule
SuccessPolicyRule succeededIndexes:*s succeededCount:*i
JobStatus conditions:[~type]JobCondition startTime:*Time completionTime:*Time active:i succeeded:i failed:i terminating:*i completedIndexes failedIndexes:*s uncountedTerminatedPods:*UncountedTerminatedPods ready:*i
JobCondition type:!s status:!s lastProbeTime:!Time lastTransitionTime:!Time reason message
UncountedTerminatedPods succeeded:[=~]s failed:[=~]s
+CronJob spec:!CronJobSpec status:!CronJobStatus
CronJobSpec schedule:!s timeZone:*s startingDeadlineSeconds:*l concurrencyPolicy suspend:*b jobTemplate:!JobTemplateSpec successfulJobsHistoryLimit:*i failedJobsHistoryLimit:*i
JobTemplateSpec metadata:!ObjectMeta spec:!JobSpec
CronJobStatus active:[]ObjectReference lastScheduleTime:*Time lastSuccessfulTime:*Time`,
  'autoscaling/v1': `
+HorizontalPodAutoscaler spec:!HorizontalPodAutoscalerSpec status:!HorizontalPodAutoscalerStatus
HorizontalPodAutoscalerSpec scaleTargetRef:!CrossVersionObjectReference minReplicas:*i maxReplicas:!i targetCPUUtilizationPercentage:*i
@CrossVersionObjectReference kind:!s name:!s apiVersion
HorizontalPodAutoscalerStatus observedGeneration:*l lastScaleTime:*Time currentReplicas:!i desiredReplicas:!i currentCPUUtilizationPercentage:*i`,
  'autoscaling/v2': `
+HorizontalPodAutoscaler spec:!HorizontalPodAutoscalerSpec status:!HorizontalPodAutoscalerStatus
HorizontalPodAutoscalerSpec scaleTargetRef:!CrossVersionObjectReference minReplicas:*i maxReplicas:!i metrics:[]MetricSpec behavior:*HorizontalPodAutoscalerBehavior
CrossVersionObjectReference kind:!s name:!s apiVersion
MetricSpec type:!s object:*ObjectMetricSource pods:*PodsMetricSource resource:*ResourceMetricSource containerResource:*ContainerResourceMetricSource external:*ExternalMetricSource
ObjectMetricSource describedObject:!CrossVersionObjectReference target:!MetricTarget metric:!MetricIdentifier
MetricTarget type:!s value:*Quantity averageValue:*Quantity averageUtilization:*i
MetricIdentifier name:!s selector:*LabelSelector
PodsMetricSource metric:!MetricIdentifier target:!MetricTarget
ResourceMetricSource name:!s target:!MetricTarget
ContainerResourceMetricSource name:!s target:!MetricTarget container:!s
ExternalMetricSource metric:!MetricIdentifier target:!MetricTarget
HorizontalPodAutoscalerBehavior scaleUp:*HPAScalingRules scaleDown:*HPAScalingRules
HPAScalingRules stabilizationWindowSeconds:*i selectPolicy:*s policies:[]HPAScalingPolicy tolerance:*Quantity
HPAScalingPolicy type:!s value:!i periodSeconds:!i
HorizontalPodAutoscalerStatus observedGeneration:*l lastScaleTime:*Time currentReplicas:i desiredReplicas:!i currentMetrics:![]MetricStatus conditions:[type]HorizontalPodAutoscalerCondition
MetricStatus type:!s object:*ObjectMetricStatus pods:*PodsMetricStatus resource:*ResourceMetricStatus containerResource:*ContainerResourceMetricStatus external:*ExternalMetricStatus
ObjectMetricStatus metric:!MetricIdentifier current:!MetricValueStatus describedObject:!CrossVersionObjectReference
MetricValueStatus value:*Quantity averageValue:*Quantity averageUtilization:*i
PodsMetricStatus metric:!MetricIdentifier current:!MetricValueStatus
ResourceMetricStatus name:!s current:!MetricValueStatus
ContainerResourceMetricStatus name:!s current:!MetricValueStatus container:!s
ExternalMetricStatus metric:!MetricIdentifier current:!MetricValueStatus
HorizontalPodAutoscalerCondition type:!s status:!s lastTransitionTime:!Time reason message`,
  'networking.k8s.io/v1': `
+Ingress spec:!IngressSpec status:!IngressStatus
IngressSpec ingressClassName:*s defaultBackend:*IngressBackend tls:[]IngressTLS rules:[]IngressRule
IngressBackend service:*IngressServiceBackend resource:*TypedLocalObjectReference
IngressServiceBackend name:!s port:!ServiceBackendPort
@ServiceBackendPort name number:i
IngressTLS hosts:[]s secretName
IngressRule host http:*HTTPIngressRuleValue
HTTPIngressRuleValue paths:![]HTTPIngressPath
HTTPIngressPath path pathType:!*s backend:!IngressBackend
IngressStatus loadBalancer:!IngressLoadBalancerStatus
IngressLoadBalancerStatus ingress:[]IngressLoadBalancerIngress
IngressLoadBalancerIngress ip hostname ports:[]IngressPortStatus
IngressPortStatus port:!i protocol:!s error:*s
+IngressClass spec:!IngressClassSpec
IngressClassSpec controller parameters:*IngressClassParametersReference
IngressClassParametersReference apiGroup:*s kind:!s name:!s scope:!*s namespace:*s
+NetworkPolicy spec:!NetworkPolicySpec
NetworkPolicySpec podSelector:!LabelSelector ingress:[]NetworkPolicyIngressRule egress:[]NetworkPolicyEgressRule policyTypes:[]s
NetworkPolicyIngressRule ports:[]NetworkPolicyPort from:[]NetworkPolicyPeer
NetworkPolicyPort protocol:*s port:*IntOrString endPort:*i
NetworkPolicyPeer podSelector:*LabelSelector namespaceSelector:*LabelSelector ipBlock:*IPBlock
IPBlock cidr:!s except:[]s
NetworkPolicyEgressRule ports:[]NetworkPolicyPort to:[]NetworkPolicyPeer`,
  'policy/v1': `
+PodDisruptionBudget spec:!PodDisruptionBudgetSpec status:!PodDisruptionBudgetStatus
PodDisruptionBudgetSpec minAvailable:*IntOrString selector:*LabelSelector maxUnavailable:*IntOrString unhealthyPodEvictionPolicy:*s
PodDisruptionBudgetStatus observedGeneration:l disruptedPods:{}Time disruptionsAllowed:!i currentHealthy:!i desiredHealthy:!i expectedPods:!i conditions:[type]Condition`,
  'rbac.authorization.k8s.io/v1': `
+Role rules:![]PolicyRule
PolicyRule verbs:![]s apiGroups:[]s resources:[]s resourceNames:[]s nonResourceURLs:[]s
+ClusterRole rules:![]PolicyRule aggregationRule:*AggregationRule
AggregationRule clusterRoleSelectors:[]LabelSelector
+RoleBinding subjects:[]Subject roleRef:!RoleRef
@Subject kind:!s apiGroup name:!s namespace
@RoleRef apiGroup:!s kind:!s name:!s
+ClusterRoleBinding subjects:[]Subject roleRef:!RoleRef`,
  'coordination.k8s.io/v1': `
+Lease spec:!LeaseSpec
LeaseSpec holderIdentity:*s leaseDurationSeconds:*i acquireTime:*MicroTime renewTime:*MicroTime leaseTransitions:*i strategy:*s preferredHolder:*s`,
  'storage.k8s.io/v1': `
+StorageClass provisioner:!s parameters:{}s reclaimPolicy:*s mountOptions:[]s allowVolumeExpansion:*b volumeBindingMode:*s allowedTopologies:[]TopologySelectorTerm
+CSIDriver spec:!CSIDriverSpec
CSIDriverSpec attachRequired:*b podInfoOnMount:*b volumeLifecycleModes:[=~]s storageCapacity:*b fsGroupPolicy:*s tokenRequests:[]TokenRequest requiresRepublish:*b seLinuxMount:*b nodeAllocatableUpdatePeriodSeconds:*l
TokenRequest audience:!s expirationSeconds:*l
+VolumeAttributesClass driverName:!s parameters:{}s`,
  'scheduling.k8s.io/v1': `
+PriorityClass value:!i globalDefault:b description preemptionPolicy:*s`,
  'node.k8s.io/v1': `
+RuntimeClass handler:!s overhead:*Overhead scheduling:*Scheduling
Overhead podFixed:{}Quantity
Scheduling nodeSelector:@{}s tolerations:[]Toleration`,
  'discovery.k8s.io/v1': `
+EndpointSlice addressType:!s endpoints:![]Endpoint ports:![]EndpointPort
Endpoint addresses:![=~]s conditions:!EndpointConditions hostname:*s targetRef:*ObjectReference deprecatedTopology:{}s nodeName:*s zone:*s hints:*EndpointHints
EndpointConditions ready:*b serving:*b terminating:*b
EndpointHints forZones:[]ForZone forNodes:[]ForNode
ForZone name:!s
ForNode name:!s
@EndpointPort name:*s protocol:*s port:*i appProtocol:*s`,
  'admissionregistration.k8s.io/v1': `
+MutatingWebhookConfiguration webhooks:[name]MutatingWebhook
MutatingWebhook name:!s clientConfig:!WebhookClientConfig rules:[]RuleWithOperations failurePolicy:*s matchPolicy:*s namespaceSelector:*LabelSelector objectSelector:*LabelSelector sideEffects:!*s timeoutSeconds:*i admissionReviewVersions:![]s reinvocationPolicy:*s matchConditions:[name]MatchCondition
WebhookClientConfig url:*s service:*ServiceReference caBundle:bytes
ServiceReference namespace:!s name:!s path:*s port:*i
RuleWithOperations operations:[]s apiGroups:[]s apiVersions:[]s resources:[]s scope:*s
MatchCondition name:!s expression:!s
+ValidatingWebhookConfiguration webhooks:[name]ValidatingWebhook
ValidatingWebhook name:!s clientConfig:!WebhookClientConfig rules:[]RuleWithOperations failurePolicy:*s matchPolicy:*s namespaceSelector:*LabelSelector objectSelector:*LabelSelector sideEffects:!*s timeoutSeconds:*i admissionReviewVersions:![]s matchConditions:[name]MatchCondition
+ValidatingAdmissionPolicy spec:!ValidatingAdmissionPolicySpec status:!ValidatingAdmissionPolicyStatus
ValidatingAdmissionPolicySpec paramKind:*ParamKind matchConstraints:*MatchResources validations:[]Validation failurePolicy:*s auditAnnotations:[]AuditAnnotation matchConditions:[name]MatchCondition variables:[name]Variable
@ParamKind apiVersion kind
@MatchResources namespaceSelector:*LabelSelector objectSelector:*LabelSelector resourceRules:[]NamedRuleWithOperations excludeResourceRules:[]NamedRuleWithOperations matchPolicy:*s
@NamedRuleWithOperations resourceNames:[]s operations:[]s apiGroups:[]s apiVersions:[]s resources:[]s scope:*s
Validation expression:!s message reason:*s messageExpression
AuditAnnotation key:!s valueExpression:!s
@Variable name:!s expression:!s
ValidatingAdmissionPolicyStatus observedGeneration:l typeChecking:*TypeChecking conditions:[type~]Condition
TypeChecking expressionWarnings:[]ExpressionWarning
ExpressionWarning fieldRef:!s warning:!s
+ValidatingAdmissionPolicyBinding spec:!ValidatingAdmissionPolicyBindingSpec
ValidatingAdmissionPolicyBindingSpec policyName paramRef:*ParamRef matchResources:*MatchResources validationActions:[=~]s
@ParamRef name namespace selector:*LabelSelector parameterNotFoundAction:*s`,
  'flowcontrol.apiserver.k8s.io/v1': `
+FlowSchema spec:!FlowSchemaSpec status:!FlowSchemaStatus
FlowSchemaSpec priorityLevelConfiguration:!PriorityLevelConfigurationReference matchingPrecedence:!i distinguisherMethod:*FlowDistinguisherMethod rules:[]PolicyRulesWithSubjects
PriorityLevelConfigurationReference name:!s
FlowDistinguisherMethod type:!s
PolicyRulesWithSubjects subjects:![]Subject resourceRules:[]ResourcePolicyRule nonResourceRules:[]NonResourcePolicyRule
Subject kind:!s user:*UserSubject group:*GroupSubject serviceAccount:*ServiceAccountSubject
UserSubject name:!s
GroupSubject name:!s
ServiceAccountSubject namespace:!s name:!s
ResourcePolicyRule verbs:![=~]s apiGroups:![=~]s resources:![=~]s clusterScope:b namespaces:![=~]s
NonResourcePolicyRule verbs:![=~]s nonResourceURLs:![=~]s
FlowSchemaStatus conditions:[type]FlowSchemaCondition
FlowSchemaCondition type status lastTransitionTime:!Time reason message
+PriorityLevelConfiguration spec:!PriorityLevelConfigurationSpec status:!PriorityLevelConfigurationStatus
PriorityLevelConfigurationSpec type:!s limited:*LimitedPriorityLevelConfiguration exempt:*ExemptPriorityLevelConfiguration
LimitedPriorityLevelConfiguration nominalConcurrencyShares:!*i limitResponse:!LimitResponse lendablePercent:*i borrowingLimitPercent:*i
LimitResponse type:!s queuing:*QueuingConfiguration
QueuingConfiguration queues:!i handSize:!i queueLengthLimit:!i
ExemptPriorityLevelConfiguration nominalConcurrencyShares:*i lendablePercent:*i
PriorityLevelConfigurationStatus conditions:[type]PriorityLevelConfigurationCondition
PriorityLevelConfigurationCondition type status lastTransitionTime:!Time reason message`,
};
