// Package livestate keeps a MapleStory world's redacted state in a JSON file, for an
// overlay or a script to poll while the game goes on.
//
//	handler := maple.Chain(stages, livestate.Write("state.json")).Then(proxy.Forward())
package livestate
