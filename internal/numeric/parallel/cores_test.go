package parallel

import (
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestWorkersNeverOutnumberTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU() + 62))
	assert.LessOrEqual(t, Workers(t.Context(), 1000), runtime.NumCPU())
	runtime.GOMAXPROCS(1)
	assert.Equal(t, 1, Workers(t.Context(), 1000))
	assert.Equal(t, 7, Workers(WithWorkers(t.Context(), 7), 1000))
}

func TestQuotaIsTheTightestOfTheGroups(t *testing.T) {
	const self, v2, v1 = "proc/self/cgroup", "sys/fs/cgroup/", "sys/fs/cgroup/cpu/"
	for name, c := range map[string]struct {
		files map[string]string
		want  int
	}{
		"not Linux":    {nil, unlimited},
		"no limit":     {map[string]string{self: "0::/\n", v2 + "cpu.max": "max 100000\n"}, unlimited},
		"part of one":  {map[string]string{self: "0::/\n", v2 + "cpu.max": "50000 100000\n"}, 1},
		"rounded up":   {map[string]string{self: "0::/a:b\n", v2 + "a:b/cpu.max": "250000 100000\n"}, 3},
		"an empty one": {map[string]string{self: "0::/\n", v2 + "cpu.max": ""}, unlimited},
		"a tighter parent": {map[string]string{self: "0::/pod/box\n",
			v2 + "pod/cpu.max": "200000 100000\n", v2 + "pod/box/cpu.max": "800000 100000\n"}, 2},
		"version 1 in a container": {map[string]string{self: "4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/\n",
			v1 + "cpu.cfs_quota_us": "400000\n", v1 + "cpu.cfs_period_us": "100000\n"}, 4},
		"version 1 with no limit": {map[string]string{self: "2:cpuset:/other\n1:cpu:/\n",
			v1 + "cpu.cfs_quota_us": "-1\n", v1 + "cpu.cfs_period_us": "100000\n",
			v1 + "other/cpu.cfs_quota_us": "100000\n", v1 + "other/cpu.cfs_period_us": "100000\n"}, unlimited},
	} {
		root := fstest.MapFS{}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, c.want, quota(root), name)
	}
}
