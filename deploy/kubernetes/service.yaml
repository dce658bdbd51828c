apiVersion: v1
kind: Service
metadata:
  name: stackvet
spec:
  selector:
    app.kubernetes.io/name: stackvet
  ports:
    - name: http
      port: 80
      targetPort: http
