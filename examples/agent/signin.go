package main

import (
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/protocol"
)

type signInArgs struct {
	User      string `json:"user" jsonschema:"The user's name or email address"`
	UserField string `json:"user_field" jsonschema:"The label of the field for it"`
}

// signInTool is a tool of the program's own. It works on the model's tab, and its result passes the firewall.
var signInTool = protocol.NewTool("sign_in", "Fills in and sends the sign-in form on the page, with the user's password.",
	func(ctx context.Context, request *protocol.Request, args signInArgs) (a11y.Result, error) {
		tab, err := request.Tab(ctx)
		if err != nil {
			return a11y.Result{}, err
		}
		return a11y.Do(ctx, tab,
			a11y.Step{Type: a11y.StepFill, Label: args.UserField, Text: &args.User},
			a11y.Step{Type: a11y.StepFillSecret, Selector: "input[type=password]", Name: "site_password", Submit: true},
		)
	})
