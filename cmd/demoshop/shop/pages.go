package shop

import (
	"log/slog"
	"net/http"
)

const expiredForm = "This form has expired. Please try again."

// A view is what every template gets.
type view struct {
	Visit    *visit
	Products []product
	Problem  string
}

func (s *shop) render(w http.ResponseWriter, status int, name string, data view) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	if err := s.templates.ExecuteTemplate(w, name, data); err != nil {
		slog.Error("render page", "template", name, "error", err)
	}
}

func (s *shop) page(name string) visitHandler {
	return func(w http.ResponseWriter, _ *http.Request, v *visit) {
		s.render(w, http.StatusOK, name, view{Visit: v, Products: catalog})
	}
}

func membersOnly(handle visitHandler) visitHandler {
	return func(w http.ResponseWriter, r *http.Request, v *visit) {
		if v.User == "" {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		handle(w, r, v)
	}
}

func (s *shop) signIn(w http.ResponseWriter, r *http.Request, v *visit) {
	switch {
	case !v.issued(r.PostFormValue("csrf_token")):
		s.render(w, http.StatusForbidden, "login.html", view{Visit: v, Problem: expiredForm})
	case r.PostFormValue("username") != Username || r.PostFormValue("password") != Password:
		s.render(w, http.StatusUnauthorized, "login.html", view{Visit: v, Problem: "Wrong username or password."})
	default:
		s.replaceVisit(w, r, v, Username)
	}
}

func (s *shop) signOut(w http.ResponseWriter, r *http.Request, v *visit) {
	if !v.issued(r.PostFormValue("csrf_token")) {
		http.Error(w, expiredForm, http.StatusForbidden)
		return
	}
	s.replaceVisit(w, r, v, "")
}

// replaceVisit issues a new cookie and token, as a real site does when the user changes.
func (s *shop) replaceVisit(w http.ResponseWriter, r *http.Request, old *visit, user string) {
	delete(s.visits, old.id)
	s.startVisit(w, user)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
