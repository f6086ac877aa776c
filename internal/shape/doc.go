// Package shape has only tests, of the project as a whole: the direction of its imports,
// its exported API against the checked-in listing, and its docs.
package shape
