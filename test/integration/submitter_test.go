//go:build integration

package integration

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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/spark"
	"stoker.dev/stoker/internal/submitter"
	h "stoker.dev/stoker/test/harness"
)

// submitterProcess is a release's submitter, with the data of the Secret "client".
type submitterProcess struct {
	url    string
	client map[string][]byte
}

// startSubmitter is for a release whose submitter.tlsSecret is "server".
func (r *release) startSubmitter() *submitterProcess {
	address := h.FreeAddress(r.t)
	ofServer, ofClient := h.MutualTLS(r.name)
	for name, data := range map[string]map[string][]byte{"server": ofServer, "client": ofClient} {
		h.Check(r.t, plane.Create(r.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name}, Data: data}))
	}
	r.serve(&process{}, r.pod("manifest", "Deployment", r.name+"-submitter"), "--bind-address", address)
	return &submitterProcess{url: "https://" + address + submitter.Route, client: ofClient}
}

func (w *world) installSubmitter(name string) *submitterProcess {
	return install(w.t, name, "watchNamespaces={"+w.namespace+"}", "webhook.enabled=false,apis.flink=false",
		"submitter.enabled=true,submitter.tlsSecret=server,submitter.namespaces={"+w.namespace+"}").startSubmitter()
}

// post returns the status and the body of the answer, or the error. The client has no certificate if identity is nil.
func (s *submitterProcess) post(t *testing.T, identity map[string][]byte, id, namespace string, conf ...string) string {
	secure := &tls.Config{RootCAs: h.Must(cert.NewPoolFromBytes(s.client["ca.crt"]))}
	if identity != nil {
		secure.Certificates = []tls.Certificate{h.Must(tls.X509KeyPair(identity["tls.crt"], identity["tls.key"]))}
	}
	request := submitter.Request{SubmissionID: id, Args: []string{"--deploy-mode", "cluster", "--name", "pi"}}
	const claim = "driver.volumes.persistentVolumeClaim.data."
	for _, setting := range slices.Concat([]string{
		"namespace=" + namespace, "container.image=spark", "driver.pod.name=pi-driver",
		claim + "mount.path=/data", claim + "options.claimName=OnDemand", claim + "options.storageClass=fast", claim + "options.sizeLimit=1Gi",
	}, conf) {
		request.Args = append(request.Args, "--conf", "spark.kubernetes."+setting)
	}
	request.Args = append(request.Args, "local:///pi.py")
	post := h.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, s.url, strings.NewReader(string(h.Must(json.Marshal(request))))))
	post.Header.Set("Content-Type", "application/json")
	post.Close = true
	response, err := submitter.NewHTTPClient(secure, h.Patience).Do(post)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	return response.Status + " " + string(h.Must(io.ReadAll(response.Body)))
}

// mounted returns the owners of all that a submitter has made for pods.
func (w *world) mounted() string {
	return h.Must(plane.Kubectl("", "get", "configmaps,services,persistentvolumeclaims", "--namespace", w.namespace,
		"--field-selector=metadata.name!=kube-root-ca.crt", "--output", "jsonpath={range .items[*]}{.kind}:{.metadata.ownerReferences[*].name} {end}"))
}

func (w *world) awaitMounted(want string) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		if got := w.mounted(); got != want {
			return fmt.Errorf("there are %q, want %q", got, want)
		}
		return nil
	})
}

func TestSubmitterIsClosedAndMakesEachDriverOnce(t *testing.T) {
	t.Parallel()
	w, other := newIdleWorld(t), newIdleWorld(t)
	s := w.installSubmitter("closed")
	_, stranger := h.MutualTLS("stranger")
	for _, identity := range []map[string][]byte{nil, stranger} {
		if answer := s.post(t, identity, "one", w.namespace); !strings.HasPrefix(answer, "Post ") {
			t.Errorf("a client that is not known gets %s", answer)
		}
	}
	expectPhrases(t, s.post(t, s.client, "one", other.namespace), "403", "--namespaces")
	expect(t, "may create pods elsewhere", may("closed", "closed-submitter", "create pods --namespace "+other.namespace), false)
	expectPhrases(t, s.post(t, s.client, "one", w.namespace, "driver.annotation.large="+strings.Repeat("x", 2<<20+1)), "413", "2097152 bytes")
	expectPhrases(t, s.post(t, s.client, "one", w.namespace, "authenticate.driver.serviceAccountName=absent"), "403", "absent")
	w.awaitMounted("")

	answers := make([]string, 4)
	var repeats sync.WaitGroup
	for i := range answers {
		repeats.Go(func() { answers[i] = s.post(t, s.client, "two", w.namespace) })
	}
	repeats.Wait()
	driver := awaitObject(w, "pi-driver", "there", exists[*corev1.Pod])
	for _, answer := range answers {
		expectPhrases(t, answer, string(driver.UID))
	}
	expectPhrases(t, s.post(t, s.client, "two", w.namespace), "200", string(driver.UID), `"duplicate_submission":true`)
	expectPhrases(t, s.post(t, s.client, "three", w.namespace), "409", "DRIVER_POD_ALREADY_EXISTS")
	w.awaitMounted("ConfigMap:pi-driver Service:pi-driver PersistentVolumeClaim:pi-driver ")
	w.delete(driver)
	w.awaitMounted("")
}

// delegating has the operator submit to a submitter in this process, behind a handler that gets each request first.
func (w *world) delegating(front func(response http.ResponseWriter, request *http.Request, next http.Handler)) func(*operator) {
	next := &submitter.Server{
		API: h.Must(client.New(plane.Config, client.Options{})), Log: logr.Discard(), Namespaces: []string{w.namespace},
		Accounts: access.DefaultAccounts(), MostBytes: 1 << 20, MostAtOnce: 10,
	}
	service := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) { front(response, request, next) }))
	w.t.Cleanup(service.Close)
	return func(o *operator) {
		o.options.Settings.Delegation, o.options.DriverGrace = &spark.Delegation{Master: plane.Config.Host}, time.Second
		o.options.Submitter = &submitter.Client{
			URL: service.URL + submitter.Route, HTTP: submitter.NewHTTPClient(nil, h.Patience), Tries: 2, Backoff: time.Millisecond, Clock: clock.RealClock{},
		}
	}
}

// Fault 15.
func TestSubmitterThatHangsKeepsNoStatusWaiting(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	var hangs atomic.Bool
	arrived, released := make(chan struct{}, 1), make(chan struct{})
	w.start(oneWorker, w.delegating(func(response http.ResponseWriter, request *http.Request, next http.Handler) {
		if hangs.Swap(false) {
			arrived <- struct{}{}
			<-released
		}
		next.ServeHTTP(response, request)
	}))
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	driver := w.running("first", "{}")
	hangs.Store(true)
	w.apply("second", "{}")
	<-arrived
	w.exit(driver, 0)
	w.AwaitState("first", "COMPLETED")

	// The pod of an attempt that has been given up goes as soon as it comes.
	w.edit("second", "{arguments: [again]}")
	w.Await("second", "at its second attempt", func(j *job) bool { return newest(j).Number == 2 })
	release()
	w.run(w.driver("second", 2))
	w.AwaitState("second", "RUNNING")
}

func TestJobOutlastsASubmittersOutageAndItsLostAnswer(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	var isUp atomic.Bool
	w.start(w.delegating(func(response http.ResponseWriter, request *http.Request, next http.Handler) {
		if isUp.Load() {
			next.ServeHTTP(httptest.NewRecorder(), request)
		}
		response.WriteHeader(http.StatusBadGateway)
	}))
	w.apply("pi", "{}")
	w.awaitReason("pi", "SubmitterUnavailable")
	isUp.Store(true)
	w.exit(w.driver("pi", 1), 0)
	w.AwaitState("pi", "COMPLETED")
	w.ExpectStates("pi", "SUBMITTED", "COMPLETED")
}

func TestSubmittersRefusalAndItsEmptySuccessFailTheSubmission(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	w.start(w.delegating(func(response http.ResponseWriter, request *http.Request, _ http.Handler) {
		if strings.Contains(string(h.Must(io.ReadAll(request.Body))), confidential) {
			response.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(response, `{"error_code": "INVALID_SPARK_SUBMIT_ARGS", "message": "no such login: `+confidential+`"}`)
	}))
	w.apply("refused", "{sparkConf: {spark.db.login: "+confidential+"}}")
	message := w.AwaitState("refused", "FAILED").Status.AppState.ErrorMessage
	expect(t, message+" quotes the submitter, and no value", strings.Contains(message, "no such login") && !strings.Contains(message, confidential), true)
	w.apply("forgotten", "{}")
	expectPhrases(t, w.AwaitState("forgotten", "FAILED").Status.AppState.ErrorMessage, "reported success", "no driver pod")
}
