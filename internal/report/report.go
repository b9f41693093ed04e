// Package report gathers what a bug report needs into an archive, without the values that could be secrets.
package report

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/checkup"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/redact"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

// Options says what goes into one.
type Options struct {
	Version string
	// With no Jobs, it takes those of the Namespace that are in trouble. An empty one means all.
	Jobs      []*view.Job
	Namespace string
	WithLogs  bool
}

const (
	mostJobs, mostPods = 50, 20
	operatorLines      = 2000
)

// file has either an object, in JSON, or a text.
type file struct {
	name, text string
	object     json.RawMessage
}

type report struct {
	Options
	cluster  *inspect.Cluster
	redactor redact.Redactor
	files    []file
	gaps     []string
}

// Write returns the names of the files in it. What cannot be read is named in gaps.txt.
func Write(ctx context.Context, out io.Writer, cluster *inspect.Cluster, options Options) ([]string, error) {
	r := &report{Options: options, cluster: cluster, files: []file{{name: "version.txt", text: options.Version + "\n"}}}
	results, err := checkup.Run(ctx, cluster, checkup.Options{Namespace: r.Namespace, Settings: dialect.DefaultSettings()})
	if err != nil {
		return nil, err
	}
	// Those of manifests may quote jobs whose values have not been learnt.
	add(r, "check.yaml", slices.DeleteFunc(results, func(result checkup.Result) bool { return result.Check == "manifests" }))
	r.note("the operators", r.addOperators(ctx))
	r.note("the jobs", r.addJobs(ctx))
	if len(r.gaps) > 0 {
		r.files = append(r.files, file{name: "gaps.txt", text: strings.Join(r.gaps, "\n") + "\n"})
	}
	return r.pack(out)
}

func (r *report) note(what string, err error) {
	if err != nil {
		r.gaps = append(r.gaps, fmt.Sprintf("%s: %v", what, err))
	}
}

func add[T any](r *report, name string, value T) {
	object, err := json.Marshal(value)
	if r.note(name, err); err == nil && string(object) != "null" {
		// This teaches the redactor, before any file is written.
		r.redactor.Object(object)
		r.files = append(r.files, file{name: name, object: object})
	}
}

func (r *report) addOperators(ctx context.Context) error {
	operators, _, err := r.cluster.Operators(ctx)
	for _, operator := range operators {
		folder, pods := path.Join("operators", operator.String()), r.cluster.Core.CoreV1().Pods(operator.Namespace)
		// Its flags are quoted in its log, and are not to be learnt whole.
		deployment := operator.Deployment.DeepCopy()
		for i, container := range deployment.Spec.Template.Spec.Containers {
			r.files = append(r.files, file{name: path.Join(folder, container.Name+".args"), text: strings.Join(r.redactor.Flags(container.Args), "\n") + "\n"})
			deployment.Spec.Template.Spec.Containers[i].Args = nil
		}
		add(r, path.Join(folder, "deployment.yaml"), deployment)
		list, err := pods.List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
		if r.note("the pods of "+operator.String(), err); err != nil {
			continue
		}
		for _, pod := range list.Items {
			text, err := pods.GetLogs(pod.Name, &corev1.PodLogOptions{Container: pod.Spec.Containers[0].Name, TailLines: new(int64(operatorLines))}).Do(ctx).Raw()
			if r.note("the log of "+pod.Name, err); err == nil {
				r.files = append(r.files, file{name: path.Join(folder, pod.Name+".log"), text: string(text)})
			}
		}
	}
	return err
}

func (r *report) addJobs(ctx context.Context) (err error) {
	jobs := r.Jobs
	if len(jobs) == 0 {
		jobs, _, err = r.cluster.List(ctx, r.Namespace)
		states := map[string]int{}
		jobs = slices.DeleteFunc(jobs, func(job *view.Job) bool {
			states[job.Type.Label()+" "+string(job.State)]++
			_, isTrouble := job.Headline(time.Now())
			return !isTrouble
		})
		add(r, "jobs.yaml", states)
		slices.SortStableFunc(jobs, func(a, b *view.Job) int { return b.Created.Compare(a.Created.Time) })
		if len(jobs) > mostJobs {
			jobs, err = jobs[:mostJobs], fmt.Errorf("only the newest %d of the %d in trouble are here", mostJobs, len(jobs))
		}
	}
	for _, job := range jobs {
		r.addJob(r.cluster.Facts(ctx, job))
	}
	return err
}

type event struct {
	Time    time.Time `json:"time"`
	Name    string    `json:"name"`
	Reason  string    `json:"reason"`
	Message string    `json:"message"`
}

func (r *report) addJob(f *why.Facts) {
	folder := path.Join("jobs", f.Namespace, f.Ref())
	if r.redactor.Learn(f.Preview.Confidential...); !r.WithLogs {
		f.Log = ""
	} else if f.Log != "" {
		r.files = append(r.files, file{name: path.Join(folder, "failure.log"), text: f.Log})
	}
	f.Object.SetGroupVersionKind(f.Type.GroupVersionKind)
	add(r, path.Join(folder, "resource.yaml"), f.Object)
	add(r, path.Join(folder, "why.yaml"), why.Explain(f))
	add(r, path.Join(folder, "snapshots.yaml"), f.Snapshots)
	for _, pod := range f.Pods[:min(len(f.Pods), mostPods)] {
		// A pod's last words are the end of its log.
		for _, status := range slices.Concat(pod.Object.Status.ContainerStatuses, pod.Object.Status.InitContainerStatuses) {
			for _, ended := range []*corev1.ContainerStateTerminated{status.State.Terminated, status.LastTerminationState.Terminated} {
				if ended != nil && !r.WithLogs {
					ended.Message = ""
				}
			}
		}
		add(r, path.Join(folder, "pods", pod.Name+".yaml"), pod.Object)
	}
	var events []event
	for _, e := range f.Events {
		events = append(events, event{view.TimeOf(&e), e.InvolvedObject.Name, e.Reason, e.Message})
	}
	add(r, path.Join(folder, "events.yaml"), events)
}

func (r *report) pack(out io.Writer) (names []string, err error) {
	zipped := gzip.NewWriter(out)
	archive := tar.NewWriter(zipped)
	for _, f := range r.files {
		content := []byte(r.redactor.Text(f.text))
		if f.object != nil {
			if content, err = yaml.JSONToYAML(r.redactor.Object(f.object)); err != nil {
				return nil, err
			}
		}
		header := &tar.Header{Name: path.Join("stoker-report", f.name), Mode: 0o644, Size: int64(len(content)), ModTime: time.Now()}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
		names = append(names, f.name)
	}
	return names, errors.Join(archive.Close(), zipped.Close())
}
