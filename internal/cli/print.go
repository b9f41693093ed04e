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

// objectPrinter prints Kubernetes objects in the format that --output names.
type objectPrinter struct {
	format string
}

// addFlag defines --output.
func (p *objectPrinter) addFlag(flags *pflag.FlagSet) {
	flags.StringVarP(&p.format, "output", "o", "yaml", "yaml, or json for one List")
}

func (p *objectPrinter) print(out io.Writer, objects []runtime.Object) error {
	switch p.format {
	case "json":
		return printJSON(out, objectList{APIVersion: "v1", Kind: "List", Items: emptyIfNil(objects)})
	case "yaml":
		return printYAMLDocuments(out, objects)
	default:
		return fmt.Errorf("--output: %q is not a format; write yaml or json", p.format)
	}
}

// objectList is a Kubernetes List.
type objectList struct {
	APIVersion string           `json:"apiVersion"`
	Kind       string           `json:"kind"`
	Items      []runtime.Object `json:"items"`
}

func printYAMLDocuments(out io.Writer, objects []runtime.Object) error {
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

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// itemList is the JSON output for several items. It is an object and not an array, so that fields can be added.
type itemList[T any] struct {
	Items []T `json:"items"`
}

func printJSONItems[T any](out io.Writer, items []T) error {
	return printJSON(out, itemList[T]{Items: emptyIfNil(items)})
}

// emptyIfNil makes a nil slice encode as [] and not as null.
func emptyIfNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// addTextOrJSONFlag defines --output for a command that prints text by default.
func addTextOrJSONFlag(command *cobra.Command, jsonOutput *bool) {
	command.Flags().FuncP("output", "o", "the `format`: text, or json for scripts", func(format string) error {
		if format != "text" && format != "json" {
			return errors.New("write text or json")
		}
		*jsonOutput = format == "json"
		return nil
	})

	formats := cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("output", formats)
}
