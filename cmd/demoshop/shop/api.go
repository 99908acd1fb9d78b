package shop

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"strconv"
)

// An endpoint returns a status and the value to send as JSON.
type endpoint func(*http.Request, *visit) (status int, body any)

type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func refuse(status int, code, message string) (int, any) {
	return status, map[string]problem{"error": {code, message}}
}

func (s *shop) public(answer endpoint) http.Handler {
	return s.visiting(func(w http.ResponseWriter, r *http.Request, v *visit) {
		status, body := answer(r, v)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if err := json.NewEncoder(w).Encode(body); err != nil {
			slog.Error("send reply", "path", r.URL.Path, "error", err)
		}
	})
}

// private is public for a signed-in visitor, who must send the page's token to change anything.
func (s *shop) private(answer endpoint) http.Handler {
	return s.public(func(r *http.Request, v *visit) (int, any) {
		if v.User == "" {
			return refuse(http.StatusUnauthorized, "signed_out", "Sign in first.")
		}
		if r.Method != http.MethodGet && !v.issued(r.Header.Get("X-CSRF-Token")) {
			return refuse(http.StatusForbidden, "bad_csrf_token", "Send the csrf-token meta tag as X-CSRF-Token.")
		}
		return answer(r, v)
	})
}

// pathID is the {id} of the path, or 0, which nothing has, if it is not a number.
func pathID(r *http.Request) int {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		return 0
	}
	return id
}
