//go:build integration

package commands_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// consoleClient reads the pages of a running `stoker console`.
type consoleClient struct {
	t    *testing.T
	root string
}

func startConsole(t *testing.T, user *h.User) consoleClient {
	return consoleClient{t, user.Start("", "console").Await("Ctrl-C").AwaitURL()}
}

// awaitPage waits until a page has all the phrases, and returns the page. A phrase that starts with ! must be absent.
func (c consoleClient) awaitPage(path string, phrases ...string) (page string) {
	c.t.Helper()
	h.Eventually(c.t, func() error {
		request := h.Must(http.NewRequestWithContext(c.t.Context(), http.MethodGet, c.root+path, http.NoBody))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page = string(h.Must(io.ReadAll(response.Body)))

		for _, phrase := range phrases {
			text, isNegated := strings.CutPrefix(phrase, "!")
			if strings.Contains(page, text) == isNegated {
				err = errors.Join(err, fmt.Errorf("the page does not satisfy %q: %s", phrase, page))
			}
		}
		return err
	})
	return page
}

func TestConsoleFollowsTheUsersPermissionsAndCredentials(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	kubectl := func(line string) {
		h.Must(testenv.Cluster.Kubectl("", append(strings.Fields(line), "--namespace", env.Namespace)...))
	}
	env.RunJob("pi", "{}")
	env.Create(h.RawSchedule(env.Namespace, "nightly", "{schedule: '@yearly'}"))

	user := userWhoMay(env, "get,list,watch", testenv.SparkApplicationCRD)
	console := startConsole(t, user)
	rows := console.awaitPage("rows", ">pi<", "!>nightly<",
		"you may not list them", "scheduledsparkapplications.sparkoperator.k8s.io", "flinkdeployments.flink.apache.org")
	h.Expect(t, "notices", strings.Count(rows, `class="notice"`), 1)
	const jobPage = "jobs/sparkapplication.sparkoperator.k8s.io/"
	console.awaitPage(jobPage+env.Namespace+"/pi", "no link to the job's UI, because its pods cannot be listed")
	console.awaitPage(jobPage+env.Namespace+"/pi/log", "pods cannot be listed", "ask an administrator")

	// A permission is granted.
	kubectl("create rolebinding viewers --clusterrole view --group system:serviceaccounts:" + env.Namespace)
	console.awaitPage("rows", ">pi<", ">nightly<", `!class="notice"`)

	// The token stops working, and the user logs in again.
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("renewed")})
	expired := testenv.Cluster.ConfigFor(env.Namespace, "renewed")
	renewed := *expired
	expired.BearerToken = "expired"
	h.Check(t, h.WriteKubeconfig(expired, user.Kubeconfig))
	console.awaitPage(jobPage+env.Namespace+"/pi", "does not accept your credentials")
	h.Check(t, h.WriteKubeconfig(&renewed, user.Kubeconfig))
	console.awaitPage(jobPage+env.Namespace+"/pi", "Open the Spark UI")
}
