// Recurses until the runtime has moved the stack several times.
package main

import "fmt"

//go:noinline
func descend(depth int) int {
	var room [100]int
	if depth == 0 {
		return 0
	}
	room[depth%100] = 1
	return descend(depth-1) + room[depth%100]
}

type padded struct {
	Ok    bool
	N     int
	Small int16
	M     int
}

//go:noinline
func take(p padded) (int32, float64, bool) {
	return int32(-p.N - p.M), float64(p.Small), p.Ok
}

//go:noinline
func nothing() {}

func main() {
	take(padded{true, 10, -3, 20})
	nothing()
	fmt.Println(descend(300))
}
