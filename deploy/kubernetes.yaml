# Nodes on a PostgreSQL that runs elsewhere. docs/guides/install.md says what to set.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: linnet
spec:
  serviceName: linnet
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: linnet }
  template:
    metadata:
      labels: { app: linnet }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      # They would be variables named LINNET_….
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The drain delay, 10 s for requests in flight, and time to store the last clicks.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 900
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: linnet }
      containers:
        - name: linnet
          image: linnet:0.1.0
          envFrom:
            - secretRef: { name: linnet }
          env:
            - { name: LINNET_HTTP_DRAIN_DELAY_SECONDS, value: "10" }
            - { name: LINNET_HTTP_THREADS, value: "2" }
            - { name: LINNET_METRICS_LISTEN, value: "0.0.0.0:9464" }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            failureThreshold: 6
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1536Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: outbox, mountPath: /data }
            - { name: temporary, mountPath: /tmp }
      volumes:
        - { name: temporary, emptyDir: {} }
  # Clicks wait here while their store is away, and imports while they are read.
  volumeClaimTemplates:
    - metadata: { name: outbox }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 8Gi }
---
# An Ingress in front of this must pass request heads of 32 KiB, and response heads of 64 KiB: a Location may
# have a target of 16 KiB and a forwarded query. Traefik does. ingress-nginx needs these annotations,
#   nginx.ingress.kubernetes.io/proxy-buffer-size: 64k
#   nginx.ingress.kubernetes.io/proxy-busy-buffers-size: 128k
# and this in its ConfigMap:
#   large-client-header-buffers: 4 32k
apiVersion: v1
kind: Service
metadata:
  name: linnet
spec:
  selector: { app: linnet }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: linnet
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: linnet }
