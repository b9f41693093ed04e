package resources

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Each line is an argument. What is accepted must mean the same when Stoker passes it on.
func FuzzSubmitArguments(f *testing.F) {
	f.Add("--class\nA\n--driver-memory=1.5g\n--num-executors\n2\nlocal:///a.jar\n--conf\nx")
	f.Add("-v\n-c\nspark.kubernetes.driver.limit.cores=2\n--py-files\ns3a://b/c.py\n--name\nA b\nlocal:///a.py")
	f.Add("-c\nspark.kubernetes.driver.volumes.emptyDir.a.mount.path=/a\n--proxy-user\nb\nlocal:///a.R")
	f.Fuzz(func(t *testing.T, lines string) {
		given := &Submission{
			Args: append([]string{"-c", "spark.kubernetes.container.image=i"}, strings.Split(lines, "\n")...),
		}
		job, findings := given.Job()
		job.Version, job.Attempt = sparkconf.Version{Major: 3, Minor: 5, Text: "3.5"}, Attempt{SubmissionID: "a"}
		if len(findings.Errors()) > 0 {
			return
		}
		if objects, findings := Build(job); (objects == nil) != (len(findings.Errors()) > 0) {
			t.Fatalf("%q gives the objects %v and the findings %v", lines, objects, findings)
		} else if objects == nil {
			return
		}
		job.RemoteSubmit = &kinds.RemoteSubmit{Master: "https://api"}
		remote, findings := Build(job)
		if remote == nil {
			t.Fatalf("%q cannot be passed on: %v", lines, findings)
		}
		again, findings := remote.Submission.Job()
		if len(findings.Errors()) > 0 || !slices.Equal(again.Arguments, job.Arguments) || again.Namespace != job.Namespace {
			t.Fatalf(
				"%q is passed on as %q, with the keys %q and the findings %v",
				lines,
				remote.Submission.Args,
				slices.Collect(maps.Keys(again.Conf)),
				findings,
			)
		}
	})
}
