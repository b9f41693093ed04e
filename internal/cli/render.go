package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/spark"
)

// renderer collects the objects of all the jobs that it is given.
type renderer struct {
	command   *cobra.Command
	files     []string
	format    string
	namespace string

	objects       []runtime.Object
	jobs, refused int
}

func renderCommand() *cobra.Command {
	r := &renderer{}
	r.command = &cobra.Command{
		Use:   "render -f FILE",
		Short: "Print the objects that a job's first attempt would get, without a cluster",
		Long: "Print the objects that a job's first attempt would get, without a cluster.\n" +
			"Other kinds in the input are passed over. Warnings and errors go to standard error.",
		Example: "  stoker render -f job.yaml\n  kustomize build | stoker render -f - -o json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return r.run() },
	}
	flags := r.command.Flags()
	flags.StringArrayVarP(&r.files, "filename", "f", nil, "a file of YAML or JSON, or - for standard input; may be repeated")
	flags.StringVarP(&r.format, "output", "o", "yaml", "yaml, or json for one List")
	flags.StringVarP(&r.namespace, "namespace", "n", metav1.NamespaceDefault, "the namespace of a job that names none")
	return r.command
}

func (r *renderer) run() error {
	if len(r.files) == 0 {
		return errors.New("there is nothing to render; pass -f FILE, or -f - for standard input")
	}
	if r.format != "yaml" && r.format != "json" {
		return fmt.Errorf("--output: %q is not a format; write yaml or json", r.format)
	}
	for _, file := range r.files {
		if err := r.renderFile(file); err != nil {
			return err
		}
	}
	// Nothing is printed unless all is well, so that half of the objects are never piped on.
	if r.refused > 0 {
		return fmt.Errorf("%d of %d jobs cannot run", r.refused, r.jobs)
	}
	if r.jobs == 0 {
		r.command.PrintErrln("warning: the input holds no job of a kind that Stoker serves")
	}
	if r.format == "json" {
		return r.printList(r.command.OutOrStdout())
	}
	return r.printDocuments(r.command.OutOrStdout())
}

func (r *renderer) renderFile(file string) error {
	input, name := r.command.InOrStdin(), "standard input"
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return err
		}
		defer opened.Close()
		input, name = opened, file
	}
	documents, err := manifest.Read(input)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, document := range documents {
		at := slices.IndexFunc(apis.All(), func(k *dialect.Kind) bool { return k.GroupKind() == document.GroupVersionKind().GroupKind() })
		if at >= 0 {
			r.renderJob(name, apis.All()[at], document)
		}
	}
	return nil
}

func (r *renderer) renderJob(file string, kind *dialect.Kind, document manifest.Document) {
	var findings finding.List
	job, decoded := dialect.Decode[dialect.Object](document.JSON, "", &findings)
	if want := kind.GroupVersion().String(); document.APIVersion != want {
		findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+want)
	}
	job.Namespace = cmp.Or(job.Namespace, r.namespace)
	if job.Name == "" && job.GenerateName != "" {
		job.Name = job.GenerateName[:min(len(job.GenerateName), 58)] + "xxxxx"
	}
	if decoded {
		// With these stand-ins the same input always gives the same output, and two jobs get different names.
		attempt := spark.Attempt{JobUID: cmp.Or(job.UID, types.UID(job.Namespace+"/"+job.Name)), Number: 1, StartTime: time.Unix(0, 0)}
		plan := kind.Plan(&job, kind.Open(&job), attempt)
		findings.Add(plan.Findings...)
		r.collect(&plan)
	}

	r.jobs++
	if len(findings.Errors()) > 0 {
		r.refused++
	}
	for _, f := range findings {
		r.command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, file, kind.Kind, job.Name, f)
	}
}

func (r *renderer) collect(plan *dialect.Plan) {
	if plan.Objects == nil {
		return
	}
	r.objects = append(r.objects, plan.Objects.ConfigMap, plan.Objects.Service)
	for _, claim := range plan.Objects.Claims {
		r.objects = append(r.objects, claim)
	}
	r.objects = append(r.objects, plan.Objects.Pod)
	if plan.UIService != nil {
		r.objects = append(r.objects, plan.UIService)
	}
}

func (r *renderer) printList(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		APIVersion string           `json:"apiVersion"`
		Kind       string           `json:"kind"`
		Items      []runtime.Object `json:"items"`
	}{"v1", "List", append([]runtime.Object{}, r.objects...)})
}

func (r *renderer) printDocuments(out io.Writer) error {
	for _, object := range r.objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}
