apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stackvet
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: stackvet
  # With no egress rule nothing gets out, not even DNS. The service opens no connection.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: http
