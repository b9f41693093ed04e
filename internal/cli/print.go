package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// printer prints objects in the format that --output names.
type printer struct{ format string }

func (p *printer) add(flags *pflag.FlagSet) {
	flags.StringVarP(&p.format, "output", "o", "yaml", "yaml, or json for one List")
}

func (p *printer) print(out io.Writer, objects []runtime.Object) error {
	switch p.format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(struct {
			APIVersion string           `json:"apiVersion"`
			Kind       string           `json:"kind"`
			Items      []runtime.Object `json:"items"`
		}{"v1", "List", append([]runtime.Object{}, objects...)})
	case "yaml":
		for _, object := range objects {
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
	return fmt.Errorf("--output: %q is not a format; write yaml or json", p.format)
}
