apiVersion: v1
kind: Secret
metadata: { name: db, namespace: default }
stringData:
  password: *Tr0ub4dor77
