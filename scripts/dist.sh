#!/bin/sh
# Usage: dist.sh [OS/ARCH ...]
# Builds release archives and their checksums in dist/.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

version=$(go run ./cmd/seawall --version | cut -d' ' -f2)
rm -rf dist
for target in "$@"; do
	os=${target%/*} arch=${target#*/}
	name=seawall_${version}_${os}_$arch
	mkdir -p "dist/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags='-s -w' -o "dist/$name/" ./cmd/seawall
	cp LICENSE README.md CHANGELOG.md "dist/$name"
	if [ "$os" = windows ]; then
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "dist/$name"
done
name=seawall_${version}_extension
go run ./cmd/seawall extension unpack --unpaired "dist/$name" >/dev/null
chmod -R a+rX "dist/$name"
(cd "dist/$name" && zip -qr "../$name.zip" .)
rm -r "dist/$name"
cd dist
if command -v sha256sum >/dev/null; then sha256sum seawall_*; else shasum -a 256 seawall_*; fi >checksums.txt
cat checksums.txt
