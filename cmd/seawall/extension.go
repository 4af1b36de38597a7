package main

import (
	"fmt"

	"github.com/seawall/seawall/internal/extension"
)

type extensionCmd struct {
	Unpack extensionUnpackCmd `cmd:"" help:"Write the extension to a folder, paired with your seawall."`
}

type extensionUnpackCmd struct {
	Dir      string `arg:"" type:"path" help:"A folder that stays: the browser loads the extension from it at each start."`
	Unpaired bool   `help:"Leave your pairing out, for a copy that others pair with a server."`
}

func (c *extensionUnpackCmd) Run(app *app) error {
	var pairing *extension.Pairing
	last := "Paste the code from `seawall browsers add` in the extension's popup, under Servers."
	if !c.Unpaired {
		own, err := extension.Pair("")
		if err != nil {
			return err
		}
		pairing, last = &own, "Give your agent the command: seawall mcp --extension\n\nThe folder holds your pairing, so keep it to yourself."
	}
	if err := extension.Unpack(c.Dir, pairing); err != nil {
		return err
	}
	_, err := fmt.Fprintf(app.stdout, "The extension is written. To load it in Chrome, Chromium or Edge:\n\n"+
		"1. Open chrome://extensions, and switch on Developer mode.\n2. Press Load unpacked, and choose %s\n3. %s\n", c.Dir, last)
	return err
}
