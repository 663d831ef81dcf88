package render

import (
	"context"
	_ "embed"
	"errors"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// The agent is the script that runs in every document and worker before the
// page's own. Each file but the last declares one function, which that one calls.
var (
	//go:embed js/clock.js
	clockJS string
	//go:embed js/work.js
	workJS string
	//go:embed js/limits.js
	limitsJS string
	//go:embed js/view.js
	viewJS string
	//go:embed js/paint.js
	paintJS string
	//go:embed js/serialize.js
	serializeJS string
	//go:embed js/agent.js
	agentJS string
)

func agentScript() string {
	return "(() => {'use strict';\n" + clockJS + workJS + limitsJS + viewJS + paintJS + serializeJS + agentJS + "})()"
}

// A realm is a place where scripts run: a document or a worker.
type realm struct {
	session *chromedp.Target
	context string // its unique ID; empty for the session's main one
}

// evaluate calls a method of the agent in a realm, and awaits the result.
func evaluate[T any](ctx context.Context, r realm, method string) (T, error) {
	var reply struct {
		Result struct {
			Value T `json:"value"`
		} `json:"result"`
		Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	err := r.session.Call(ctx, runtime.Evaluate.Method, runtime.EvaluateParams{
		Expression: "__tiptoe." + method, UniqueContextID: r.context, ReturnByValue: new(true), AwaitPromise: new(true),
	}, &reply)
	if err == nil && reply.Exception != nil {
		err = errors.New(exceptionText(reply.Exception))
	}
	return reply.Result.Value, err
}
