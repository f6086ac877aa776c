// Package retail holds the server packets of World of Warcraft 11.2. It is internal, because no
// real bytes confirm these layouts, and they must be free to change when some do.
//
// A type exports the fields that the fold reads and the most useful others. [wire.Fields] lists them all.
package retail
