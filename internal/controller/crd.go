package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/review"
)

var (
	errMissingCRD = errors.New("its CRD is not installed")
	errForeignCRD = errors.New("its CRD belongs to another operator")
)

func isNotOurs(err error) bool { return errors.Is(err, errMissingCRD) || errors.Is(err, errForeignCRD) }

func (s *supervisor) checkCRDs(ctx context.Context) error {
	for i, kind := range slices.Concat(s.kinds, s.relies) {
		if err := s.checkCRD(ctx, kind); err != nil && i > 0 {
			return fmt.Errorf("it takes %s too, and %w", kind.CRD(), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkCRD reads the CRD's annotation. An operator that is confined to namespaces may not, and goes by its category.
func (s *supervisor) checkCRD(ctx context.Context, kind *dialect.Kind) error {
	if s.mayReadCRD == nil {
		read := access.Action{Verb: "get", Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions", Name: kind.CRD()}
		allowed, err := review.Self(s.manager.GetClient())(ctx, read)
		if err != nil {
			return err
		}
		s.mayReadCRD = &allowed
	}
	if !*s.mayReadCRD {
		return s.checkCategory(ctx, kind)
	}
	// The API server's cache saves it decoding the whole schema each time. Only a live read may stop a kind being served.
	if s.checkAnnotation(ctx, kind, metav1.GetOptions{ResourceVersion: "0"}) == nil {
		return nil
	}
	return s.checkAnnotation(ctx, kind, metav1.GetOptions{})
}

func (s *supervisor) checkAnnotation(ctx context.Context, kind *dialect.Kind, how metav1.GetOptions) error {
	crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
	switch err := s.manager.GetAPIReader().Get(ctx, client.ObjectKey{Name: kind.CRD()}, crd, &client.GetOptions{Raw: &how}); {
	case apierrors.IsNotFound(err):
		return errMissingCRD
	case err != nil:
		s.mayReadCRD = nil
		return err
	case crd.Annotations[commonv1.AnnotationServed] != kind.API:
		return errForeignCRD
	}
	return nil
}

func (s *supervisor) checkCategory(ctx context.Context, kind *dialect.Kind) error {
	switch resource, err := (discoverer{s.manager}).find(ctx, kind.GroupVersion(), kind.Plural); {
	case err != nil:
		return err
	case resource == nil:
		return errMissingCRD
	case !slices.Contains(resource.Categories, commonv1.CategoryServed):
		return errForeignCRD
	}
	return nil
}
