apiVersion: apps/v1
kind: Deployment
metadata:
  name: stackvet
spec:
  # The autoscaler owns `replicas`.
  strategy:
    rollingUpdate:
      # A config that does not load stalls the rollout, and the old pods keep serving.
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: stackvet
  template:
    metadata:
      labels:
        app.kubernetes.io/name: stackvet
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Enough for the drain, a slow upload, the wait for a worker and the deadline, one after another.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: stackvet
      containers:
        - name: stackvet
          image: stackvet
          env:
            - name: STACKVET_CONFIG
              value: /etc/stackvet/stackvet.yaml
            - name: STACKVET_DRAIN_SECONDS
              value: "5"
            # Memory follows the number of workers, which would otherwise follow the node's cores.
            - name: STACKVET_WORKERS
              value: "4"
          envFrom:
            # STACKVET_TOKENS, and STACKVET_SLACK_SIGNING_SECRET for Slack.
            - secretRef:
                name: stackvet
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
            limits:
              memory: 768Mi
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/stackvet
              readOnly: true
            - name: packs
              mountPath: /etc/stackvet/packs
              readOnly: true
            - name: rules
              mountPath: /etc/stackvet/packs/rules
              readOnly: true
            - name: schemas
              mountPath: /etc/stackvet/packs/schemas
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: stackvet-config
        - name: packs
          configMap:
            name: stackvet-packs
        - name: rules
          configMap:
            name: stackvet-rules
        - name: schemas
          configMap:
            name: stackvet-schemas
