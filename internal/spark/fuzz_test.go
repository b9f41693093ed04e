package spark

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSize(f *testing.F) {
	for _, seed := range []string{"512m", "1.5 GiB", ".5t", "7", "7.", "64p", "010k", "999999999999999999999999999999p"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := ParseSize(text, MiB)
		if again, _ := ParseSize(fmt.Sprint(int64(size), "b"), GiB); err == nil && (size < 0 || size > maxSize || again != size) {
			t.Fatalf("%q is %d bytes, which read back as %d", text, size, again)
		}
	})
}

func FuzzProperties(f *testing.F) {
	f.Add("a b", " c\\\n#d")
	f.Add("=", "${a}\\u0041")
	f.Fuzz(func(t *testing.T, key, value string) {
		// A manifest is JSON, and so is valid UTF-8.
		if key = "spark." + key; !utf8.ValidString(key) || !utf8.ValidString(value) {
			return
		}
		read, err := ReadDefaults(PropertiesText(map[string]string{key: value}), "file")
		if err != nil || len(read) != 1 || read[key].Value != strings.TrimSpace(value) {
			t.Fatalf("%q=%q reads as %q (%v)", key, value, read, err)
		}
		_, _ = ReadDefaults(value, "file")
	})
}

// Each line is an argument. What is accepted must mean the same when Stoker passes it on.
func FuzzSubmitArguments(f *testing.F) {
	f.Add("--class\nA\n--driver-memory=1.5g\n--num-executors\n2\nlocal:///a.jar\n--conf\nx")
	f.Add("-v\n-c\nspark.kubernetes.driver.limit.cores=2\n--py-files\ns3a://b/c.py\n--name\nA b\nlocal:///a.py")
	f.Add("-c\nspark.kubernetes.driver.volumes.emptyDir.a.mount.path=/a\n--proxy-user\nb\nlocal:///a.R")
	f.Fuzz(func(t *testing.T, lines string) {
		given := &Submission{Args: append([]string{"-c", "spark.kubernetes.container.image=i"}, strings.Split(lines, "\n")...)}
		job, findings := given.Job()
		job.Version, job.Attempt = Version{Major: 3, Minor: 5, Text: "3.5"}, Attempt{Submission: "a"}
		if len(findings.Errors()) > 0 {
			return
		}
		if objects, findings := Build(job); (objects == nil) != (len(findings.Errors()) > 0) {
			t.Fatalf("%q gives the objects %v and the findings %v", lines, objects, findings)
		} else if objects == nil {
			return
		}
		job.Delegation = &Delegation{Master: "https://api"}
		delegated, findings := Build(job)
		if delegated == nil {
			t.Fatalf("%q cannot be passed on: %v", lines, findings)
		}
		again, findings := delegated.Submission.Job()
		if len(findings.Errors()) > 0 || !slices.Equal(again.Arguments, job.Arguments) || again.Namespace != job.Namespace {
			t.Fatalf("%q is passed on as %q, with the keys %q and the findings %v", lines, delegated.Submission.Args, slices.Collect(maps.Keys(again.Conf)), findings)
		}
	})
}
