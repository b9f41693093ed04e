//go:build integration

package integration

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/webhook"
	h "stoker.dev/stoker/test/harness"
)

// awaitRefusal waits until the webhook is in force. Until then the bad job is let through, to no effect.
func (w *world) awaitRefusal() {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		err := plane.Create(w.t.Context(), h.RawJob(w.namespace, "probe", "{driver: {memory: plenty}}"), client.DryRunAll)
		if err == nil || !strings.Contains(err.Error(), "spec.driver.memory") {
			return errors.Join(errors.New("a bad job is not refused by name"), err)
		}
		return nil
	})
}

// Fault 14.
func TestWebhookRefusesAndWarnsAndFailsOpen(t *testing.T) {
	t.Parallel()
	w, unwatched := newIdleWorld(t), newIdleWorld(t)
	r := install(t, "validating", "watchNamespaces={"+w.namespace+"}", "allowedJobAccounts={spark}")
	h.Check(t, w.tryApply("old", "{driver: {memory: plenty}}"))
	server := r.startWebhook()
	h.AwaitPage(t, server.probes, "/readyz", "ok")
	w.awaitRefusal()

	expectPhrases(t, fmt.Sprint(w.tryApply("strong", "{driver: {serviceAccount: admin}}")), "spec.driver.serviceAccount", `"admin"`, "holds spark")
	h.Check(t, unwatched.tryApply("elsewhere", "{driver: {memory: plenty}}"))
	_, err := plane.Kubectl(string(h.Must(h.RawJob(w.namespace, "odd", "{mode: client}").MarshalJSON())), "apply", "--warnings-as-errors", "--filename", "-")
	expectPhrases(t, fmt.Sprint(err), "Warning: spec.mode")
	w.edit("old", "{suspend: true}")

	server.stop()
	h.Check(t, w.tryApply("unchecked", "{driver: {memory: plenty}}"))
}

func TestWebhookHoldsJobsToTheirQuota(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "frugal", "watchNamespaces={"+w.namespace+"}", "webhook.resourceQuotaEnforcement=true")
	r.startWebhook()
	w.awaitRefusal()
	w.limit(corev1.ResourceList{"requests.memory": resource.MustParse("1792Mi")})

	const small = "driver: {memory: 512m}, executor: {memory: 512m, instances: %d}"
	w.apply("fits", "{"+fmt.Sprintf(small, 1)+"}")
	w.apply("queued", "{suspend: true, "+fmt.Sprintf(small, 2)+"}")
	expectPhrases(t, fmt.Sprint(w.tryApply("large", "{"+fmt.Sprintf(small, 2)+"}")), "requests.memory", "2688Mi", "quota")

	schedule, server := h.RawSchedule(w.namespace, "never", "{schedule: sometimes}"), h.RawServer(w.namespace, "sql", "{server: {memory: plenty}}")
	expectPhrases(t, fmt.Sprint(plane.Create(t.Context(), schedule), plane.Create(t.Context(), server)), "spec.schedule", "spec.server.memory")
	h.Must(r.test())
}

// servedUntil returns when the certificate at an address runs out.
func servedUntil(t *testing.T, address string) (time.Time, error) {
	connection, err := (&tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true}}).DialContext(t.Context(), "tcp", address)
	if err != nil {
		return time.Time{}, err
	}
	defer connection.Close()
	return connection.(*tls.Conn).ConnectionState().PeerCertificates[0].NotAfter, nil
}

func awaitCertificate(t *testing.T, address string, fewestDays, mostDays float64) {
	t.Helper()
	h.Eventually(t, func() error {
		until, err := servedUntil(t, address)
		if days := time.Until(until).Hours() / 24; err == nil && (days < fewestDays || days > mostDays) {
			return fmt.Errorf("the certificate lasts %.0f days", days)
		}
		return err
	})
}

func TestOwnCertificateIsRenewedWithoutARestart(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "renewing", "watchNamespaces={"+w.namespace+"}")
	clock, replicas := &operator{}, []string{r.webhook, h.FreeAddress(t)}
	clock.ahead.Store(int64(-300 * 24 * time.Hour))
	for _, address := range replicas {
		renewer := &webhook.Renewer{
			API: h.Must(client.New(plane.As(r.name, r.name+"-webhook"), client.Options{})), Clock: clock, Interval: 100 * time.Millisecond,
			Secret: client.ObjectKey{Namespace: r.name, Name: r.name + "-webhook"}, Configuration: r.name + "." + r.name, Host: "renewing-webhook.renewing.svc",
		}
		ctx, stop := context.WithCancel(context.Background())
		stopped := make(chan error)
		go func() {
			stopped <- webhook.Run(ctx, webhook.Options{
				Kinds: apis.All(), Settings: dialect.DefaultSettings(), Certificates: renewer, Address: address, ProbeAddress: "0",
				Metrics: metricsserver.Options{BindAddress: "0"},
			})
		}()
		t.Cleanup(func() { stop(); h.Check(t, <-stopped) })
		awaitCertificate(t, address, 60, 70)
	}
	w.awaitRefusal()

	clock.ahead.Store(0)
	for _, address := range replicas {
		awaitCertificate(t, address, 360, 370)
	}
	w.awaitRefusal()
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	h.Check(t, plane.Get(t.Context(), client.ObjectKey{Name: r.name + "." + r.name}, configuration))
	expect(t, "certificates that are trusted", len(h.Must(cert.ParseCertsPEM(configuration.Webhooks[0].ClientConfig.CABundle))), 2)
}

func TestCertManagersFilesAreReadAgainWithoutARestart(t *testing.T) {
	t.Parallel()
	var pod *corev1.Pod
	var kinds []string
	for _, document := range h.Must(renderChart("webhook.certManager.enabled=true")) {
		if name := decode[metav1.PartialObjectMetadata](document).Name; strings.HasSuffix(name, "-webhook") && document.Kind != "Pod" {
			kinds = append(kinds, document.Kind)
			if document.Kind == "Deployment" {
				pod = podOf(document)
			}
		}
	}
	expect(t, "the webhook's objects", fmt.Sprint(kinds), "[ServiceAccount Service Deployment Certificate Issuer]")

	folder, address := t.TempDir(), h.FreeAddress(t)
	issue := func(days int) {
		options := cert.SelfSignedCertKeyOptions{Host: "webhook", MaxAge: time.Duration(days) * 24 * time.Hour}
		certificate, key, err := cert.GenerateSelfSignedCertKeyWithOptions(options)
		h.Check(t, errors.Join(err, os.WriteFile(filepath.Join(folder, "tls.key"), key, 0o600), os.WriteFile(filepath.Join(folder, "tls.crt"), certificate, 0o600)))
	}
	issue(10)
	_, port, _ := net.SplitHostPort(address)
	// It needs no permission, so any account will do.
	pod.Namespace, pod.Spec.ServiceAccountName = "default", "default"
	(&release{t: t}).serve(&process{}, pod, "--webhook-host=127.0.0.1", "--webhook-port", port, "--webhook-cert-dir", folder)
	awaitCertificate(t, address, 9, 10)
	issue(90)
	awaitCertificate(t, address, 89, 90)
}

// The operator's flags, the webhook and the confinement must all mean the same namespaces.
func TestScopeIsTheSameEverywhere(t *testing.T) {
	t.Parallel()
	namespaces := map[string]labels.Set{"a": {}, "123": {}, "true": {}, "12345678": {}, "data": {"team": "data", "tier": "1"}, "web": {"team": "web"}}
	for values, want := range map[string]string{
		"{}":                     "123 12345678 a data true web",
		"{watchNamespaces: [a]}": "a",
		"{watchNamespaces: [123, true, 12345678, a]}":                 "123 12345678 a true",
		"{watchNamespaces: ['123', 'true']}":                          "123 true",
		"{watchNamespaceSelector: team=data}":                         "data",
		"{watchNamespaceSelector: 'team in (data, web), !tier'}":      "web",
		"{watchNamespaceSelector: 'team, team != web, tier == 1'}":    "data",
		"{watchNamespaceSelector: {matchLabels: {tier: 1}}}":          "data",
		"{watchNamespaces: [123, web], watchNamespaceSelector: team}": "123 data web",
		"{watchNamespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [web]}, {key: team, operator: Exists}]}}": "data",
	} {
		file := filepath.Join(t.TempDir(), "values.yaml")
		h.Check(t, os.WriteFile(file, []byte(values), 0o600))
		scopes := map[string][]labels.Selector{}
		add := func(user string, selector *metav1.LabelSelector) {
			scopes[user] = append(scopes[user], h.Must(metav1.LabelSelectorAsSelector(selector)))
		}
		for _, document := range h.Must(renderWith("--values", file)) {
			switch document.Kind {
			case "ValidatingWebhookConfiguration":
				for _, hook := range decode[admissionregistrationv1.ValidatingWebhookConfiguration](document).Webhooks {
					add("webhook", hook.NamespaceSelector)
				}
			case "ValidatingAdmissionPolicyBinding":
				add("confinement", decode[admissionregistrationv1.ValidatingAdmissionPolicyBinding](document).Spec.MatchResources.NamespaceSelector)
			case "Deployment":
				if args := podOf(document).Spec.Containers[0].Args; args[0] == "controller" {
					scopes["operator"] = scopeOf(args)
				}
			}
		}
		for _, user := range []string{"webhook", "confinement", "operator"} {
			var covered []string
			for _, name := range slices.Sorted(maps.Keys(namespaces)) {
				all := labels.Merge(namespaces[name], labels.Set{corev1.LabelMetadataName: name})
				if slices.ContainsFunc(scopes[user], func(s labels.Selector) bool { return s.Matches(all) }) {
					covered = append(covered, name)
				}
			}
			expect(t, "the "+user+"'s namespaces under "+values, strings.Join(covered, " "), want)
		}
	}
}

func scopeOf(args []string) (selectors []labels.Selector) {
	for _, arg := range args {
		if list, ok := strings.CutPrefix(arg, "--namespaces="); ok {
			selectors = append(selectors, h.Must(labels.Parse(corev1.LabelMetadataName+" in ("+list+")")))
		} else if selector, ok := strings.CutPrefix(arg, "--namespace-selector="); ok {
			selectors = append(selectors, h.Must(labels.Parse(selector)))
		}
	}
	if selectors == nil {
		return []labels.Selector{labels.Everything()}
	}
	return selectors
}

func (r *release) startWebhook(more ...string) *process {
	_, port, _ := net.SplitHostPort(r.webhook)
	return r.serve(&process{}, r.pod("manifest", "Deployment", r.name+"-webhook"), append(more, "--webhook-host=127.0.0.1", "--webhook-port", port)...)
}
