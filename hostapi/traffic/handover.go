package traffic

import "github.com/sitehand/sitehand/hostapi/redact"

// HandOver has a new owner's redactor learn the secrets seen so far, and take the place of the one that saw them.
func (r *Recorder) HandOver(redactor *redact.Redactor) {
	var earlier *redact.Redactor
	r.locked(func() { earlier, r.redactor = r.redactor, redactor })
	redactor.LearnFrom(earlier)
}
