#!/bin/sh
# Usage: need.sh browser|headless-shell|npm|ocr|poppler|xvfb|cc|ps|zip|ssh|driver|proxy ...
# Installs what is missing through the system's package manager, or prints the one command that does.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_browser() {
	for name in "${SEAWALL_BROWSER:-chromium}" google-chrome google-chrome-stable chromium chromium-browser microsoft-edge \
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "/Applications/Chromium.app/Contents/MacOS/Chromium" \
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"; do
		has "$name" && return 0
	done
	return 1
}

driver=chromedriver proxy=tinyproxy
if has apt-get; then
	driver=chromium-driver proxy=tinyproxy-bin # the program alone, with no service
	install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq"
	browser="chromium fonts-dejavu-core" npm="nodejs npm" xvfb="xvfb xauth" cc="gcc libc6-dev" ps=procps ocr=tesseract-ocr poppler=poppler-utils
elif has dnf; then
	install="dnf install -y"
	browser="chromium dejavu-sans-fonts" npm="nodejs npm" xvfb=xorg-x11-server-Xvfb cc=gcc ps=procps-ng ocr=tesseract poppler=poppler-utils
elif has pacman; then
	install="pacman -S --needed --noconfirm" driver=chromium
	browser="chromium ttf-dejavu" npm="nodejs npm" xvfb=xorg-server-xvfb cc=gcc ps=procps-ng ocr="tesseract tesseract-data-eng" poppler=poppler
elif has apk; then
	install="apk add" driver=chromium-chromedriver
	browser="chromium font-dejavu" npm="nodejs npm" xvfb=xvfb cc="gcc musl-dev" ps=procps ocr="tesseract-ocr tesseract-ocr-data-eng" poppler=poppler-utils
else
	install="brew install"
	browser=google-chrome npm=node xvfb="" cc=gcc ps="" ocr=tesseract poppler=poppler
fi

missing=""
for need in "$@"; do
	case $need in
	browser) has_browser || missing="$missing $browser" ;;
	headless-shell) # Only Debian is known to package it under this name.
		has chromium-headless-shell || ! grep -sqx ID=debian /etc/os-release || missing="$missing chromium-headless-shell" ;;
	npm) has npm || missing="$missing $npm" ;;
	ocr) has tesseract || missing="$missing $ocr" ;;
	poppler) has pdftotext || missing="$missing $poppler" ;;
	xvfb) has Xvfb || missing="$missing${xvfb:+ $xvfb}" ;;
	cc) has cc || missing="$missing $cc" ;;
	ps) has ps || missing="$missing${ps:+ $ps}" ;;
	zip) has zip || missing="$missing zip" ;;
	ssh) has ssh-keygen || missing="$missing openssh-client" ;;
	driver) has chromedriver || missing="$missing $driver" ;;
	proxy) has tinyproxy || missing="$missing $proxy" ;;
	*) echo "need.sh: unknown need $need" >&2 && exit 2 ;;
	esac
done
[ -n "$missing" ] || exit 0

command="$install$missing"
if [ "$(id -u)" = 0 ] || { [ "$install" = "brew install" ] && has brew; }; then
	echo "Installing:$missing" >&2
	sh -c "$command" >&2
elif has sudo && sudo -n true 2>/dev/null; then
	echo "Installing:$missing" >&2
	sudo sh -c "$command" >&2
else
	[ "$install" = "brew install" ] || command="sudo sh -c '$command'"
	printf 'Something is missing. Run this, then try again:\n\n    %s\n\n' "$command" >&2
	exit 1
fi
