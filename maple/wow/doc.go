// Package wow provides the stages for the world connection of World of Warcraft 1.12.1,
// 2.4.3 and 3.3.5a, and for plaintext packets of 11.2. It is in the extension and output tier.
//
//	stages := wow.Stages(wow.WithKeyFile("keys.txt"))
//	analyzer := stages.Then(printer)
//	relay := maple.Chain(stages, myEdit).Then(proxy.Forward())
//
// This package has the framing, the header ciphers and the session keys. Package
// wowpacket has the packets, wowfold the objects and events, and pkt the reader and
// writer of sniff files.
package wow
