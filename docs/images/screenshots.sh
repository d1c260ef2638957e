#!/bin/sh
# Takes the two screenshots of the sample game's gallery. Run it from the repository's root. It needs Chromium.
set -e
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

screenshot() {
    # Chromium's sandbox refuses to run as root, as it would in a container.
    chromium --headless $([ "$(id -u)" = 0 ] && echo --no-sandbox) --hide-scrollbars --virtual-time-budget=5000 \
        --window-size="$1" --screenshot="docs/images/$2" "file://$work/out/index.html$3"
}

cp -r fixtures "$work/game"
assetproc preview "$work/game" --out "$work/out"
screenshot 1280,720 gallery.viewer.png "#filter=hero&open=platformer/hero.png.preview.png"
cp docs/images/gallery.toml "$work/game/assetproc.toml"
assetproc preview "$work/game" --out "$work/out"
screenshot 1280,960 gallery.png
