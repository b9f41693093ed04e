package webhook

import (
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"stoker.dev/stoker/internal/kinds"
)

// Route returns the URL path at which the webhook validates a kind.
func Route(kind *kinds.Descriptor) string {
	group := strings.ReplaceAll(kind.Group, ".", "-")
	return "/validate-" + group + "-" + kind.Version + "-" + strings.ToLower(kind.Kind)
}

// Handler serves the route of each kind. Any other request gets an HTTP error and never an admission response, so that
// a request from a leftover webhook configuration does not appear to have been validated.
func Handler(log logr.Logger, options *Options) http.Handler {
	routes := map[string]http.Handler{}
	for _, kind := range options.Kinds {
		routes[Route(kind)] = &admission.Webhook{
			Handler: &validator{
				kind:          kind,
				settings:      options.Settings,
				quotaReader:   options.QuotaReader,
				accessReviews: options.AccessReviews,
			},
			LogConstructor: func(logr.Logger, *admission.Request) logr.Logger { return log },
			// A recovered panic would reject the resource. A broken connection lets it through to the operator.
			RecoverPanic: new(false),
		}
	}

	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		reject := func(status int) {
			log.Info("Rejecting a request that is not for a validation route",
				"method", request.Method, "path", request.URL.Path)
			http.Error(w, "this webhook takes only a POST to one of its validation routes", status)
		}
		route, exists := routes[request.URL.Path]
		switch {
		case !exists:
			reject(http.StatusNotFound)
		case request.Method != http.MethodPost:
			reject(http.StatusMethodNotAllowed)
		default:
			route.ServeHTTP(w, request)
		}
	})
}
