// Package awsidentity finds the operator's own AWS credentials. It is separate from package artifact, so that code
// which only checks manifests does not depend on the AWS SDK's clients.
package awsidentity

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"

	"stoker.dev/stoker/internal/flink/artifact"
)

// Load returns the credentials of the AWS SDK's default chain, which covers IRSA and EKS Pod Identity. The instance
// metadata service is left out, because its role is the node's and was not given to the operator.
// Nothing is cached: a jar is fetched only when a job starts.
func Load(ctx context.Context, proxy artifact.Proxy) (artifact.Identity, error) {
	client := awshttp.NewBuildableClient().WithTransportOptions(func(transport *http.Transport) {
		transport.DisableKeepAlives = true
		transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxy.For(request.URL), nil }
	})
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
		config.WithHTTPClient(client),
		config.WithDefaultRegion(artifact.DefaultRegion),
	)
	if err != nil {
		return artifact.Identity{}, fmt.Errorf("the operator's AWS configuration cannot be read: %w", err)
	}

	credentials, err := loaded.Credentials.Retrieve(ctx)
	if err != nil {
		return artifact.Identity{}, fmt.Errorf("the operator has no AWS credentials; "+
			"ask an administrator to give its ServiceAccount a role, "+
			"through the chart value serviceAccount.annotations or EKS Pod Identity (%w)", err)
	}
	return artifact.Identity{Credentials: credentials, Region: cmp.Or(loaded.Region, artifact.DefaultRegion)}, nil
}
