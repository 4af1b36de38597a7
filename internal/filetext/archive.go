package filetext

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/fault"
)

var errManyMembers = fault.New(fault.Limit, "The archive has more members than the limit of %d.", maxMembers)

// meteredReader fails once more than budget bytes were read, if there is a budget.
type meteredReader struct {
	io.ReaderAt
	budget *int
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.budget != nil {
		if *m.budget -= len(p); *m.budget < 0 {
			return 0, errManyMembers
		}
	}
	return m.ReaderAt.ReadAt(p, offset)
}

func openArchive(file File) (*zip.Reader, error) {
	// The whole directory is read into memory, so its size is bounded first.
	source := &meteredReader{file, new(maxMembers * 400)}
	archive, err := zip.NewReader(source, file.Size())
	source.budget = nil
	switch {
	case errors.Is(err, errManyMembers), err == nil && len(archive.File) > maxMembers:
		return nil, errManyMembers
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // no member is written under its own name
		return nil, damaged("ZIP archive, XLSX or DOCX")
	}
	return archive, nil
}

func (r *reader) readArchive(file File, member string) (mediaType string, err error) {
	if r.depth++; r.depth > maxNesting {
		return "", fault.New(fault.Limit, "Archives are opened %d deep, and this one lies deeper.", maxNesting)
	}
	archive, err := openArchive(file)
	if err != nil {
		return "", err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	switch {
	case member != "" && !has("[Content_Types].xml"):
		return r.readMember(archive, member)
	case member != "":
		// Its XML holds the cells apart from their headings, where they could not be judged.
		return "", fault.New(fault.InvalidArguments, "An Office document is read whole. Leave out the slash and what follows it.")
	case r.Pages != "":
		return "", errNoPages
	case has("xl/workbook.xml"):
		return typeXLSX, r.readXLSX(file, archive)
	case has("word/document.xml"):
		return typeDOCX, r.readDOCX(file, archive)
	case has("[Content_Types].xml") || has("mimetype"):
		return "", unreadable("The file is an office document of a kind that cannot be read. Export it as PDF, XLSX, DOCX or CSV.")
	}
	var list strings.Builder
	for _, f := range archive.File {
		if !f.FileInfo().IsDir() {
			fmt.Fprintf(&list, "- %s (%d bytes)\n", r.Shown(f.Name), f.UncompressedSize64)
		}
	}
	return typeZIP, r.emit(Plain, "A ZIP archive. To read a member, add a slash and its path to the name.\n\n"+list.String())
}

func (r *reader) readMember(archive *zip.Reader, path string) (mediaType string, err error) {
	for _, f := range archive.File {
		if f.Name == "mimetype" {
			return "", unreadable("The file is an office document of a kind that cannot be read. Export it as PDF, XLSX, DOCX or CSV.")
		}
		rest, found := strings.CutPrefix(path, r.Shown(f.Name))
		if !found || f.FileInfo().IsDir() || rest != "" && rest[0] != '/' {
			continue
		}
		unpacked, err := os.CreateTemp(r.TempDir, "member-")
		if err != nil {
			return "", err
		}
		defer os.Remove(unpacked.Name())
		defer unpacked.Close()
		size, err := unpack(unpacked, f)
		if err != nil {
			return "", err
		}
		return r.read(File{f.Name, io.NewSectionReader(unpacked, 0, size)}, strings.TrimPrefix(rest, "/"))
	}
	return "", fault.New(fault.NotFound, "The archive has no such member. Read the archive itself for their list.")
}

// unpack copies a member out. Package zip refuses one that is longer than it says.
func unpack(to io.Writer, f *zip.File) (int64, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return 0, unreadable("The archive is encrypted with a password, so its members cannot be read.")
	}
	if f.UncompressedSize64 > maxExpanded {
		return 0, tooLarge("The member expands to more than", maxExpanded)
	}
	content, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return 0, unreadable("The member is compressed by a method other than Deflate, which cannot be read.")
	}
	if err != nil {
		return 0, damaged("ZIP archive")
	}
	defer content.Close()
	size, err := io.Copy(to, content)
	if _, writing := errors.AsType[*os.PathError](err); err != nil && !writing {
		return 0, damaged("ZIP archive")
	}
	return size, err
}

// checkDocument refuses an Office file that is too large, packed or unpacked.
func checkDocument(file File, archive *zip.Reader) error {
	if file.Size() > maxDocument {
		return tooLarge("The document is over", maxDocument)
	}
	var total uint64
	for _, f := range archive.File {
		if total += min(f.UncompressedSize64, maxTable+1); total > maxTable {
			return tooLarge("The document expands to more than", maxTable)
		}
	}
	return nil
}
