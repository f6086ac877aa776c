package fold

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
)

func (f *folder) issue(code, format string, args ...any) {
	f.emit(&maple.Finding{Severity: maple.Issue, Code: code, Frame: f.m.Index, Text: fmt.Sprintf(format, args...)})
}

func (f *folder) warn(code, format string, args ...any) { f.warnAt(f.m.Index, code, format, args...) }

func (f *folder) warnAt(frame int, code, format string, args ...any) {
	f.emit(&maple.Finding{Severity: maple.Warning, Code: code, Frame: frame, Text: fmt.Sprintf(format, args...)})
}
