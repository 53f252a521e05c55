#!/usr/bin/env bash
# The simulator's page, in a browser that has no network.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Works the page's controls, and writes into it what they show.
probe=$(
    cat <<'END'
<script>
const say = text => document.body.append(Object.assign(document.createElement("pre"), {textContent: text}));
const change = (id, value) => { element(id).value = value; element(id).dispatchEvent(new Event(id === "time" ? "input" : "change")); };
const inked = canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(byte => byte > 0);
function pointAtFirstRouter() {
  const box = element("map").getBoundingClientRect();
  element("map").dispatchEvent(new PointerEvent("pointermove",
    {clientX: box.left + view.x + layout.x[0] * view.scale, clientY: box.top + view.y + layout.y[0] * view.scale}));
  return element("about").textContent;
}
say(`inked ${inked(element("map"))} ${inked(element("curves"))}`);
say(`the scale ends at ${element("most").textContent}`);
change("time", 0);
say(`first load, ${element("when").textContent}: ${pointAtFirstRouter()}`);
change("value", "idle share");
say(`first idle: ${pointAtFirstRouter()}`);
change("value", "power");
change("time", run.frames.length - 2);
say(`late power: ${pointAtFirstRouter()}`);
</script>
END
)

browse() {
    expect 0 martlet sim "$@" --set low_power_idle=true --pattern shift --gap 100us --bytes 2MB --out run
    echo "$probe" | cat run/network.html - >probed.html
    expect 0 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" --window-size=1200,900 \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$PWD/probed.html"
    has out '<pre>inked true true'
}

test_a_torus_shows_its_links_over_time_and_names_stay_text() {
    cp "$EXAMPLES/machines/torus.lua" '<!--<script><b>&amp;.lua'
    browse '<!--<script><b>&amp;.lua' --set z=2 --distance 1
    has out '<h1 id="title">shift, .* on &lt;!--&lt;script&gt;&lt;b&gt;&amp;amp;.lua</h1>'
    has out '<pre>first load, 0 s to 50 µs: router \(0,0,0\): 0% to'
    has out '<pre>first idle: router \(0,0,0\): 100% to'
    has out '<pre>late power: router \(0,0,0\): 1.02 W to router \(1,0,0\);.* 102 mW to router \(7,0,0\)'
}

test_a_large_dragonfly_is_drawn_as_tiles() {
    browse "$EXAMPLES/machines/dragonfly.lua" --set h=5 -n 100
    has out '<pre>late power: group 0 router 0: [0-9.]+ m?W to group'
}

test_a_fat_tree_is_drawn() {
    sed 's/chunk = "1 s"/low_power_idle = param("low_power_idle", false)/' "$EXAMPLES/machines/hybrid.lua" >tree.lua
    browse tree.lua
    has out '<pre>the scale ends at [0-9]{1,2}%'
    has out '<pre>late power: leaf 0: 8 W to level 2 router'
}

run_tests
