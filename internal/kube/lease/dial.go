package lease

import (
	"context"
	"net"
	"time"
)

var dialer = net.Dialer{Timeout: 30 * time.Second}

type fenceContextKey struct{}

// NewContext returns a context that makes the function Dial use the fence.
func NewContext(ctx context.Context, fence *Fence) context.Context {
	return context.WithValue(ctx, fenceContextKey{}, fence)
}

// Dial opens a connection through the context's fence, or a plain connection if the context has none.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if fence, ok := ctx.Value(fenceContextKey{}).(*Fence); ok {
		return fence.Dial(ctx, network, address)
	}
	return dialer.DialContext(ctx, network, address)
}

// Dial opens a connection that checks the fence before each write, which stops even a request that is already queued.
func (f *Fence) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return fencedConn{Conn: conn, fence: f}, nil
}

type fencedConn struct {
	net.Conn
	fence *Fence
}

// Write implements net.Conn.
func (c fencedConn) Write(data []byte) (int, error) {
	if err := c.fence.checkNotExpired(); err != nil {
		return 0, err
	}
	return c.Conn.Write(data)
}
