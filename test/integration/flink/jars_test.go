//go:build integration

package flink_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/flink/artifact"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestSessionJarFromAnAllowedHost(t *testing.T) {
	jars := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer administrators" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprint(w, "jar")
	}))
	t.Cleanup(jars.Close)
	restricted := testenv.WithFlinkDefault(testenv.OperatorKeyPrefix+artifact.KeyRestrictHosts, "true")
	env := testenv.NewFlink(t, restricted)
	job := env.CreateSessionJob("", fmt.Sprintf("{job: {jarURI: %q}}", jars.URL))
	h.ExpectPhrases(
		t, job.AwaitReason("SubmissionFailed").Error, jars.URL, testenv.OperatorKeyPrefix+artifact.KeyAllowedHosts,
		"flink.defaultConfiguration",
	)

	env.StartOperator(
		restricted,
		testenv.WithFlinkDefault(testenv.OperatorKeyPrefix+artifact.KeyAllowedHosts, jars.URL),
		testenv.WithFlinkDefault(
			testenv.OperatorKeyPrefix+artifact.KeyHostHeaders, jars.URL+"=Authorization:Bearer administrators",
		),
	)
	id := job.AwaitRunning(1).JobStatus.JobID

	// A job that runs is left alone when its host is no longer allowed.
	env.StartOperator(restricted)
	job.Await("warned", func(s *h.FlinkStatus) bool {
		return strings.Contains(fmt.Sprint(s.Conditions), artifact.KeyAllowedHosts)
	})
	env.AwaitPolls()
	h.Expect(t, "the job's id", job.AwaitRunning(1).JobStatus.JobID, id)
	env.ExpectStarts("first empty", 0)
}

// The Service is headless, because nothing here routes a cluster IP.
func TestJobManagerIsReachedThroughItsOwnService(t *testing.T) {
	env := testenv.NewFlink(t, testenv.WithFlinkDefault(operatorconfig.KeyUseService, "true"))
	var byAddress atomic.Int32
	env.InterceptJobManagers(func(answer http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasPrefix(r.Host, "count-rest."+env.Namespace+".svc:") {
			byAddress.Add(1)
		}
		next.ServeHTTP(answer, r)
	})
	env.Count.Apply(
		testenv.SpecCluster, "flinkConfiguration: {kubernetes.rest-service.exposed.type: Headless_ClusterIP}",
	).AwaitRunning(1)
	env.CreateSessionJob("jar").AwaitRunning(1)

	ownedBy := func(apiVersion, kind string, owner metav1.Object) {
		service := &corev1.Service{}
		env.Get("count-rest", service)
		service.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: apiVersion, Kind: kind, Name: owner.GetName(), UID: owner.GetUID()},
		}
		h.Check(t, testenv.Cluster.Update(t.Context(), service))
	}
	for _, name := range []string{"stranger", "stoker-deletion-guard-other"} {
		h.Check(t, testenv.Cluster.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: env.Meta(name)}))
		ownedBy("v1", "ConfigMap", env.ConfigMap(name))
		env.AwaitThat(
			"a refusal of the Service",
			func() bool { return strings.Contains(env.Count.Describe(), "does not belong to this cluster") },
		)
		ownedBy("apps/v1", "Deployment", env.JobManagerDeployment())
		env.Count.AwaitRunning(1)
	}
	h.Expect(t, "requests without the Service's name", byAddress.Load(), 0)
	env.ExpectStarts("first empty", 0)
}
