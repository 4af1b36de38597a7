package harfile

const (
	// MaxListed bounds each list in a Result, so that memory does not grow
	// with the file. The counts are always complete.
	MaxListed = 100_000
	maxLabel  = 200
)

// Summary holds the counts of a redaction.
type Summary struct {
	Entries      int            `json:"entries"`
	Findings     int            `json:"findings"`
	ByKind       map[string]int `json:"findings_by_kind"`
	Withheld     int            `json:"withheld"`
	NotInspected int            `json:"not_inspected"`
}

// Result is all that a redaction found. It holds no secret.
type Result struct {
	Summary       Summary
	Findings      []Finding
	Withheld      []Body
	NotInspected  []Body
	Hosts         []Host
	ByRule        map[string]int
	Policy        Policy
	SHA256        string     // of the output; "" if none was written
	Recording     string     // tells the input from other files, for a job with decisions or a survey
	Decisions     []Decision // those that held
	Skipped       int        // decisions that are about another recording
	Dropped       int        // entries
	Overruled     []Finding
	MoreOverruled bool // than maxOverruled
	Truncated     bool // a list stopped at MaxListed
}

// Finding is a place where secrets stood. Package har documents the fields.
type Finding struct {
	Entry   int    `json:"entry"`
	Request string `json:"request,omitempty"`
	Place   string `json:"place"`
	Name    string `json:"name,omitempty"`
	Kind    string `json:"kind"`
	Rule    string `json:"rule"`
	Count   int    `json:"count"`
}

// Body is a body that was withheld or not inspected. Package har documents the fields.
type Body struct {
	Entry   int    `json:"entry"`
	Request string `json:"request,omitempty"`
	Place   string `json:"place"`
	Reason  string `json:"reason"`
	Detail  string `json:"detail,omitempty"`
}

// Host is a server that was contacted. Package har documents the fields.
type Host struct {
	Name     string
	Entries  int
	Findings int
}
