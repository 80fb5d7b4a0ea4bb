package parallel

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Cores returns how many goroutines can really run at once: GOMAXPROCS, unless
// the process's CPU affinity or its container's quota allows fewer. Go heeds those
// two only when nobody sets GOMAXPROCS. More workers than that would each take
// scratch memory and a smaller piece of the work, and then wait for one another.
func Cores() int {
	procs := runtime.GOMAXPROCS(0)
	allowed.Lock()
	defer allowed.Unlock()
	if allowed.procs != procs { // Go changes GOMAXPROCS when a container is resized
		allowed.procs = procs
		allowed.cores = min(procs, runtime.NumCPU(), quota(os.DirFS("/")))
	}
	return allowed.cores
}

// allowed holds the last result of Cores, and the GOMAXPROCS that it was for.
var allowed struct {
	sync.Mutex
	procs, cores int
}

const unlimited = math.MaxInt32

// quota returns the tightest CPU quota of the process's Linux control group and
// its ancestors, rounded up to whole cores.
func quota(root fs.FS) int {
	cores := unlimited
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":") // id:controllers:group
		controllers, group, _ := strings.Cut(line, ":")
		for _, dir := range ancestors(group) {
			if controllers == "" { // version 2
				limit, period, _ := strings.Cut(read(root, "sys/fs/cgroup", dir, "cpu.max"), " ")
				cores = min(cores, wholeCores(limit, period))
			} else if slices.Contains(strings.Split(controllers, ","), "cpu") {
				limit := read(root, "sys/fs/cgroup/cpu", dir, "cpu.cfs_quota_us")
				period := read(root, "sys/fs/cgroup/cpu", dir, "cpu.cfs_period_us")
				cores = min(cores, wholeCores(limit, period))
			}
		}
	}
	return cores
}

// ancestors lists a group and those above it. A container may see its own group
// as the root, whatever name it has on the host.
func ancestors(group string) []string {
	dirs := []string{"/"}
	for dir := path.Clean("/" + group); dir != "/"; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// wholeCores divides two numbers of microseconds. A limit of "max" or −1 is none.
func wholeCores(limit, period string) int {
	l, _ := strconv.ParseFloat(limit, 64)
	p, _ := strconv.ParseFloat(period, 64)
	if l <= 0 || p <= 0 {
		return unlimited
	}
	return int(min(math.Ceil(l/p), unlimited))
}

// read returns a file's text, or "" where the system has no such file.
func read(root fs.FS, elements ...string) string {
	text, _ := fs.ReadFile(root, path.Join(elements...))
	return strings.TrimSpace(string(text))
}
