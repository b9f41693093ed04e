package harness

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	listener := Must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// AwaitPage waits until a page is served with all these phrases in it.
func AwaitPage(t testing.TB, address, path string, phrases ...string) {
	t.Helper()
	Eventually(t, func() error {
		response, err := http.DefaultClient.Do(Must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+path, http.NoBody)))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		for _, phrase := range phrases {
			if response.StatusCode != http.StatusOK || !strings.Contains(string(page), phrase) {
				return fmt.Errorf("%s answers %d without %q", path, response.StatusCode, phrase)
			}
		}
		return err
	})
}
