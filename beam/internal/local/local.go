// Package local starts Prism, the runner that comes with Beam's Go SDK, for this machine's use alone.
package local

import (
	"context"
	"fmt"
	"net"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
)

// Start starts a runner in this process, and returns its address.
//
// Prism listens on every network interface, has no option to do otherwise, and runs any job that it is sent.
// Its socket is therefore tied to the loopback interface as soon as it is open, on the systems that can do so.
func Start(ctx context.Context) (endpoint string, err error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	port := probe.Addr().(*net.TCPAddr).Port
	if err := probe.Close(); err != nil {
		return "", err
	}
	if _, err := prism.CreateJobServer(ctx, prism.Options{Port: port}); err != nil {
		return "", err
	}
	if err := keepToLoopback(port); err != nil {
		return "", fmt.Errorf("cannot keep the local runner off the network: %w", err)
	}
	return fmt.Sprintf("localhost:%d", port), nil
}
