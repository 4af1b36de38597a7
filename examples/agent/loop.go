package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"github.com/seawall/seawall/protocol"
)

const maxTurns = 40

type agent struct {
	client anthropic.Client
	model  anthropic.Model
	server *protocol.Server
	log    *slog.Logger
}

// do runs the model's tool calls until it answers.
func (a agent) do(ctx context.Context, task string) (string, error) {
	request := anthropic.MessageNewParams{
		Model: a.model, MaxTokens: 4096, Tools: a.tools(),
		System:   []anthropic.TextBlockParam{{Text: a.server.Instructions()}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(task))},
	}
	for range maxTurns {
		message, err := a.client.Messages.New(ctx, request)
		if err != nil {
			return "", err
		}
		if message.StopReason != anthropic.StopReasonToolUse {
			return answerOf(message)
		}
		var results []anthropic.ContentBlockParamUnion
		for _, block := range message.Content {
			if use, ok := block.AsAny().(anthropic.ToolUseBlock); ok {
				results = append(results, a.call(ctx, use))
			}
		}
		request.Messages = append(request.Messages, message.ToParam(), anthropic.NewUserMessage(results...))
	}
	return "", fmt.Errorf("the task is not done after %d turns", maxTurns)
}

// tools describes seawall's tools to the model. Their schemas need no change.
func (a agent) tools() (tools []anthropic.ToolUnionParam) {
	for _, tool := range a.server.Tools() {
		tools = append(tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.InputSchema),
		}})
	}
	return tools
}

// call runs one tool. A failure goes to the model too, since its message says what to do next.
func (a agent) call(ctx context.Context, use anthropic.ToolUseBlock) anthropic.ContentBlockParamUnion {
	result, err := a.server.Call(ctx, use.Name, use.Input)
	a.log.Info("tool call", "tool", use.Name, "input", string(use.Input), "failed", result.IsError())
	if err != nil {
		return anthropic.NewToolResultBlock(use.ID, err.Error(), true)
	}
	block := anthropic.NewToolResultBlock(use.ID, result.Text(), result.IsError())
	if data, mimeType := result.Image(); data != nil {
		image := anthropic.NewImageBlockBase64(mimeType, base64.StdEncoding.EncodeToString(data))
		block.OfToolResult.Content = append(block.OfToolResult.Content, anthropic.ToolResultBlockParamContentUnion{OfImage: image.OfImage})
	}
	return block
}

func answerOf(message *anthropic.Message) (string, error) {
	if message.StopReason != anthropic.StopReasonEndTurn {
		return "", fmt.Errorf("the model stopped early: %s", message.StopReason)
	}
	var answer strings.Builder
	for _, block := range message.Content {
		answer.WriteString(block.Text)
	}
	return answer.String(), nil
}
