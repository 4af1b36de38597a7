package cdp

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

type pipe struct {
	in     io.ReadCloser
	out    io.WriteCloser
	reader *bufio.Reader
}

// Pipe is the transport of --remote-debugging-pipe: messages ended by NUL.
func Pipe(in io.ReadCloser, out io.WriteCloser) Transport {
	return &pipe{in, out, bufio.NewReaderSize(in, 64<<10)}
}

func (p *pipe) Send(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p *pipe) Read() (string, error) {
	message, err := p.reader.ReadString(0)
	if err != nil {
		return "", err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }

type socket struct{ conn *websocket.Conn }

func (s socket) Send(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Read() (string, error) {
	_, message, err := s.conn.Read(context.Background())
	return string(message), err
}

func (s socket) Close() error { return s.conn.CloseNow() }
