// Processlifetime acquires once, in init, main or a function that main calls once, and holds until the process ends.
// The same code is a leak where it runs again and again.
package main

import (
	"log"
	"net/http"
	"sync"
	"time"

	"fixtures/inferred/processlifetime/audit"
)

var boot *audit.Trail

// Right: kept in a global.
func init() {
	t, err := audit.Open("boot.log")
	if err != nil {
		log.Fatal(err)
	}
	boot = t
}

// Right: opened once.
var slow = sync.OnceValues(func() (*audit.Trail, error) { return audit.Open("slow.log") })

// Right: the process ends with main.
func main() {
	t, err := audit.Open("main.log")
	if err != nil {
		log.Fatal(err)
	}
	t.Note("started")
	http.HandleFunc("/login", login)
	http.HandleFunc("/logout", logout)
	go heartbeat()
	go heartbeatClosed()
	log.Fatal(run())
}

// Right: it is called once, and its return ends the process.
func run() error {
	t, err := audit.Open("run.log")
	if err != nil {
		return err
	}
	t.Note("serving")
	return http.ListenAndServe("localhost:8080", nil)
}

// Wrong: once for each request.
func login(w http.ResponseWriter, r *http.Request) {
	t, err := audit.Open("access.log") // want leak
	if err != nil {
		return
	}
	t.Note(r.RemoteAddr)
}

// Right: closed for each request.
func logout(w http.ResponseWriter, r *http.Request) {
	t, err := audit.Open("access.log")
	if err != nil {
		return
	}
	defer t.Close()
	t.Note(r.RemoteAddr)
}

// Wrong: once a minute.
func heartbeat() {
	for range time.Tick(time.Minute) {
		t, err := audit.Open("alive.log") // want leak
		if err != nil {
			continue
		}
		t.Note("alive")
	}
}

// Right: closed in each round.
func heartbeatClosed() {
	for range time.Tick(time.Minute) {
		t, err := audit.Open("alive.log")
		if err != nil {
			continue
		}
		t.Note("alive")
		t.Close()
	}
}
