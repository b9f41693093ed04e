package output

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"stoker.dev/stoker/internal/cli/parallel"
)

// objectsAtOnce is how many objects are encoded before they are printed.
const objectsAtOnce = 512

// ObjectPrinter prints Kubernetes objects in the format that --output names.
type ObjectPrinter struct {
	format string
}

// AddFlag defines --output.
func (p *ObjectPrinter) AddFlag(flags *pflag.FlagSet) {
	flags.StringVarP(&p.format, "output", "o", "yaml", "yaml, or json for one List")
}

// Compact replaces objects by their JSON, which prints the same and takes a fraction of the memory.
func Compact(objects []runtime.Object) []runtime.Object {
	for i, object := range objects {
		// An object that cannot be encoded stays, and Print reports the error.
		if text, err := toJSON(object); err == nil {
			objects[i] = &runtime.Unknown{Raw: text, ContentType: runtime.ContentTypeJSON}
		}
	}
	return objects
}

// Print prints objects as YAML documents or as one List.
func (p *ObjectPrinter) Print(out io.Writer, objects []runtime.Object) error {
	var start, separator, end string
	encode := toYAMLDocument
	switch p.format {
	case "yaml":
	case "json":
		start, separator, end = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [", ",", "]\n}\n"
		if len(objects) > 0 {
			end = "\n  " + end
		}
		encode = toListItem
	default:
		return fmt.Errorf("--output: %q is not a format; write yaml or json", p.format)
	}

	type encoded struct {
		text []byte
		err  error
	}
	// The writer keeps its first error for Flush.
	writer, before := bufio.NewWriterSize(out, 1<<16), ""
	_, _ = writer.WriteString(start)
	for chunk := range slices.Chunk(objects, objectsAtOnce) {
		for _, item := range parallel.Map(chunk, func(object runtime.Object) (item encoded) {
			if item.text, item.err = toJSON(object); item.err == nil {
				item.text, item.err = encode(item.text)
			}
			return item
		}) {
			if item.err != nil {
				return item.err
			}
			_, _ = fmt.Fprintf(writer, "%s%s", before, item.text)
			before = separator
		}
	}
	_, _ = writer.WriteString(end)
	return writer.Flush()
}

func toJSON(object runtime.Object) ([]byte, error) {
	if compact, isCompact := object.(*runtime.Unknown); isCompact {
		return compact.Raw, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return bytes.TrimSpace(text.Bytes()), err
}

func toListItem(object []byte) ([]byte, error) {
	const indent = "    "
	item := bytes.NewBufferString("\n" + indent)
	err := json.Indent(item, object, indent, "  ")
	return item.Bytes(), err
}

// toYAMLDocument gives the same text as sigs.k8s.io/yaml, which takes twice as long because it parses JSON as YAML.
func toYAMLDocument(object []byte) ([]byte, error) {
	var fields map[string]any
	if err := utiljson.Unmarshal(object, &fields); err != nil {
		return nil, err
	}
	text, err := yaml.Marshal(fields)
	return append([]byte("---\n"), text...), err
}
