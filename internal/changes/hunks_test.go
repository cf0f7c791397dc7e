package changes

import "testing"

func TestDropsCall(t *testing.T) {
	for body, want := range map[string]bool{
		"-\tdefer f.Close()\n":                         true,
		"-\tf.Close()\n+\t// f.Close()\n":              true,
		"-\tdefer f.Close()\n+\tf.Close()\n":           true,
		"-\tmu.Unlock()\n+\tmu.RUnlock()\n":            true,
		"-\tlog(\"a\")\n+\tlog(\"b\")\n":               false,
		"-\tn++ // count(it)\n":                        false,
		"-\tif (a || b) && c {\n+\tif c {\n":           false,
		"+\tf.Close()\n\\ No newline at end of file\n": false,
	} {
		if got := dropsCall(body); got != want {
			t.Errorf("dropsCall(%q) = %t", body, got)
		}
	}
}
