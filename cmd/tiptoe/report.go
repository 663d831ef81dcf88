package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tiptoe-crawler/tiptoe/internal/atomicfile"
	"github.com/tiptoe-crawler/tiptoe/report"
)

func (a *app) reportCommand() *cobra.Command {
	return a.take(&cobra.Command{
		Use:   "report",
		Short: "Audit a stored crawl again, with no request",
		Long: `Audit a stored crawl again, with no request. As text it prints the summary and
writes report.html anew. The formats json, markdown, junit and html go to
standard output and change no file.`,
		Example: `  tiptoe report
  tiptoe report --format junit > tiptoe.xml
  tiptoe report --write-baseline tiptoe-baseline.json`,
		Args: exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runReport(cmd.Context()) },
	}, "dir run traffic", auditFlags)
}

func (a *app) runReport(ctx context.Context) error {
	if err := a.checkFormat(reportFormats()...); err != nil {
		return err
	}
	if err := a.importTraffic(); err != nil {
		return err
	}
	return a.withAudit(ctx, func(_ *auditor, r *report.Report) error { return a.publish(r) })
}

func reportFormats() []string { return []string{"text", "json"} }

// publish writes the files that are asked for, and prints the report.
func (a *app) publish(r *report.Report) error {
	if a.writeBaseline != "" {
		baseline := r.Baseline()
		if err := atomicfile.Write(a.writeBaseline, baseline.Write); err != nil {
			return fmt.Errorf("--write-baseline: %w", err)
		}
		r.Gone = baseline.Apply(r.Result)
	}
	write := r.WriteText
	if a.format == "json" {
		write = r.WriteJSON
	}
	if err := write(a.stdout); err != nil {
		return err
	}
	if r.Fails(r.FailOn) {
		return errFails
	}
	return nil
}
