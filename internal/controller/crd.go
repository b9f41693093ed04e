package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/rbac"
)

var errCRDOfAnotherOperator = errors.New("its CRD belongs to another operator")

// isCRDUnusable reports whether an error says for certain that a CRD is missing or is not Stoker's.
func isCRDUnusable(err error) bool {
	return errors.Is(err, framework.ErrCRDMissing) || errors.Is(err, errCRDOfAnotherOperator)
}

// checkCRDs fails unless the CRDs of the supervised kinds, and of the kinds that those depend on, are Stoker's.
func (s *supervisor) checkCRDs(ctx context.Context) error {
	var checked []*kinds.Type
	for _, descriptor := range s.Kinds {
		for _, kind := range append([]*kinds.Type{descriptor.Type}, descriptor.DependsOn...) {
			if slices.Contains(checked, kind) {
				continue
			}
			err := s.checkCRD(ctx, kind, descriptor.API)
			if err != nil && len(checked) > 0 {
				return fmt.Errorf("it takes %s too, and %w", kind.CRDName(), err)
			}
			if err != nil {
				return err
			}
			checked = append(checked, kind)
		}
	}
	return nil
}

// checkCRD recognises Stoker's CRD by an annotation. An operator that is confined to namespaces may not read CRDs, and
// recognises it by a category in API discovery.
func (s *supervisor) checkCRD(ctx context.Context, kind *kinds.Type, api *kinds.API) error {
	if s.mayReadCRDs == nil {
		isAllowed, err := accessreview.ForSelf(s.manager.GetClient())(ctx, rbac.Action{
			Verb: "get", Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions", Name: kind.CRDName(),
		})
		if err != nil {
			return err
		}
		s.mayReadCRDs = &isAllowed
	}
	if !*s.mayReadCRDs {
		return s.checkCategory(ctx, kind)
	}
	// A read from the API server's cache spares it decoding the whole schema. Only a consistent read may stop a kind.
	if s.checkAnnotation(ctx, kind, api, metav1.GetOptions{ResourceVersion: "0"}) == nil {
		return nil
	}
	return s.checkAnnotation(ctx, kind, api, metav1.GetOptions{})
}

func (s *supervisor) checkAnnotation(
	ctx context.Context,
	kind *kinds.Type,
	api *kinds.API,
	options metav1.GetOptions,
) error {
	crd := gvk.Metadata(schema.GroupVersionKind{
		Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition",
	})
	err := s.manager.GetAPIReader().Get(ctx, client.ObjectKey{Name: kind.CRDName()}, crd,
		&client.GetOptions{Raw: &options})
	switch {
	case apierrors.IsNotFound(err):
		return framework.ErrCRDMissing
	case err != nil:
		// The permission may have been revoked, so the next check asks again.
		s.mayReadCRDs = nil
		return err
	case crd.Annotations[commonv1.AnnotationAPIName] != api.Name:
		return errCRDOfAnotherOperator
	}
	return nil
}

func (s *supervisor) checkCategory(ctx context.Context, kind *kinds.Type) error {
	switch resource, err := s.discovery.FindResource(ctx, kind.GroupVersion(), kind.Plural); {
	case err != nil:
		return err
	case resource == nil:
		return framework.ErrCRDMissing
	case !slices.Contains(resource.Categories, commonv1.CRDCategory):
		return errCRDOfAnotherOperator
	}
	return nil
}
