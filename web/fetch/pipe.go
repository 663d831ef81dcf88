package fetch

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
)

// A pipeServer serves a handler over connections in memory. The handler meets
// a real http.Server, and no port is opened that others could reach.
type pipeServer struct {
	server    *http.Server
	transport *http.Transport
	conns     chan net.Conn
	closed    chan struct{}
	closeOnce sync.Once
}

func newPipeServer(handler http.Handler, opts Options) *pipeServer {
	p := &pipeServer{
		server:    &http.Server{Handler: handler, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)},
		transport: newTransport(opts),
		conns:     make(chan net.Conn),
		closed:    make(chan struct{}),
	}
	p.transport.DialContext, p.transport.DialTLSContext = p.dial, p.dial
	go func() { _ = p.server.Serve(p) }() // it ends with ErrServerClosed
	return p
}

func (p *pipeServer) roundTrip(req *http.Request) (*http.Response, error) {
	req.Header.Set("X-Forwarded-Proto", req.URL.Scheme) // a pipe has no TLS to tell by
	return p.transport.RoundTrip(req)
}

func (p *pipeServer) close() {
	p.transport.CloseIdleConnections()
	_ = p.server.Close() // closing pipes does not fail
}

func (p *pipeServer) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case p.conns <- server:
		return client, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// Accept, Close and Addr make the server's net.Listener.
func (p *pipeServer) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipeServer) Close() error {
	p.closeOnce.Do(func() { close(p.closed) })
	return nil
}

func (p *pipeServer) Addr() net.Addr { return &net.UnixAddr{Name: "pipe", Net: "pipe"} }
