package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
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
		return printJSON(out, struct {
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

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// listing is the JSON of several things. It is an object, so that it can gain fields.
type listing[T any] struct {
	Items []T `json:"items"`
}

func printItems[T any](out io.Writer, items []T) error {
	return printJSON(out, listing[T]{append([]T{}, items...)})
}

// addJSONSwitch adds --output to a command that otherwise prints for people.
func addJSONSwitch(command *cobra.Command, isJSON *bool) {
	command.Flags().FuncP("output", "o", "the `format`: text, or json for scripts", func(format string) error {
		if *isJSON = format == "json"; !*isJSON && format != "text" {
			return errors.New("write text or json")
		}
		return nil
	})
	_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp))
}
