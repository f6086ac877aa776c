package proxy

import "github.com/maplewire/maplewire/maple"

// Forward returns the last handler of a proxy. It passes what reaches it from one peer
// on to the other, ends of stream included, apart from requests that a policy has
// answered. What no stage has touched arrives byte for byte.
func Forward() maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		if m.Kind == maple.KindOpen {
			return maple.Stage{Name: "proxy.Forward", Sends: true}.Open(nil, w, m)
		}
		return w.Forward(m)
	})
}
