//go:build !linux

package local

import "log/slog"

func keepToLoopback(port int) error {
	slog.Warn("while the job lasts, the local runner takes jobs from the network: keep its port behind a firewall", "port", port)
	return nil
}
