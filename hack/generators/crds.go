package generators

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
)

// modulePrefix starts the import path of every package in this repository.
const modulePrefix = "stoker.dev/stoker/"

// crdManifest is a CustomResourceDefinition without the status, which only the API server fills in.
type crdManifest struct {
	metav1.TypeMeta `json:",inline"`

	Metadata metav1.ObjectMeta                            `json:"metadata"`
	Spec     apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
}

// CRDs completes the CRDs that controller-gen has printed, and returns one file for each. It fails unless the CRDs and
// the descriptors match one to one.
func CRDs(descriptors []*kinds.Descriptor, controllerGenOutput io.Reader) (Files, error) {
	documents, err := manifest.Read(controllerGenOutput)
	if err != nil {
		return nil, err
	}
	crdsByName := map[string]*crdManifest{}
	for _, document := range documents {
		crd := &crdManifest{}
		if err := json.Unmarshal(document.JSON, crd); err != nil {
			return nil, err
		}
		crdsByName[crd.Metadata.Name] = crd
	}

	files := Files{}
	for _, descriptor := range descriptors {
		name := descriptor.CRDName()
		crd := crdsByName[name]
		if crd == nil {
			return nil, fmt.Errorf("controller-gen made no CRD %s; check the markers of its type under api/", name)
		}
		delete(crdsByName, name)

		completeCRD(crd, descriptor)
		text, err := yaml.Marshal(crd)
		if err != nil {
			return nil, err
		}
		files[chartDir+"files/crds/"+name+".yaml"] = "# " + generatedFrom("api/") + "\n" + string(text)
	}
	if len(crdsByName) > 0 {
		unknown := slices.Sorted(maps.Keys(crdsByName))
		return nil, fmt.Errorf("the CRDs %v have no descriptors; add them to internal/registry", unknown)
	}
	return files, nil
}

func completeCRD(crd *crdManifest, descriptor *kinds.Descriptor) {
	storageVersion := crd.Spec.Versions[0]
	dropKubernetesDescriptions(storageVersion.Schema.OpenAPIV3Schema, descriptor.GoType)
	for _, name := range descriptor.OlderVersions {
		olderVersion := storageVersion
		olderVersion.Name = name
		olderVersion.Storage = false
		crd.Spec.Versions = append(crd.Spec.Versions, olderVersion)
	}

	metav1.SetMetaDataAnnotation(&crd.Metadata, commonv1.AnnotationAPIName, descriptor.API.Name)
	// Deleting a CRD deletes every job of its kind, so neither Helm nor Argo CD may do it unasked.
	metav1.SetMetaDataAnnotation(&crd.Metadata, "helm.sh/resource-policy", "keep")
	metav1.SetMetaDataAnnotation(&crd.Metadata, "argocd.argoproj.io/sync-options", "Delete=false,Prune=false")
}

// dropKubernetesDescriptions walks a schema together with its Go type, and keeps only the descriptions of the fields
// of Stoker's own types. The others make up most of a CRD, and make it too large for a client-side kubectl apply.
func dropKubernetesDescriptions(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch {
	case schema.Items != nil:
		schema.Items.Schema.Description = ""
		dropKubernetesDescriptions(schema.Items.Schema, goType.Elem())
	case schema.AdditionalProperties != nil:
		schema.AdditionalProperties.Schema.Description = ""
		dropKubernetesDescriptions(schema.AdditionalProperties.Schema, goType.Elem())
	case goType.Kind() == reflect.Struct:
		dropFieldDescriptions(schema, goType)
	}
}

func dropFieldDescriptions(schema *apiextensionsv1.JSONSchemaProps, structType reflect.Type) {
	isOwnType := strings.HasPrefix(structType.PkgPath(), modulePrefix)
	for field := range structType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			dropKubernetesDescriptions(schema, field.Type)
			continue
		}

		property, isInSchema := schema.Properties[name]
		if !isInSchema {
			continue
		}
		if !isOwnType {
			property.Description = ""
		}
		dropKubernetesDescriptions(&property, field.Type)
		schema.Properties[name] = property
	}
}
