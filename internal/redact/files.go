package redact

// File learns from the text of a file, whose name is context for its values.
func (l Learner) File(name, contentType, text string) { l.learn(fileInput(name, contentType, text)) }

// File redacts the text of a file. It returns why instead, if the text cannot be inspected.
func (p Pass) File(name, contentType, text string) (clean, withheld string) {
	return p.body(fileInput(name, contentType, text))
}

func fileInput(name, contentType, text string) input {
	return input{kind: bodyInput, name: contentType, text: text, title: name}
}
