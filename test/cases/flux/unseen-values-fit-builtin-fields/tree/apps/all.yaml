apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: LoadBalancer
  externalIPs: ["${WEB_IP}"]
  loadBalancerSourceRanges: ["10.${SITE}.0.0/16"]
  ports:
    - { name: a, port: "${PORT_A}", nodePort: "${NODE_PORT}" }
    - { name: b, port: "${PORT_B}", targetPort: "${THE_PORT_OF_THE_SECOND_CONTAINER}" }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  rules:
    - host: web.${DOMAIN}
      http:
        paths:
          - path: ${PREFIX}/api
            pathType: Prefix
            backend: { service: { name: web, port: { number: "${PORT_A}" } } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup }
spec:
  schedule: 0 ${HOUR} * * *
  timeZone: ${TIMEZONE}
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: backup
              image: backup:1
              imagePullPolicy: ${PULL}
              resources: { requests: { cpu: "${CPU}", memory: 1Gi }, limits: { cpu: 500m, memory: "${MEMORY}Gi" } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: ["${ACCESS_MODE}"]
  resources: { requests: { storage: "${SIZE}Gi" } }
