package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tiptoe-crawler/tiptoe/render"
)

// What a worker can ask of a crawl.
const (
	verbClaim  = "claim"  // a claim, answered by a grant
	verbFetch  = "fetch"  // a question, answered by an answer
	verbFinish = "finish" // a verdict, answered by true
)

// A claim asks for the page that a ticket stands for.
type claim struct {
	Job, Worker string
	Alone       bool // the worker renders nothing else
}

// A grant without a Page means that the job is over, or must be claimed Alone.
type grant struct {
	Page  *render.Job
	Alone bool
}

// A question is a request of a page. It is asked again until it has a Response.
type question struct {
	Job     string
	Key     string // the same in every render of the page
	Request render.Request
	Sent    bool // the worker knows that the request has gone out
	Cancel  bool // the page no longer waits
}

type answer struct {
	Response *render.Response
	Sent     bool
	Over     bool // the job has ended
}

// A verdict without a Result or an Error gives the job back.
type verdict struct {
	Job, Worker string
	Result      *render.Result
	Error       string
	Crashed     bool
}

const (
	// maxInline is the largest message that does not go by the object store,
	// which has flow control.
	maxInline = 256 << 10
	// objectHeader names the object that holds a message's data.
	objectHeader = "Tiptoe-Object"
	// transferTimeout bounds the moving of one object.
	transferTimeout = time.Minute
)

// call asks something of a crawl.
func (l *link) call(ctx context.Context, crawl, verb string, in, out any) error {
	msg, err := l.pack(ctx, in)
	if err != nil {
		return err
	}
	msg.Subject = subject(crawlSubject, crawl, verb)
	waiting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := l.nc.RequestMsgWithContext(waiting, msg)
	if errors.Is(err, nats.ErrNoResponders) {
		l.discard(ctx, msg)
	}
	if err != nil {
		return err
	}
	return l.unpack(ctx, reply, out)
}

// serve answers a call. If it cannot, the caller's time runs out.
func serve[In, Out any](l *link, msg *nats.Msg, handle func(In) Out) error {
	var in In
	if err := l.unpack(l.life, msg, &in); err != nil {
		return err
	}
	reply, err := l.pack(l.life, handle(in))
	if err != nil {
		return err
	}
	return msg.RespondMsg(reply)
}

// pack uses gob, which unlike JSON keeps headers that are not UTF-8.
func (l *link) pack(ctx context.Context, value any) (*nats.Msg, error) {
	var plain bytes.Buffer
	if err := gob.NewEncoder(&plain).Encode(value); err != nil {
		return nil, err
	}
	data := s2.Encode(nil, plain.Bytes())
	limit := min(maxInline, l.nc.MaxPayload())
	if int64(len(data)) <= limit {
		return &nats.Msg{Data: data}, nil
	}

	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	bucket, err := l.js.ObjectStore(ctx, payloadBucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) && l.prepare(ctx) == nil {
		bucket, err = l.js.ObjectStore(ctx, payloadBucket)
	}
	if err != nil {
		return nil, err
	}
	meta := jetstream.ObjectMeta{Name: rand.Text(), Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(limit / 2)}}
	info, err := bucket.Put(ctx, meta, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return &nats.Msg{Header: nats.Header{objectHeader: {info.Name, info.NUID}}}, nil
}

// unpack reads a message, once.
func (l *link) unpack(ctx context.Context, msg *nats.Msg, value any) error {
	data := msg.Data
	if name := msg.Header.Get(objectHeader); name != "" {
		defer l.discard(l.life, msg)
		ctx, cancel := context.WithTimeout(ctx, transferTimeout)
		defer cancel()
		bucket, err := l.js.ObjectStore(ctx, payloadBucket)
		if err != nil {
			return err
		}
		if data, err = bucket.GetBytes(ctx, name); err != nil {
			return err
		}
	}
	plain, err := s2.Decode(nil, data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(plain)).Decode(value)
}

// discard removes a message's object, if it has one. It purges the object's two
// subjects, because Delete would leave a marker. What it misses expires.
func (l *link) discard(ctx context.Context, msg *nats.Msg) {
	if object := msg.Header.Values(objectHeader); len(object) == 2 {
		_ = l.purge(ctx, "OBJ_"+payloadBucket,
			subject("$O", payloadBucket, "M", base64.URLEncoding.EncodeToString([]byte(object[0]))),
			subject("$O", payloadBucket, "C", object[1]))
	}
}

func (l *link) purge(ctx context.Context, name string, subjects ...string) error {
	stream, err := l.js.Stream(ctx, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, s := range subjects {
		err = cmp.Or(err, stream.Purge(ctx, jetstream.WithPurgeSubject(s)))
	}
	return err
}
