// Command crdgen finishes the CRDs that controller-gen prints, and writes one file for each.
//
//	controller-gen crd paths=./api/... output:stdout | crdgen FOLDER
//
// It drops the descriptions inside Kubernetes' own types. They make up most of a CRD, and with them it is
// too large for a client-side kubectl apply.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	stackablev1alpha1 "stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/manifest"
)

// definition is a CRD without the status that only a server fills in.
type definition struct {
	metav1.TypeMeta `json:",inline"`

	Metadata metav1.ObjectMeta                            `json:"metadata"`
	Spec     apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
}

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	scheme := runtime.NewScheme()
	if err := errors.Join(v1beta2.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme),
		apachev1.AddToScheme(scheme), stackablev1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	documents, err := manifest.Read(os.Stdin)
	if err != nil {
		return err
	}
	for _, document := range documents {
		var crd definition
		if err := json.Unmarshal(document.JSON, &crd); err != nil {
			return err
		}
		for _, version := range crd.Spec.Versions {
			kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			goType, ok := scheme.AllKnownTypes()[kind]
			if !ok {
				return fmt.Errorf("%s is not in crdgen's scheme", kind)
			}
			keepOwnDescriptions(version.Schema.OpenAPIV3Schema, goType)
		}
		if crd.Spec.Group == apachev1.GroupVersion.Group {
			older := crd.Spec.Versions[0]
			older.Name, older.Storage = apachev1.OlderVersion, false
			crd.Spec.Versions = append(crd.Spec.Versions, older)
		}
		// Deleting a CRD deletes every job of its kind, so neither Helm nor Argo CD may do it unasked.
		crd.Metadata.Annotations["helm.sh/resource-policy"] = "keep"
		crd.Metadata.Annotations["argocd.argoproj.io/sync-options"] = "Delete=false,Prune=false"
		text, err := yaml.Marshal(crd)
		if err != nil {
			return err
		}
		header := []byte("# Generated from api/ by `make generate`.\n")
		if err := os.WriteFile(filepath.Join(folder, crd.Metadata.Name+".yaml"), append(header, text...), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// keepOwnDescriptions walks a schema beside its Go type, and keeps only what is said of fields of our own types.
func keepOwnDescriptions(node *apiextensionsv1.JSONSchemaProps, goType reflect.Type) {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch {
	case node.Items != nil:
		node.Items.Schema.Description = ""
		keepOwnDescriptions(node.Items.Schema, goType.Elem())
	case node.AdditionalProperties != nil:
		node.AdditionalProperties.Schema.Description = ""
		keepOwnDescriptions(node.AdditionalProperties.Schema, goType.Elem())
	case goType.Kind() == reflect.Struct:
		for field := range goType.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			property, ok := node.Properties[name]
			if name == "" && field.Anonymous {
				keepOwnDescriptions(node, field.Type)
			} else if ok {
				if !strings.HasPrefix(goType.PkgPath(), "stoker.dev/") {
					property.Description = ""
				}
				keepOwnDescriptions(&property, field.Type)
				node.Properties[name] = property
			}
		}
	}
}
