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
)

// Document is one object of a manifest.
type Document struct {
	metav1.TypeMeta
	JSON json.RawMessage
}

// Read returns the objects in a stream of YAML or JSON documents, with each List replaced by its items.
// The text may be UTF-8 or, with a byte order mark, UTF-16, as a Windows shell writes it.
func Read(input io.Reader) ([]Document, error) {
	reader := utilyaml.NewYAMLReader(bufio.NewReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop))))
	var documents []Document
	for number := 1; ; number++ {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil {
			documents, err = appendText(documents, text)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

func appendText(documents []Document, text []byte) ([]Document, error) {
	values, ok := jsonValues(text)
	if !ok {
		value, err := yaml.YAMLToJSON(text)
		if err != nil {
			return nil, err
		}
		values = []json.RawMessage{value}
	}
	return appendValues(documents, values, metav1.TypeMeta{})
}

// jsonValues reads JSON values that follow one another with no separator, as jq prints them.
func jsonValues(text []byte) ([]json.RawMessage, bool) {
	var values []json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		values = append(values, value)
	}
}

// appendValues gives a value with no kind the implied one: the API server leaves it out in a typed list.
func appendValues(documents []Document, values []json.RawMessage, implied metav1.TypeMeta) ([]Document, error) {
	for _, value := range values {
		if string(value) == "null" {
			continue
		}
		header := implied
		if json.Unmarshal(value, &header) != nil || header.Kind == "" || header.APIVersion == "" {
			return nil, errors.New("this is not a Kubernetes object; give it an apiVersion and a kind")
		}
		var list struct {
			Items *[]json.RawMessage `json:"items"`
		}
		itemKind, isList := strings.CutSuffix(header.Kind, "List")
		if !isList || json.Unmarshal(value, &list) != nil || list.Items == nil {
			documents = append(documents, Document{TypeMeta: header, JSON: value})
			continue
		}
		var err error
		if documents, err = appendValues(documents, *list.Items, metav1.TypeMeta{APIVersion: header.APIVersion, Kind: itemKind}); err != nil {
			return nil, fmt.Errorf("in the %s: %w", header.Kind, err)
		}
	}
	return documents, nil
}
