package shop

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
)

const cookieName = "shop_session"

// A visit is one browser's session. User is empty until it signs in.
type visit struct {
	User string
	CSRF string

	id         string
	quantities map[int]int // by product id
}

type visitHandler func(http.ResponseWriter, *http.Request, *visit)

// visiting finds or starts the request's visit, and runs handle with the shop locked.
func (s *shop) visiting(handle visitHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		w.Header().Set("Cache-Control", "no-store")
		if cookie, err := r.Cookie(cookieName); err == nil && s.visits[cookie.Value] != nil {
			handle(w, r, s.visits[cookie.Value])
			return
		}
		handle(w, r, s.startVisit(w, ""))
	}
}

func (s *shop) startVisit(w http.ResponseWriter, user string) *visit {
	v := &visit{User: user, CSRF: rand.Text(), id: rand.Text(), quantities: map[int]int{}}
	s.visits[v.id] = v
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: v.id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	return v
}

func (v *visit) issued(csrf string) bool {
	return subtle.ConstantTimeCompare([]byte(csrf), []byte(v.CSRF)) == 1
}
