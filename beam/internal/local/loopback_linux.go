package local

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func keepToLoopback(port int) error {
	socket, err := listener(port)
	if err != nil {
		return err
	}
	return unix.BindToDevice(socket, "lo")
}

// listener returns the descriptor of this process's socket that listens on a port.
func listener(port int) (int, error) {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		socket, _ := strconv.Atoi(entry.Name())
		if listens, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listens != 1 {
			continue
		}
		address, _ := unix.Getsockname(socket)
		v4, _ := address.(*unix.SockaddrInet4)
		v6, _ := address.(*unix.SockaddrInet6)
		if v4 != nil && v4.Port == port || v6 != nil && v6.Port == port {
			return socket, nil
		}
	}
	return 0, errors.Join(err, errors.New("its socket is not among the open files"))
}
