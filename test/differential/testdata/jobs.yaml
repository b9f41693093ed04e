# Each job is launched on every Spark version under test, which replaces $VERSION.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: plain-jvm}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: plain-python}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.py
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: plain-r}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.R
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: class-on-the-class-path}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: spark-internal
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: arguments}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  arguments: ["--day", "", "two words", "$(HOME)", "it's \"quoted\"", "größe", "--conf"]
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: proxy-user}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  proxyUser: analyst
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sizes}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.py
  driver: {memory: 4097m, cores: 2, coreRequest: 500m, coreLimit: "2.5"}
  executor: {memory: 3G, memoryOverhead: 700m, instances: 7, cores: 4, coreLimit: 4100m}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: overhead-factors}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  memoryOverheadFactor: "0.29"
  driver: {memory: 6g}
  sparkConf: {spark.executor.memoryOverheadFactor: "0.15", spark.memory.offHeap.enabled: "true", spark.memory.offHeap.size: 1g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: driver-overhead-factor}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.py
  driver: {memory: 10g}
  sparkConf: {spark.driver.memoryOverheadFactor: "0.07", spark.executor.pyspark.memory: 256m}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: least-overhead}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf: {spark.driver.minMemoryOverhead: 600m}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: bare-sizes}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {memory: "2048", memoryOverhead: "100"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: images}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  imagePullPolicy: Always
  imagePullSecrets: [first, second]
  driver: {image: "registry.example.com/driver:{{SPARK_VERSION}}"}
  executor: {image: registry.example.com/executor:2}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: accounts}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {serviceAccount: driver}
  executor: {serviceAccount: executor}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: labels, labels: {team: data, kueue.x-k8s.io/queue-name: main}}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver:
    labels: {tier: gold}
    annotations: {example.com/run: "{{APP_ID}}/{{EXECUTOR_ID}}", note: "a: b"}
    serviceLabels: {exposed: "no"}
    serviceAnnotations: {example.com/owner: data}
  executor: {instances: 1, labels: {tier: bronze}, annotations: {example.com/id: "{{EXECUTOR_ID}}"}}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: placement}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  nodeSelector: {pool: batch, zone: a}
  sparkConf: {spark.kubernetes.driver.node.selector.zone: b, spark.kubernetes.scheduler.name: packer}
  driver:
    priorityClassName: batch
    tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {a: b}}}]}}
  executor: {schedulerName: spreader, nodeSelector: {disk: ssd}}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: ports}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf:
    spark.driver.port: "7100"
    spark.driver.blockManager.port: "7101"
    spark.ui.port: "4050"
    spark.connect.grpc.binding.port: "15100"
  driver: {ports: [{name: debug, containerPort: 5005, protocol: TCP}]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: shared-block-manager-port}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf: {spark.blockManager.port: "7200"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: ip-families}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf: {spark.kubernetes.driver.service.ipFamilyPolicy: PreferDualStack, spark.kubernetes.driver.service.ipFamilies: IPv4}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: environment}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.py
  driver:
    envVars: {MODE: fast, EMPTY: ""}
    envSecretKeyRefs: {PASSWORD: {name: database, key: password}}
    envFrom: [{configMapRef: {name: settings}}]
  executor: {envVars: {MODE: slow}}
  sparkConf: {spark.pyspark.python: /usr/bin/python3.11, spark.pyspark.driver.python: /opt/venv/bin/python}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: secrets}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver:
    secrets:
      - {name: cloud, path: /mnt/cloud, secretType: GCPServiceAccount}
      - {name: tokens, path: /mnt/tokens, secretType: HadoopDelegationToken}
  executor: {secrets: [{name: plain, path: /mnt/plain, secretType: Generic}]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: volumes-in-properties}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf:
    spark.kubernetes.driver.volumes.hostPath.host.mount.path: /mnt/host
    spark.kubernetes.driver.volumes.hostPath.host.mount.readOnly: "true"
    spark.kubernetes.driver.volumes.hostPath.host.options.path: /srv/data
    spark.kubernetes.driver.volumes.hostPath.host.options.type: Directory
    spark.kubernetes.driver.volumes.emptyDir.fast.mount.path: /mnt/fast
    spark.kubernetes.driver.volumes.emptyDir.fast.mount.subPathExpr: $(SPARK_USER)
    spark.kubernetes.driver.volumes.emptyDir.fast.options.medium: Memory
    spark.kubernetes.driver.volumes.emptyDir.fast.options.sizeLimit: 1Gi
    spark.kubernetes.driver.volumes.nfs.shared.mount.path: /mnt/shared
    spark.kubernetes.driver.volumes.nfs.shared.mount.subPath: team
    spark.kubernetes.driver.volumes.nfs.shared.options.server: nfs.example.com
    spark.kubernetes.driver.volumes.nfs.shared.options.path: /export
    spark.kubernetes.driver.volumes.persistentVolumeClaim.kept.mount.path: /mnt/kept
    spark.kubernetes.driver.volumes.persistentVolumeClaim.kept.mount.readOnly: "true"
    spark.kubernetes.driver.volumes.persistentVolumeClaim.kept.options.claimName: kept
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: on-demand-claims}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf:
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.mount.path: /scratch
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.claimName: OnDemand
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.storageClass: fast
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.sizeLimit: 20Gi
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.label.backup: never
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.annotation.note: scratch
    spark.kubernetes.driver.volumes.persistentVolumeClaim.named.mount.path: /named
    spark.kubernetes.driver.volumes.persistentVolumeClaim.named.options.claimName: named
    spark.kubernetes.driver.volumes.persistentVolumeClaim.named.options.storageClass: slow
    spark.kubernetes.driver.volumes.persistentVolumeClaim.named.options.sizeLimit: 5Gi
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: old-access-mode}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  volumes: [{name: spark-local-dir-1, persistentVolumeClaim: {claimName: OnDemand}}]
  driver: {volumeMounts: [{name: spark-local-dir-1, mountPath: /scratch}]}
  sparkConf:
    spark.kubernetes.legacy.useReadWriteOnceAccessMode: "true"
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.storageClass: fast
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.sizeLimit: 1Gi
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: local-dirs}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf: {spark.local.dir: "/mnt/one,/mnt/two", spark.kubernetes.local.dirs.tmpfs: "true"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: typed-volumes}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  volumes:
    - {name: spark-local-dir-a, emptyDir: {sizeLimit: 2Gi}}
    - {name: tmp, hostPath: {path: /tmp, type: Directory}}
  driver:
    volumeMounts: [{name: spark-local-dir-a, mountPath: /scratch}, {name: tmp, mountPath: /tmp}]
    configMaps: [{name: lookup.tables, path: /etc/lookup}]
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: hadoop}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  hadoopConf: {fs.defaultFS: "file:///", fs.s3a.path.style.access: "true"}
  sparkConf: {spark.kubernetes.hadoop.configMapName: hadoop}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: kerberos-tokens}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf:
    spark.kubernetes.kerberos.krb5.configMapName: krb5
    spark.kubernetes.kerberos.tokenSecret.name: tokens
    spark.kubernetes.kerberos.tokenSecret.itemKey: hdfs
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: kerberos-keytab}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  sparkConf: {spark.kerberos.principal: tally@EXAMPLE.COM, spark.kerberos.keytab: "local:///mnt/keys/tally.keytab"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: dependencies}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  deps:
    jars: ["local:///srv/a.jar", "https://files.example.com/b.jar"]
    files: ["local:///srv/lookup.csv"]
    archives: ["local:///srv/env.tar.gz#env"]
    repositories: ["https://maven.example.com"]
    excludePackages: ["com.example:old"]
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: python-dependencies}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainApplicationFile: https://files.example.com/tally.py
  pythonVersion: "3"
  deps: {pyFiles: ["local:///srv/lib.zip", "https://files.example.com/more.py"], jars: ["local:///srv/a.jar"]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: jar-in-the-working-directory}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///opt/spark/work-dir/tally.jar
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: dynamic-allocation}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  dynamicAllocation: {enabled: true, initialExecutors: 2, minExecutors: 1, maxExecutors: 9, shuffleTrackingTimeout: 60000}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: awkward-properties}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {javaOptions: "-Da=b -Dc=\"d e\" -XX:+UseG1GC"}
  sparkConf:
    spark.tally.lines: "one\ntwo\tthree\\four"
    spark.tally.marks: "#! a=b: ${x} größe 数"
    "spark.tally.odd key:": ""
    fs.s3a.endpoint: dropped
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: template}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver:
    template:
      metadata: {labels: {from: template}, annotations: {from: template}}
      spec:
        restartPolicy: Always
        enableServiceLinks: true
        nodeSelector: {pool: template}
        imagePullSecrets: [{name: from-template}]
        volumes: [{name: cache, emptyDir: {}}]
        initContainers: [{name: warm, image: "warm:1", volumeMounts: [{name: cache, mountPath: /cache}]}]
        containers:
          - name: main
            image: ignored:1
            command: [/opt/start]
            args: [--verbose]
            env: [{name: SPARK_USER, value: template}]
            resources: {requests: {cpu: "9", ephemeral-storage: 1Gi}, limits: {memory: 9Gi, cpu: "3"}}
            volumeMounts: [{name: cache, mountPath: /cache}]
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sidecars}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {sidecars: [{name: proxy, image: "proxy:1"}], shareProcessNamespace: true}
  executor: {sidecars: [{name: proxy, image: "proxy:1"}], terminationGracePeriodSeconds: 90}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: security}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver:
    hostNetwork: true
    podSecurityContext: {runAsUser: 185, fsGroup: 185}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    hostAliases: [{ip: 192.0.2.1, hostnames: [metastore]}]
    dnsConfig: {options: [{name: ndots, value: "2"}]}
    lifecycle: {preStop: {exec: {command: [/bin/flush]}}}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: devices}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {gpu: {name: example.com/fpga, quantity: 1}}
  sparkConf:
    spark.driver.resource.gpu.amount: "2"
    spark.driver.resource.gpu.vendor: nvidia.com
    spark.driver.resource.gpu.discoveryScript: /opt/gpus.sh
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: own-names}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
  driver: {podName: tally-main}
  sparkConf: {spark.app.name: "9 My_App", spark.kubernetes.executor.podNamePrefix: tally}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: a-name-of-sixty-three-characters-which-is-the-most-that-can-be0}
spec:
  sparkVersion: $VERSION
  image: registry.example.com/tally:1
  mainClass: com.example.Tally
  mainApplicationFile: local:///srv/tally.jar
