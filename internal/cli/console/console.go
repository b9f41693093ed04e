// Package console has the read-only web pages about jobs. Local serves the pages to one user on the loopback address,
// and the package shared serves the same pages to everyone who signs in.
package console

import (
	"context"
	"embed"
	"net"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
)

// Source reads information about one job from the cluster, with the permissions of the viewer. No method writes to the
// cluster.
type Source interface {
	Get(ctx context.Context, kind *kinds.Descriptor, namespace, name string) (*jobview.Job, error)
	Detail(ctx context.Context, job *jobview.Job) *jobview.Detail
	Facts(ctx context.Context, job *jobview.Job) *why.Facts
	Grants(ctx context.Context, facts *why.Facts) ([]jobclient.JobPermission, error)
	Logs(ctx context.Context, job *jobview.Job, query jobclient.LogQuery, emit jobclient.LineFunc) (note string, err error)
	DialUI(ctx context.Context, job *jobview.Job, pod *jobview.Pod) (net.Conn, error)
	Explain(err error) error

	ListRuns(ctx context.Context, filter *history.Filter) (*history.RunList, error)
	GetRun(ctx context.Context, namespace string, id types.UID) (*history.RunResponse, error)
	ReadHistory(ctx context.Context, detail *jobview.Detail) *history.RunResponse
	Usage(ctx context.Context, filter *history.Filter, by history.UsageGrouping) (*history.UsageReport, error)
	Advice(ctx context.Context, filter *history.Filter) (*advice.Report, error)
	SparkUITransport(namespace string, id types.UID) (http.RoundTripper, error)
}

// Viewers tells the viewers of a shared console apart, by the context of their requests.
type Viewers interface {
	// Describe returns the viewer's name, which is empty before the sign-in.
	Describe(ctx context.Context) (name string, canSignOut bool)
	// MayList returns those of the scopes in which the viewer may list jobs.
	MayList(ctx context.Context, scopes []Scope) (sets.Set[Scope], error)
}

// JobHandler handles a request about one job.
type JobHandler func(http.ResponseWriter, *http.Request, *jobview.Job)

// Console holds the pages.
type Console struct {
	// Jobs holds the jobs of the list page. The caller keeps the store up to date.
	Jobs *JobStore
	// Source returns the current client. The client changes when the user's credentials do.
	Source func() Source
	// Viewers is nil if the one viewer may see all of Jobs.
	Viewers Viewers
	// OpenUI sends the browser to the origin of a job's own web UI.
	OpenUI JobHandler

	// Cluster is the name that the pages show for the cluster.
	Cluster string
	// Namespace is the only namespace that the console shows, or empty for all.
	Namespace string
	// Root is the URL path of the list, which ends in a slash.
	Root string
	Now  func() time.Time
}

//go:embed assets pages
var embeddedFiles embed.FS

// AssetsRoute is the pattern of the only route that shows nothing of the cluster.
const AssetsRoute = "GET /assets/"

// runPath returns the path of a run's page, below the root.
func runPath(namespace string, id types.UID) string { return "runs/" + namespace + "/" + string(id) }

// JobPath returns the path of the page of a job, or of a run from the history, below the root.
func JobPath(job *jobview.Job) string {
	if job.IsFromHistory() {
		return runPath(job.Namespace, job.Object.UID)
	}
	return "jobs/" + job.Descriptor.Label() + "/" + job.Namespace + "/" + job.Name
}

// Routes returns the handlers by their patterns, which are relative to the root.
func (c *Console) Routes() map[string]http.HandlerFunc {
	const jobRoute, runRoute = "GET /jobs/{kind}/{namespace}/{name}", "GET /runs/{namespace}/{id}"
	// The routes that end in /rows, /overview, /advice, /log and /permissions serve the parts of a page that its script
	// refreshes.
	routes := map[string]http.HandlerFunc{
		AssetsRoute:               http.FileServerFS(embeddedFiles).ServeHTTP,
		"GET /{$}":                c.serveList("list"),
		"GET /rows":               c.serveList("rows"),
		"GET /attention":          c.serveAttention("attention"),
		"GET /attention/rows":     c.serveAttention("attention-rows"),
		"GET /history":            c.serveHistory,
		"GET /usage":              c.serveUsage,
		jobRoute + "/permissions": c.withJob(c.servePermissions),
	}
	for route, with := range map[string]func(JobHandler) http.HandlerFunc{jobRoute: c.withJob, runRoute: c.withRun} {
		routes[route] = with(c.serveOverview("job"))
		routes[route+"/overview"] = with(c.serveOverview("overview"))
		routes[route+"/advice"] = with(c.serveAdvice)
		routes[route+"/log"] = with(c.serveLog)
		routes[route+"/log/download"] = with(c.downloadLog)
		routes[route+"/ui"] = with(c.OpenUI)
	}
	return routes
}
