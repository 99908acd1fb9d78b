package wasm

import "github.com/tetratelabs/wazero/experimental"

// reserved is enough for a module to handle an ordinary page without its memory being moved.
const reserved = 32 << 20

// spare holds the zeroed buffers of closed instances: touching fresh pages costs more than clearing used ones.
var spare = make(chan []byte, 2)

// memory is an instance's linear memory. Guests grow theirs in small steps, at each of which wazero's own might copy it.
type memory struct {
	buffer []byte
	size   uint64
}

func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory {
	select {
	case m.buffer = <-spare:
	default:
		m.buffer = make([]byte, 0, reserved)
	}
	return m
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.buffer)) {
		m.buffer = append(make([]byte, 0, min(2*size, maxMemory)), m.buffer...)
	}
	m.buffer, m.size = m.buffer[:size], size
	return m.buffer
}

func (m *memory) Free() {
	if cap(m.buffer) == reserved {
		clear(m.buffer)
		select {
		case spare <- m.buffer[:0]:
		default:
		}
	}
	m.buffer = nil
}

func (m *memory) nearlyFull() bool { return m.size > maxMemory/16*15 }
