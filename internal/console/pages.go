package console

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

// The operator is in the same binary, and has no use for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"age": view.Age, "span": view.Span, "when": view.When, "lower": strings.ToLower, "line": view.Line,
		"pieces": func(text string) []string { return strings.Split(text, "`") },
		"isOdd":  func(n int) bool { return n%2 == 1 },
		"add":    func(a, b int) int { return a + b },
	}).ParseFS(files, "pages/*.html"))
})

// page is what every template gets.
type page[T any] struct {
	Root, Cluster, Namespace string
	Now                      time.Time
	Of                       T
}

// PathOf returns the address of a job's page.
func (p page[T]) PathOf(job *view.Job) string {
	return p.Root + "jobs/" + job.Type.Label() + "/" + job.Namespace + "/" + job.Name
}

// Link returns the address of another part of the list, under the same words.
func (f filter) Link(shelf string, number int) string {
	return "?" + url.Values{"q": {f.Words}, "show": {shelf}, "page": {strconv.Itoa(number)}}.Encode()
}

func render[T any](c *Console, w http.ResponseWriter, status int, name string, of T) {
	var text bytes.Buffer
	if err := templates().ExecuteTemplate(&text, name, page[T]{c.root(), c.cluster, c.namespace, c.now(), of}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w)
}

func (c *Console) serveList(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.FormValue("page"))
		render(c, w, http.StatusOK, name, c.list(filter{r.FormValue("q"), r.FormValue("show"), number}, c.now()))
	}
}

type jobHandler func(http.ResponseWriter, *http.Request, *view.Job)

func (c *Console) withJob(serve jobHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		at := slices.IndexFunc(apis.All(), func(kind *dialect.Kind) bool { return kind.Label() == r.PathValue("kind") })
		if at < 0 || c.namespace != "" && r.PathValue("namespace") != c.namespace {
			c.fail(w, r, http.StatusNotFound, "This console shows no such job.")
			return
		}
		switch job, err := c.source.Get(r.Context(), apis.All()[at], r.PathValue("namespace"), r.PathValue("name")); {
		case apierrors.IsNotFound(err):
			c.fail(w, r, http.StatusNotFound, "This job has been deleted.")
		case err != nil:
			c.fail(w, r, http.StatusBadGateway, c.source.Explain(err).Error())
		default:
			serve(w, r, job)
		}
	}
}

// fail gives the page's script only the words, which it shows above what it had.
func (c *Console) fail(w http.ResponseWriter, r *http.Request, status int, message string) {
	if r.Header.Get("Accept") == "text/html" {
		http.Error(w, message, status)
		return
	}
	render(c, w, status, "failure", message)
}

// story is what a job's page tells.
type story struct {
	*view.Detail
	Why      why.Diagnosis
	Timeline *timeline
	// UI names the pages that the job serves now, if any.
	UI string
}

const podsShown = 50

func (c *Console) serveJob(name string) jobHandler {
	return func(w http.ResponseWriter, r *http.Request, job *view.Job) {
		facts := c.source.Facts(r.Context(), job)
		s := story{Detail: facts.Detail, Why: why.Explain(facts), Timeline: timelineOf(facts.Detail, c.now())}
		if lead := facts.Lead(); lead != nil && lead.UIPort() != 0 {
			s.UI = map[bool]string{true: "Flink UI", false: "Spark UI"}[job.Flink != nil]
		}
		render(c, w, http.StatusOK, name, s)
	}
}

// Shown returns the pods that the page has room for.
func (s story) Shown() []view.Pod { return s.Pods[:min(len(s.Pods), podsShown)] }

type logChoice struct{ Key, Title string }

type logView struct {
	Choices      []logChoice
	Chosen, Note string
	Lines        []string
}

const logLines, logWidth, logChoices = 500, 2000, 12

func (c *Console) serveLog(w http.ResponseWriter, r *http.Request, job *view.Job) {
	l, detail := logView{}, c.source.Detail(r.Context(), job)
	for _, pod := range detail.Pods[:min(len(detail.Pods), logChoices)] {
		l.Choices = append(l.Choices, logChoice{"pod:" + pod.Name, titleOf(pod.Role, pod.Name)})
	}
	for _, attempt := range slices.Backward(job.Attempts) {
		if lead := detail.Lead(); attempt.LogSecret != "" && (lead == nil || lead.Object.UID != attempt.DriverUID) {
			l.Choices = append(l.Choices, logChoice{fmt.Sprint("attempt:", attempt.Number), fmt.Sprint("attempt ", attempt.Number)})
		}
	}
	if l.Note = "It has no pod with a log."; len(l.Choices) > 0 {
		l.Chosen = cmp.Or(r.FormValue("log"), l.Choices[0].Key)
		query := inspect.LogQuery{Tail: new(int64(logLines))}
		if _, err := fmt.Sscanf(l.Chosen, "attempt:%d", &query.Attempt); err != nil {
			query.Pod = strings.TrimPrefix(l.Chosen, "pod:")
		}
		var err error
		if l.Note, err = c.source.Logs(r.Context(), job, query, func(_, line string) {
			l.Lines = append(l.Lines, view.Line(lifecycle.Shorten(line, logWidth)))
		}); err != nil {
			l.Note = c.source.Explain(err).Error()
		}
	}
	render(c, w, http.StatusOK, "log", l)
}

type permissionsView struct {
	Account     string
	IsGenerated bool
	Grants      []inspect.Grant
	// Unasked says why it is not known which are granted.
	Unasked string
}

func (c *Console) servePermissions(w http.ResponseWriter, r *http.Request, job *view.Job) {
	facts := c.source.Facts(r.Context(), job)
	p := permissionsView{Account: facts.Account(), IsGenerated: facts.Account() == facts.Preview.OwnAccount}
	var err error
	switch p.Grants, err = c.source.Grants(r.Context(), facts); {
	case p.IsGenerated && facts.Lead() == nil:
		p.Unasked = "The account exists only while the job has a pod."
	case err != nil:
		p.Unasked = "You may not ask what another account is allowed, so this is only what the job needs."
	}
	render(c, w, http.StatusOK, "permissions", p)
}
