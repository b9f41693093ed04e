# Each is deployed by Flink's own client and by Stoker, with $VERSION filled in.
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: session}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: application}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: arguments}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job:
    jarURI: local:///opt/flink/usrlib/meter.jar
    entryClass: com.example.Meter
    args: [--query, "a;b", "it's", "two words", "k: v", "[1]"]
    parallelism: 3
    initialSavepointPath: s3://state/savepoint-1
    allowNonRestoredState: true
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: hash-in-a-value}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  flinkConfiguration: {pipeline.name: "run #7", state.backend: rocksdb}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: sizes}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  imagePullPolicy: Always
  jobManager: {resources: {requests: {cpu: 300m, memory: 1.5Gi}, limits: {cpu: 1200m, memory: 3Gi}}}
  taskManager: {resource: {cpu: 0.5, memory: 2G}, replicas: 2}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: derived-from-the-heap}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  taskManager: {resource: {memory: 2g}}
  flinkConfiguration: {jobmanager.memory.heap.size: 3g}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: derived-from-flinks-size}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  taskManager: {resource: {memory: 2g}}
  flinkConfiguration: {jobmanager.memory.flink.size: 700m, jobmanager.memory.jvm-metaspace.size: 128m}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: high-availability}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  taskManager: {resource: {memory: 2g}}
  jobManager: {replicas: 2, resource: {memory: 1024m}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar", upgradeMode: last-state}
  flinkConfiguration:
    high-availability.type: kubernetes
    high-availability.storageDir: s3://state/ha
    state.checkpoints.dir: s3://state/checkpoints
    jobmanager.rpc.port: 7123
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: ports-and-services}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  flinkConfiguration:
    rest.port: 9081
    blob.server.port: 7124
    kubernetes.rest-service.exposed.type: Headless_ClusterIP
    kubernetes.rest-service.annotations: "example.com/url:'https://a.example.com',team:data"
    kubernetes.internal-service.annotations: team:data
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: placement}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  flinkConfiguration:
    kubernetes.jobmanager.labels: {team: data, app: ignored}
    kubernetes.jobmanager.annotations: a:1,b:2
    kubernetes.jobmanager.node-selector: pool:steady
    kubernetes.jobmanager.service-account: executor
    kubernetes.jobmanager.tolerations:
      - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      - key:gpu,operator:Equal,value:a100,effect:NoSchedule
    kubernetes.container.image.pull-secrets: [first, second]
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: secrets-and-variables}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  flinkConfiguration:
    kubernetes.secrets: keys:/etc/keys,db:/etc/db
    kubernetes.env.secretKeyRef: env:PASSWORD,secret:db,key:password;env:USER,secret:db,key:user
    kubernetes.hadoop.conf.config-map.name: hadoop
    kubernetes.flink.log.dir: /var/log/flink
    kubernetes.flink.conf.dir: /etc/flink
    kubernetes.entry.path: /start.sh
    kubernetes.jobmanager.entrypoint.args: --verbose
    containerized.master.env.REGION: north
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: host-network}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  flinkConfiguration: {kubernetes.hostnetwork.enabled: true}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: logging}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  jobManager: {resource: {memory: 1024m}}
  taskManager: {resource: {memory: 2g}}
  logConfiguration: {logback-console.xml: "<configuration/>", log4j-console.properties: "a = ${sys:log.file}"}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: templates}
spec:
  flinkVersion: $VERSION
  image: registry.example.com/meter:1
  serviceAccount: driver
  job: {jarURI: "local:///opt/flink/usrlib/meter.jar"}
  jobManager:
    resource: {memory: 1024m}
    podTemplate:
      apiVersion: v1
      kind: Pod
      metadata: {labels: {team: data}, annotations: {note: kept}}
      spec:
        priorityClassName: batch
        tolerations: [{key: spot, operator: Exists}]
        volumes: [{name: scratch, emptyDir: {}}]
        initContainers: [{name: fetch, image: fetch}]
        containers:
          - name: flink-main-container
            image: replaced
            command: [replaced]
            env: [{name: A, value: b}]
            ports: [{name: metrics, containerPort: 9249}]
            volumeMounts: [{name: scratch, mountPath: /scratch}]
            resources: {requests: {cpu: "7", ephemeral-storage: 1Gi}}
          - {name: proxy, image: proxy}
  taskManager:
    resource: {memory: 2g}
    podTemplate:
      apiVersion: v1
      kind: Pod
      metadata: {labels: {team: data}}
      spec: {nodeSelector: {pool: spot}, containers: [{name: flink-main-container, env: [{name: A, value: "on"}]}]}
