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

func main() {
	fmt.Println(descend(300))
}
