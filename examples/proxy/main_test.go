package main

func Example() {
	main()
	// Output:
	// stats: current_hp=222
	// notice: "Drink a potion!"
}
