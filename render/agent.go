package render

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The agent is the script that runs in every document and worker before the
// page's own. Each file but the last declares one function.
var (
	//go:embed js/clock.js
	clockJS string
	//go:embed js/work.js
	workJS string
	//go:embed js/limits.js
	limitsJS string
	//go:embed js/view.js
	viewJS string
	//go:embed js/serialize.js
	serializeJS string
	//go:embed js/agent.js
	agentJS string
)

func agentScript() string {
	return "(() => {'use strict';\n" + clockJS + workJS + limitsJS + viewJS + serializeJS + agentJS + "})()"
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
		err = fmt.Errorf("%w: %s", errScript, exceptionText(reply.Exception))
	}
	return reply.Result.Value, err
}

var errScript = errors.New("the page cannot be read")

// adopt prepares a worker, which Chrome holds back until adopt returns. The
// tab intercepts its requests; its events and its clock are its own.
func (t *tab) adopt(ctx context.Context, worker *chromedp.Target, info *target.Info) error {
	v := t.visit.Load()
	if v == nil || info.Type != "worker" {
		return nil
	}
	v.addWorker(worker, info.URL)
	context.AfterFunc(ctx, func() { v.removeWorker(worker) })
	forward(ctx, v, worker, inspector.WorkerScriptLoaded)
	forward(ctx, v, worker, network.RequestWillBeSent)
	forward(ctx, v, worker, network.ResponseReceived)
	forward(ctx, v, worker, network.LoadingFinished)
	forward(ctx, v, worker, network.LoadingFailed)
	forward(ctx, v, worker, network.WebSocketCreated)
	forward(ctx, v, worker, runtime.ConsoleAPICalled)
	forward(ctx, v, worker, runtime.ExceptionThrown)
	return together(ctx,
		watchNetwork(worker),
		command(worker, runtime.Enable, cdp.Empty{}),
		command(worker, runtime.Evaluate, runtime.EvaluateParams{Expression: agentScript()}),
	)
}

// forward passes one kind of a worker's events to the visit.
func forward[E any](ctx context.Context, v *visit, worker *chromedp.Target, kind cdp.Event[E]) {
	events := cdp.Events(ctx, worker, kind)
	go func() {
		for e, err := range events {
			if err == nil {
				v.handle(worker, &e)
			}
		}
	}()
}
