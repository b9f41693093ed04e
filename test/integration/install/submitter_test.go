//go:build integration

package install_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/submitter"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// postSubmission returns the status and the body of the answer, or the error. The client has no certificate if
// identity is nil.
func postSubmission(
	s *testenv.Submitter,
	t *testing.T,
	identity map[string][]byte,
	id, namespace string,
	conf ...string,
) string {
	secure := &tls.Config{RootCAs: h.Must(cert.NewPoolFromBytes(s.ClientSecret["ca.crt"]))}
	if identity != nil {
		secure.Certificates = []tls.Certificate{h.Must(tls.X509KeyPair(identity["tls.crt"], identity["tls.key"]))}
	}
	request := submitter.Request{SubmissionID: id, Args: []string{"--deploy-mode", "cluster", "--name", "pi"}}
	const claim = "driver.volumes.persistentVolumeClaim.data."
	for _, setting := range slices.Concat([]string{
		"namespace=" + namespace, "container.image=spark", "driver.pod.name=pi-driver",
		claim + "mount.path=/data", claim + "options.claimName=OnDemand", claim + "options.storageClass=fast",
		claim + "options.sizeLimit=1Gi",
	}, conf) {
		request.Args = append(request.Args, "--conf", "spark.kubernetes."+setting)
	}
	request.Args = append(request.Args, "local:///pi.py")
	post := h.Must(
		http.NewRequestWithContext(
			t.Context(), http.MethodPost, s.URL, strings.NewReader(string(h.Must(json.Marshal(request)))),
		),
	)
	post.Header.Set("Content-Type", "application/json")
	post.Close = true
	response, err := submitter.NewHTTPClient(secure, h.WaitTimeout).Do(post)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	return response.Status + " " + string(h.Must(io.ReadAll(response.Body)))
}

// submittedObjectOwners returns the kind and the owner of each object that a submitter has created for pods.
func submittedObjectOwners(env *testenv.Env) string {
	return h.Must(
		testenv.Cluster.Kubectl(
			"", "get", "configmaps,services,persistentvolumeclaims", "--namespace", env.Namespace,
			"--field-selector=metadata.name!=kube-root-ca.crt", "--output",
			"jsonpath={range .items[*]}{.kind}:{.metadata.ownerReferences[*].name} {end}",
		),
	)
}

func awaitSubmittedObjects(env *testenv.Env, want string) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		if got := submittedObjectOwners(env); got != want {
			return fmt.Errorf("there are %q, want %q", got, want)
		}
		return nil
	})
}

func TestSubmitterIsClosedAndMakesEachDriverOnce(t *testing.T) {
	t.Parallel()
	env, other := testenv.NewIdle(t), testenv.NewIdle(t)
	s := env.InstallSubmitter("closed")
	_, stranger := h.MutualTLS("stranger")
	for _, identity := range []map[string][]byte{nil, stranger} {
		if answer := postSubmission(s, t, identity, "one", env.Namespace); !strings.HasPrefix(answer, "Post ") {
			t.Errorf("a client that is not known gets %s", answer)
		}
	}
	h.ExpectPhrases(t, postSubmission(s, t, s.ClientSecret, "one", other.Namespace), "403", "--namespaces")
	h.Expect(
		t, "may create pods elsewhere",
		testenv.CanI("closed", "closed-submitter", "create pods --namespace "+other.Namespace), false,
	)
	h.ExpectPhrases(
		t,
		postSubmission(s, t, s.ClientSecret, "one", env.Namespace, "driver.annotation.large="+strings.Repeat("x", 2<<20+1)),
		"413", "2097152 bytes",
	)
	h.ExpectPhrases(
		t, postSubmission(s, t, s.ClientSecret, "one", env.Namespace, "authenticate.driver.serviceAccountName=absent"),
		"403", "absent",
	)
	awaitSubmittedObjects(env, "")

	answers := make([]string, 4)
	var repeats sync.WaitGroup
	for i := range answers {
		repeats.Go(func() { answers[i] = postSubmission(s, t, s.ClientSecret, "two", env.Namespace) })
	}
	repeats.Wait()
	driver := testenv.AwaitObject(env, "pi-driver", "there", testenv.Exists[*corev1.Pod])
	for _, answer := range answers {
		h.ExpectPhrases(t, answer, string(driver.UID))
	}
	h.ExpectPhrases(
		t, postSubmission(s, t, s.ClientSecret, "two", env.Namespace), "200", string(driver.UID),
		`"duplicate_submission":true`,
	)
	h.ExpectPhrases(t, postSubmission(s, t, s.ClientSecret, "three", env.Namespace), "409", "DRIVER_POD_ALREADY_EXISTS")
	awaitSubmittedObjects(env, "ConfigMap:pi-driver Service:pi-driver PersistentVolumeClaim:pi-driver ")
	env.Delete(driver)
	awaitSubmittedObjects(env, "")
}

// withRemoteSubmitter makes the operator submit through a submitter in this process. The handler front gets each
// request first.
func withRemoteSubmitter(
	env *testenv.Env,
	front func(response http.ResponseWriter, request *http.Request, next http.Handler),
) testenv.OperatorOption {
	next := &submitter.Server{
		API:             h.Must(client.New(testenv.Cluster.Config, client.Options{})),
		Log:             logr.Discard(),
		Namespaces:      []string{env.Namespace},
		ServiceAccounts: rbac.DefaultServiceAccounts(),
		MaxRequestBytes: 1 << 20,
		MaxInFlight:     10,
	}
	service := httptest.NewServer(
		http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) { front(response, request, next) }),
	)
	env.T.Cleanup(service.Close)
	return func(o *testenv.Operator) {
		o.Options.Settings.RemoteSubmit, o.Options.DriverGrace = &kinds.RemoteSubmit{
			Master: testenv.Cluster.Config.Host,
		}, time.Second
		o.Options.Submitter = &submitter.Client{
			URL:      service.URL + submitter.Route,
			HTTP:     submitter.NewHTTPClient(nil, h.WaitTimeout),
			MaxTries: 2,
			Backoff:  time.Millisecond,
			Clock:    clock.RealClock{},
		}
	}
}

func TestSubmitterThatHangsKeepsNoStatusWaiting(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	var hangs atomic.Bool
	arrived, released := make(chan struct{}, 1), make(chan struct{})
	env.StartOperator(
		testenv.WithOneWorker,
		withRemoteSubmitter(env, func(response http.ResponseWriter, request *http.Request, next http.Handler) {
			if hangs.Swap(false) {
				arrived <- struct{}{}
				<-released
			}
			next.ServeHTTP(response, request)
		}),
	)
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	driver := env.RunJob("first", "{}")
	hangs.Store(true)
	env.CreateJob("second", "{}")
	<-arrived
	env.ExitPod(driver, 0)
	env.AwaitState("first", "COMPLETED")

	// The pod of an attempt that has been given up goes as soon as it comes.
	env.EditJob("second", "{arguments: [again]}")
	env.Await(
		"second", "at its second attempt",
		func(j *v1beta2.SparkApplication) bool { return consumers.NewestAttempt(j).Number == 2 },
	)
	release()
	env.RunPod(env.AwaitDriver("second", 2))
	env.AwaitState("second", "RUNNING")
}

func TestJobOutlastsASubmittersOutageAndItsLostAnswer(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	var isUp atomic.Bool
	env.StartOperator(
		withRemoteSubmitter(env, func(response http.ResponseWriter, request *http.Request, next http.Handler) {
			if isUp.Load() {
				next.ServeHTTP(httptest.NewRecorder(), request)
			}
			response.WriteHeader(http.StatusBadGateway)
		}),
	)
	env.CreateJob("pi", "{}")
	env.AwaitReason("pi", "SubmitterUnavailable")
	isUp.Store(true)
	env.ExitPod(env.AwaitDriver("pi", 1), 0)
	env.AwaitState("pi", "COMPLETED")
	env.ExpectStates("pi", "SUBMITTED", "COMPLETED")
}

func TestSubmittersRefusalAndItsEmptySuccessFailTheSubmission(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	env.StartOperator(withRemoteSubmitter(env, func(response http.ResponseWriter, request *http.Request, _ http.Handler) {
		if strings.Contains(string(h.Must(io.ReadAll(request.Body))), testenv.SecretValue) {
			response.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(
			response,
			`{"error_code": "INVALID_SPARK_SUBMIT_ARGS", "message": "no such login: `+testenv.SecretValue+`"}`,
		)
	}))
	env.CreateJob("refused", "{sparkConf: {spark.db.login: "+testenv.SecretValue+"}}")
	message := env.AwaitState("refused", "FAILED").Status.AppState.ErrorMessage
	h.Expect(
		t, message+" quotes the submitter, and no value",
		strings.Contains(message, "no such login") && !strings.Contains(message, testenv.SecretValue), true,
	)
	env.CreateJob("forgotten", "{}")
	h.ExpectPhrases(
		t, env.AwaitState("forgotten", "FAILED").Status.AppState.ErrorMessage, "reported success", "no driver pod",
	)
}
