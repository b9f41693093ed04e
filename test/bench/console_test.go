//go:build bench

package bench

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

var (
	consoleList    = h.NewTarget("The console's list of 10,000 jobs for 100 viewers, p99", h.Under, 200, "%.0f ms")
	consoleWatches = h.NewTarget("Watches that those viewers add", h.Under, 1, "%.0f")
	consoleMemory  = h.NewTarget("Peak memory of the Stoker server with those viewers", h.Under, 500, "%.0f MiB")
)

const (
	consoleViewers = 100
	// listInterval is how often the page's script asks for the list.
	listInterval = 2 * time.Second
)

// createRunningJobs creates jobs with the status that the operator has written for one, which is quicker than running
// all of them.
func (s *environment) createRunningJobs(namespaces []string, count int) {
	(&fakeKubelet{}).start(s)
	o, model := s.startOperator(), h.RawJob(s.namespace, "model", spec)
	h.Check(s, s.Create(s.ctx, model))
	o.awaitRunning(1)
	o.stop(syscall.SIGTERM)
	h.Check(s, s.Get(s.ctx, client.ObjectKeyFromObject(model), model))

	s.forEach(count, clients, func(number int) error {
		job := h.RawJob(namespaces[number%len(namespaces)], jobName(number), spec)
		if err := s.Create(s.ctx, job); err != nil {
			return err
		}
		job.Object["status"] = model.DeepCopy().Object["status"]
		return s.Status().Update(s.ctx, job)
	})
}

// newViewerToken returns the token of a viewer. One in ten may view all namespaces, and each other viewer only one.
func (s *environment) newViewerToken(number int, namespace string) string {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("viewer-", number)}
	h.Check(s, s.Create(s.ctx, &corev1.ServiceAccount{ObjectMeta: meta}))
	role := rbacv1.RoleRef{Kind: "ClusterRole", Name: "stoker.stoker.view"}
	subjects := []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: meta.Name}}
	var binding client.Object = &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}
	if number%10 == 0 {
		binding = &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}
	}
	h.Check(s, s.Create(s.ctx, binding))
	return s.ConfigFor(namespace, meta.Name).BearerToken
}

// timePage returns how many milliseconds a page takes that lists some jobs.
func (s *environment) timePage(browser *http.Client, method, address string, form url.Values) (float64, error) {
	request := h.Must(http.NewRequestWithContext(s.ctx, method, address, strings.NewReader(form.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	began := time.Now()
	response, err := browser.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), `class="job"`) {
		return 0, fmt.Errorf("%s lists no job: %.300s", response.Status, page)
	}
	return time.Since(began).Seconds() * 1000, nil
}

func (s *environment) countServerWatches() (count int) {
	for _, request := range s.Requests() {
		if request.ServiceAccount == "stoker-server" && request.Verb == "watch" {
			count++
		}
	}
	return count
}

// BenchmarkSharedConsole lets 100 viewers keep the list open for a minute, while 20 jobs change each second.
func BenchmarkSharedConsole(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		var namespaces, tokens []string
		for range 200 {
			namespaces = append(namespaces, s.newNamespace())
		}
		for number := range consoleViewers {
			tokens = append(tokens, s.newViewerToken(number, namespaces[number]))
		}
		jobs := scaled(10_000)
		s.createRunningJobs(namespaces, jobs)

		_, port, _ := net.SplitHostPort(h.FreeAddress(s))
		root := "http://localhost:" + port
		server, _ := s.startStokerServer("console.enabled=true,console.url="+root, "--console-bind-address=localhost:"+port)
		server.awaitIdle()
		watchesBefore := s.countServerWatches()

		var browsers []*http.Client
		var firstPages, lists []float64
		for _, token := range tokens {
			browser := &http.Client{Jar: h.Must(cookiejar.New(nil)), Transport: &http.Transport{}}
			browsers = append(browsers, browser)
			firstPages = append(firstPages, h.Must(s.timePage(browser, "POST", root+"/sign-in", url.Values{"token": {token}})))
		}

		ctx, stop := context.WithTimeout(s.ctx, time.Minute/time.Duration(*shrink))
		defer stop()
		var mutex sync.Mutex
		var open sync.WaitGroup
		for number, browser := range browsers {
			open.Go(func() {
				<-time.After(listInterval * time.Duration(number) / consoleViewers)
				repeatEvery(ctx, listInterval, func() bool {
					millis := h.Must(s.timePage(browser, "GET", root+"/rows", nil))
					mutex.Lock()
					defer mutex.Unlock()
					lists = append(lists, millis)
					return true
				})
			})
		}
		changes := 0
		repeatEvery(ctx, time.Second/20, func() bool {
			changes++
			job := h.RawJob(namespaces[changes%jobs%len(namespaces)], jobName(changes%jobs))
			patch := fmt.Appendf(nil, `{"metadata": {"labels": {"change": "%d"}}}`, changes)
			h.Check(b, s.Patch(s.ctx, job, client.RawPatch(types.MergePatchType, patch)))
			return true
		})
		open.Wait()

		b.ReportMetric(float64(len(lists)), "lists")
		b.ReportMetric(h.Median(lists), "ms/median")
		b.ReportMetric(h.Quantile(firstPages, 0.99), "ms/sign-in-p99")
		consoleList.Record(b, h.Quantile(lists, 0.99))
		consoleWatches.Record(b, float64(s.countServerWatches()-watchesBefore))
		consoleMemory.Record(b, server.peakMemory())
	}, h.Audited)
}
