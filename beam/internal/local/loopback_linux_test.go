package local

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestTheRunnerIsTiedToLoopback(t *testing.T) {
	endpoint, err := Start(t.Context())
	require.NoError(t, err)
	port, err := strconv.Atoi(strings.TrimPrefix(endpoint, "localhost:"))
	require.NoError(t, err)
	socket, err := listener(port)
	require.NoError(t, err)
	device, err := unix.GetsockoptString(socket, unix.SOL_SOCKET, unix.SO_BINDTODEVICE)
	require.NoError(t, err)
	require.Equal(t, "lo", device)
}
