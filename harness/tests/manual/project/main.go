// An API that stores one order with psql, so that it needs no driver.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
)

func main() {
	http.HandleFunc("/orders", func(answer http.ResponseWriter, _ *http.Request) {
		if err := exec.Command("psql", "-c", "INSERT INTO orders VALUES ('o1')").Run(); err != nil {
			log.Fatal(err)
		}
		answer.WriteHeader(http.StatusCreated)
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}
