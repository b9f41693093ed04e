// Package manifest reads Kubernetes manifests from text, in the forms that kubectl takes.
package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/bounds"
)

// Document is one object of a manifest.
type Document struct {
	metav1.TypeMeta
	JSON json.RawMessage
	source
}

// Error is a fault that keeps a text from being read.
type Error struct {
	// Line counts from 1, over the whole text.
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Read returns the objects in a stream of YAML or JSON documents, with each List replaced by its items.
// The text may be UTF-8 or, with a byte order mark, UTF-16, as a Windows shell writes it.
func Read(input io.Reader) ([]Document, error) {
	all, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), MostBytes+1))
	if err != nil {
		return nil, err
	} else if len(all) > MostBytes {
		return nil, fmt.Errorf("this is larger than %d MiB; split it", MostBytes>>20)
	}
	r, texts := &reader{room: MostBytes}, utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(all)))
	for number, before := 1, 0; ; number++ {
		text, err := texts.Read()
		if errors.Is(err, io.EOF) {
			return r.documents, nil
		}
		if err == nil {
			err = r.addText(text, before)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
		// One more for the separator.
		before += bytes.Count(text, newline) + 1
	}
}

var newline = []byte("\n")

type reader struct {
	documents []Document
	// room is how many more bytes aliases may stand for.
	room int
}

// addText takes the number of lines that come before the text.
func (r *reader) addText(text []byte, before int) error {
	if values, isJSON := jsonValues(text); isJSON {
		for _, value := range values {
			// YAML refuses some escapes of JSON's. Such a value only goes without its lines.
			from, _ := parse(value.text, before+value.before)
			if err := r.addValue(value.text, from, metav1.TypeMeta{}); err != nil {
				return err
			}
		}
		return nil
	}
	from, err := parse(text, before)
	if err != nil {
		return err
	}
	if err := r.measure(from); err != nil {
		return err
	}
	value, err := yaml.YAMLToJSON(text)
	if err != nil {
		return syntaxError(err, before)
	}
	return r.addValue(value, from, metav1.TypeMeta{})
}

type jsonValue struct {
	text   json.RawMessage
	before int
}

// jsonValues reads JSON values that follow one another with no separator, as jq prints them.
func jsonValues(text []byte) (values []jsonValue, isJSON bool) {
	counted, lines := 0, 0
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(value)
		counted, lines = start, lines+bytes.Count(text[counted:start], newline)
		values = append(values, jsonValue{value, lines})
	}
}

// addValue gives a value with no kind the implied one: the API server leaves it out in a typed list.
func (r *reader) addValue(value json.RawMessage, from source, implied metav1.TypeMeta) error {
	if string(value) == "null" {
		return nil
	}
	if bounds.Depth(value) > bounds.MostDepth {
		return &Error{from.Line(""), tooDeep}
	}
	header := implied
	if json.Unmarshal(value, &header) != nil || header.Kind == "" || header.APIVersion == "" {
		return &Error{from.Line(""), "this is not a Kubernetes object; give it an apiVersion and a kind"}
	}
	var list struct {
		Items *[]json.RawMessage `json:"items"`
	}
	itemKind, isList := strings.CutSuffix(header.Kind, "List")
	if isList = isList && json.Unmarshal(value, &list) == nil; !isList || list.Items == nil {
		r.documents = append(r.documents, Document{TypeMeta: header, JSON: value, source: from})
		return nil
	}
	for i, item := range *list.Items {
		if err := r.addValue(item, from.item(i), metav1.TypeMeta{APIVersion: header.APIVersion, Kind: itemKind}); err != nil {
			return fmt.Errorf("in the %s: %w", header.Kind, err)
		}
	}
	return nil
}
