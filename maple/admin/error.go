package admin

import (
	"fmt"
	"net/http"
)

// An Error is a refusal by the API. Its body is {"error": Code}.
type Error struct {
	Status int    `json:"-"`
	Code   string `json:"error"`
}

// Error returns the code with its HTTP status.
func (e *Error) Error() string { return fmt.Sprintf("the API answered %d %.60q", e.Status, e.Code) }

var (
	errBadRequest      = &Error{http.StatusBadRequest, "bad_request"}
	errUnauthorized    = &Error{http.StatusUnauthorized, "unauthorized"}
	errHost            = &Error{http.StatusForbidden, "forbidden_host"}
	errOrigin          = &Error{http.StatusForbidden, "forbidden_origin"}
	errDisabled        = &Error{http.StatusForbidden, "packet_injection_disabled"}
	errNotFound        = &Error{http.StatusNotFound, "not_found"}
	errMethod          = &Error{http.StatusMethodNotAllowed, "method_not_allowed"}
	errUnavailable     = &Error{http.StatusConflict, "packet_injection_unavailable"}
	errBodyTooLarge    = &Error{http.StatusRequestEntityTooLarge, "request_body_too_large"}
	errPacketTooLarge  = &Error{http.StatusRequestEntityTooLarge, "packet_too_large"}
	errHeaderTooLarge  = &Error{http.StatusRequestHeaderFieldsTooLarge, "request_header_too_large"}
	errInjectionFailed = &Error{http.StatusInternalServerError, "packet_injection_failed"}
	errInternal        = &Error{http.StatusInternalServerError, "internal_error"}
	errTooManyStreams  = &Error{http.StatusServiceUnavailable, "too_many_event_streams"}
	errVersion         = &Error{http.StatusHTTPVersionNotSupported, "unsupported_http_version"}
)
