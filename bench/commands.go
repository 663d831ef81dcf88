package main

import "context"

func (b *bench) commands(context.Context) error { return nil }
