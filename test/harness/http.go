package harness

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

// The ports of FreeAddress are below the kernel's ephemeral range. A port from that range could go to any other socket
// before the process under test listens on it.
const (
	firstPort = 10000
	portCount = 20000
	// portsPerProcess keeps test processes that run at once, and so have close process IDs, on different ports.
	portsPerProcess = 211
)

var portsTried atomic.Int64

// FreeAddress returns a loopback address that nothing listens on, and that this process has not returned before.
func FreeAddress(t testing.TB) string {
	for range portCount {
		offset := int64(os.Getpid())*portsPerProcess + portsTried.Add(1)
		address := fmt.Sprint("127.0.0.1:", firstPort+offset%portCount)
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil {
			Check(t, listener.Close())
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// AwaitPage waits until a page is served with all these phrases in it.
func AwaitPage(t testing.TB, address, path string, phrases ...string) {
	t.Helper()
	Eventually(t, func() error {
		response, err := http.DefaultClient.Do(
			Must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+path, http.NoBody)),
		)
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
