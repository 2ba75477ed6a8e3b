# Set the image, the brokers, the topics and the format before you apply this. See docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: oidmint
  labels:
    app.kubernetes.io/name: oidmint
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: oidmint
  template:
    metadata:
      labels:
        app.kubernetes.io/name: oidmint
    spec:
      # Services named kafka or oidmint would add KAFKA_* and OIDMINT_* variables, which look like settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: oidmint
          image: registry.example.com/oidmint:0.1.0
          env:
            - name: OIDMINT_BOOTSTRAP_SERVER
              value: kafka:9092
            - name: OIDMINT_INPUT_TOPIC
              value: posts
            - name: OIDMINT_OUTPUT_TOPIC
              value: posts-with-ids
            - name: OIDMINT_FORMAT
              value: json
          ports:
            - name: http
              containerPort: 8080
          # Holds the liveness probe back until the JVM is up.
          startupProbe:
            httpGet:
              path: /health/live
              port: http
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 30
          livenessProbe:
            httpGet:
              path: /health/live
              port: http
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              cpu: "2"
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # Kafka's codecs unpack their native libraries here.
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
