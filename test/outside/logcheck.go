// Command logcheck reads a Catchproof log with the code of Go's checksum database,
// golang.org/x/mod/sumdb. Every signature and hash is checked there, and none here.
//
//	logcheck KEY checkpoint CHECKPOINT
//	logcheck KEY inclusion TLOG_PROOF ENTRY
//	logcheck KEY consistency OLD_CHECKPOINT NEW_CHECKPOINT HASHES
//	logcheck KEY tiles CHECKPOINT LOG_URL
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

const tileHeight = 8

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "refused:", err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func open(verifier note.Verifier, checkpoint string) tlog.Tree {
	signed := must(note.Open([]byte(checkpoint), note.VerifierList(verifier)))
	lines := strings.Split(signed.Text, "\n")
	if lines[0] != verifier.Name() {
		check(errors.New("the checkpoint is of another log"))
	}
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func parseHashes(lines []string) (hashes []tlog.Hash) {
	for _, line := range lines {
		hashes = append(hashes, must(tlog.ParseHash(line)))
	}
	return hashes
}

func inclusion(verifier note.Verifier, proof, entry string) {
	head, checkpoint, _ := strings.Cut(proof, "\n\n")
	lines := strings.Split(head, "\n")
	if lines[0] != "c2sp.org/tlog-proof@v1" {
		check(errors.New("not a tlog-proof"))
	}
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[1], "index "), 10, 64))
	tree := open(verifier, checkpoint)
	check(tlog.CheckRecord(parseHashes(lines[2:]), tree.N, tree.Hash, index, tlog.RecordHash([]byte(entry))))
	fmt.Println("entry", index, "of", tree.N)
}

// tiles is the URL of a log. C2SP paths are Go's without the height, and say "entries" for "data".
type tiles string

func (url tiles) get(tile tlog.Tile) []byte {
	path := strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path())
	response := must(http.Get(string(url) + "/" + path))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s: %s", path, response.Status))
	}
	fmt.Println(path)
	return must(io.ReadAll(response.Body))
}

func (tiles) Height() int                     { return tileHeight }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (url tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range wanted {
		data = append(data, url.get(tile))
	}
	return data, nil
}

// monitor checks every entry against the hash tiles, and those against the checkpoint.
func monitor(tree tlog.Tree, url tiles) {
	var indexes []int64
	for n := int64(0); n < tree.N; n++ {
		indexes = append(indexes, tlog.StoredHashIndex(0, n))
	}
	leaves := must(tlog.TileHashReader(tree, url).ReadHashes(indexes))

	// The tree is also built again from the entries alone.
	var stored []tlog.Hash
	rebuilt := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, err error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	var bundle []byte
	for n, leaf := range leaves {
		if n%(1<<tileHeight) == 0 {
			width := min(1<<tileHeight, len(leaves)-n)
			bundle = url.get(tlog.Tile{H: tileHeight, L: -1, N: int64(n >> tileHeight), W: width})
		}
		end := 2 + int(binary.BigEndian.Uint16(bundle))
		if tlog.RecordHash(bundle[2:end]) != leaf {
			check(fmt.Errorf("entry %d does not match its tile", n))
		}
		stored = append(stored, must(tlog.StoredHashes(int64(n), bundle[2:end], rebuilt))...)
		bundle = bundle[end:]
	}
	if must(tlog.TreeHash(tree.N, rebuilt)) != tree.Hash {
		check(errors.New("the entries do not give the checkpoint's root"))
	}
	fmt.Println(len(leaves), "entries")
}

func main() {
	verifier := must(note.NewVerifier(os.Args[1]))
	switch args := os.Args[3:]; os.Args[2] {
	case "checkpoint":
		fmt.Println(open(verifier, read(args[0])).N, "entries")
	case "inclusion":
		inclusion(verifier, read(args[0]), read(args[1]))
	case "consistency":
		older, newer := open(verifier, read(args[0])), open(verifier, read(args[1]))
		check(tlog.CheckTree(parseHashes(strings.Fields(read(args[2]))), newer.N, newer.Hash, older.N, older.Hash))
		fmt.Println(newer.N, "extends", older.N)
	case "tiles":
		monitor(open(verifier, read(args[0])), tiles(args[1]))
	default:
		check(errors.New("unknown command"))
	}
}
