apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: stackvet
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: stackvet
