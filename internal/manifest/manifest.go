// Package manifest reads Kubernetes manifests from text, in every form that kubectl accepts, and remembers the line of
// each field.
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

	"stoker.dev/stoker/internal/manifest/limits"
)

// Document is one object of a manifest.
type Document struct {
	metav1.TypeMeta
	JSON json.RawMessage
	source
}

// Error says why a manifest cannot be read, and at which line.
type Error struct {
	// Line counts from 1, over the whole input.
	Line    int
	Problem string
}

// Error implements the error interface.
func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Read returns the objects in a stream of YAML or JSON documents, with each List replaced by its items.
// The text may be UTF-8 or, with a byte order mark, UTF-16, which is what a Windows shell writes.
func Read(input io.Reader) ([]Document, error) {
	decoded := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	content, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("the input is larger than %d MiB; split it", MaxBytes>>20)
	}

	r := &reader{aliasBytesLeft: MaxBytes}
	stream := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(content)))
	lineOffset := 0
	for number := 1; ; number++ {
		text, err := stream.Read()
		if errors.Is(err, io.EOF) {
			return r.documents, nil
		}
		if err == nil {
			err = r.addText(text, lineOffset)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
		// The separator between two documents takes one more line.
		lineOffset += countLines(text) + 1
	}
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// reader collects the documents of one input.
type reader struct {
	documents []Document
	// aliasBytesLeft is how many more bytes the input's YAML aliases may expand to.
	aliasBytesLeft int
}

// addText adds the objects in the text between two document separators. lineOffset is the number of lines before it.
func (r *reader) addText(text []byte, lineOffset int) error {
	values, isJSON := splitJSONValues(text)
	if !isJSON {
		return r.addYAML(text, lineOffset)
	}
	for _, value := range values {
		// The YAML parser rejects some of JSON's escapes. Such a value is still read, but without its fields' lines.
		src, _ := parseSource(value.text, lineOffset+value.lineOffset)
		if err := r.addObject(value.text, src, metav1.TypeMeta{}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addYAML(text []byte, lineOffset int) error {
	src, err := parseSource(text, lineOffset)
	if err != nil {
		return preferTemplateError(text, lineOffset, err)
	}
	if err := r.checkExpansion(src); err != nil {
		return err
	}
	value, err := yaml.YAMLToJSON(text)
	if err != nil {
		return preferTemplateError(text, lineOffset, newSyntaxError(err, lineOffset))
	}
	if err := r.addObject(value, src, metav1.TypeMeta{}); err != nil {
		return preferTemplateError(text, lineOffset, err)
	}
	return nil
}

// jsonValue is one top-level value of a JSON stream.
type jsonValue struct {
	text json.RawMessage
	// lineOffset is the number of lines of the stream before the value.
	lineOffset int
}

// splitJSONValues splits JSON values that follow one another without a separator, as jq prints them.
func splitJSONValues(text []byte) (values []jsonValue, isJSON bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	var previousStart, lineOffset int
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(value)
		lineOffset += countLines(text[previousStart:start])
		previousStart = start
		values = append(values, jsonValue{text: value, lineOffset: lineOffset})
	}
}

// addObject adds an object, or each item if the object is a list. An object without a kind gets defaultType, because
// the API server omits the kind from the items of a typed list.
func (r *reader) addObject(value json.RawMessage, src source, defaultType metav1.TypeMeta) error {
	if string(value) == "null" {
		return nil
	}
	if limits.Depth(value) > limits.MaxDepth {
		return newTooDeepError(src.Line(""))
	}
	typeMeta := defaultType
	if json.Unmarshal(value, &typeMeta) != nil || typeMeta.Kind == "" || typeMeta.APIVersion == "" {
		return &Error{Line: src.Line(""), Problem: "this is not a Kubernetes object; give it an apiVersion and a kind"}
	}

	items, isList := listItems(typeMeta.Kind, value)
	if !isList {
		r.documents = append(r.documents, Document{TypeMeta: typeMeta, JSON: value, source: src})
		return nil
	}
	itemType := metav1.TypeMeta{APIVersion: typeMeta.APIVersion, Kind: strings.TrimSuffix(typeMeta.Kind, "List")}
	for i, item := range items {
		if err := r.addObject(item, src.listItem(i), itemType); err != nil {
			return fmt.Errorf("in the %s: %w", typeMeta.Kind, err)
		}
	}
	return nil
}

// listItems returns the items of a list. A kind such as AllowList, which has no field items, is not a list.
func listItems(kind string, value json.RawMessage) (items []json.RawMessage, isList bool) {
	var list struct {
		Items *[]json.RawMessage `json:"items"`
	}
	if !strings.HasSuffix(kind, "List") || json.Unmarshal(value, &list) != nil || list.Items == nil {
		return nil, false
	}
	return *list.Items, true
}
