package kubeflow_test

import (
	"encoding/json"
	"fmt"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func serverPlan(patch string) dialect.Plan {
	obj := newObject()
	obj.Spec = h.Must(jsonpatch.MergePatch([]byte(`{"sparkVersion": "4.1.2", "image": "spark"}`), []byte(h.JSON(patch))))
	return kubeflow.SparkConnect.Preview(kinds.DefaultSettings(), obj)
}

func TestServerHasThePreviousOperatorsNamesLabelsAndPorts(t *testing.T) {
	job := plans.DecodePlan(
		t,
		serverPlan(
			"{hadoopConf: {a: '1', spark.hadoop.b: '2'}, executor: {instances: 0}, "+
				"sparkConf: {spark.connect.grpc.binding.port: '1234'}}",
		),
	)
	h.Expect(t, "pod", fmt.Sprintln(job.Driver.Name, job.Driver.Labels["spark-role"], job.Driver.Spec.ServiceAccountName),
		"tally-server connect-server stoker-job-connect-tally\n")
	h.ExpectPhrases(t, job.Args(), "--class org.apache.spark.sql.connect.service.SparkConnectServer spark-internal")
	job.ExpectProperties("spark.hadoop.a", "1", "spark.hadoop.b", "2", "spark.executor.instances", "0",
		"spark.kubernetes.executor.label.sparkoperator.k8s.io/connect-name", "tally")
	h.Expect(t, "probe", job.Driver.Spec.Containers[0].ReadinessProbe.TCPSocket.Port.IntVal, 1234)
	var ports []string
	for _, port := range job.PersistentServices[0].Spec.Ports {
		ports = append(ports, fmt.Sprint(port.Name, ":", port.Port, "/", *port.AppProtocol))
	}
	h.Expect(t, "Service", fmt.Sprint(job.PersistentServices[0].Name, ports),
		"tally-server[driver-rpc:7078/tcp blockmanager:7079/tcp web-ui:4040/http spark-connect-server:1234/grpc]")
	for key, value := range job.PersistentServices[0].Spec.Selector {
		h.Expect(t, "the pod's "+key, job.Driver.Labels[key], value)
	}
	h.Expect(t, "findings", len(job.Findings), 0)
}

func TestServersTemplateWins(t *testing.T) {
	const template = "{spec: {containers: [{image: own, imagePullPolicy: Always, resources: {limits: {cpu: 1}}}]}}"
	job := plans.DecodePlan(t, serverPlan("{server: {cores: 4, memory: 2g, template: "+template+"}}"))
	container := job.Driver.Spec.Containers[0]
	h.Expect(t, "image", fmt.Sprintln(container.Image, container.ImagePullPolicy), "own Always\n")
	h.Expect(
		t,
		"resources",
		fmt.Sprintln(container.Resources.Requests.Cpu(), container.Resources.Limits.Cpu(), job.MemoryRequest()),
		"0 1 2432Mi\n",
	)
}

func TestServersTypedResourcesWinOverItsTemplate(t *testing.T) {
	const role = "{coreRequest: 500m, gpu: {name: a.com/gpu, quantity: 2}, " +
		"template: {spec: {containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 3}}}]}}}"
	job := plans.DecodePlan(t, serverPlan("{server: "+role+", executor: "+role+", deps: {packages: ['a:b:1']}}"))
	h.Expect(t, "resources", string(h.Must(json.Marshal(job.Driver.Spec.Containers[0].Resources))),
		`{"limits":{"a.com/gpu":"2","cpu":"3","memory":"1408Mi"},"requests":{"cpu":"500m","memory":"1408Mi"}}`)
	job.ExpectProperties("spark.kubernetes.executor.request.cores", "500m", "spark.kubernetes.executor.limit.cores",
		"3", "spark.executor.resource.gpu.vendor", "a.com", "spark.executor.resource.gpu.amount", "2",
		"spark.jars.packages", "a:b:1")
}

func TestOnlyAnEditOfThePodsReplacesAServer(t *testing.T) {
	base := serverPlan("{}")
	for edit, replaces := range map[string]bool{
		"{image: other}":             true,
		"{sparkVersion: 4.0.0}":      true,
		"{executor: {instances: 5}}": true,
		"{startDeadlineSeconds: 5}":  false,
		"{server: {service: {metadata: {name: own}, spec: {type: NodePort}}}}": false,
		"{server: {service: {spec: {type: ExternalName}}}}":                    true,
	} {
		h.Expect(t, edit, serverPlan(edit).Policy.Fingerprint != base.Policy.Fingerprint, replaces)
	}
}

func TestBadServerIsRefusedByName(t *testing.T) {
	for spec, field := range map[string]string{
		"{image: null}":                                                          "spec.server.image",
		"{server: {memory: lots}}":                                               "spec.server.memory",
		"{executor: {cores: two}}":                                               "spec.executor.cores",
		"{server: {service: {metadata: {name: A_B}}}}":                           "spec.server.service.metadata.name",
		"{server: {service: {spec: {type: ExternalName}}}}":                      "spec.type",
		"{dynamicAllocation: {enabled: true, minExecutors: 3, maxExecutors: 2}}": "spec.dynamicAllocation.minExecutors",
		"{server: {gpu: {name: gpu, quantity: 1}}}":                              "spec.server.gpu.name",
		"{sparkConf: {spark.kubernetes.namespace: other}}":                       "spark.kubernetes.namespace",
	} {
		h.ExpectPhrases(t, serverPlan(spec).Policy.SpecError, field)
	}
}
