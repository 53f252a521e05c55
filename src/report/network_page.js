// The page's two canvases and its controls.

const element = id => document.getElementById(id);
const run = JSON.parse(element("run").textContent), film = element("links").textContent;
const VALUES = 3, linkCount = run.routers * run.degree, MEANS_BELOW_PIXELS = 12;
const endsOf = lengths => lengths.reduce((ends, length) => (ends.push(ends.at(-1) + length), ends), [0]);
const frameEnds = endsOf(run.frames), stepEnds = endsOf(run.steps), duration = frameEnds.at(-1);
let layout, view, levels, topLevel, shownKind; // the last is -1 for all links

function prefixed(value, unit) {
  const power = value ? Math.max(-4, Math.min(3, Math.floor(Math.log10(Math.abs(value)) / 3 + 1e-9))) : 0;
  return `${Number((value / 1000 ** power).toPrecision(4))} ${["p", "n", "\u00b5", "m", "", "k", "M", "G"][power + 4]}${unit}`;
}

// From pale to dark, so that it reads in grey too.
const STOPS = [[222, 228, 235], [250, 205, 110], [238, 120, 60], [185, 40, 85], [60, 15, 95]];
const COLOURS = Array.from({length: run.levels + 1}, (_, level) => {
  const at = level / run.levels * (STOPS.length - 1), stop = Math.min(Math.floor(at), STOPS.length - 2);
  return `rgb(${STOPS[stop].map((from, i) => Math.round(from + (at - stop) * (STOPS[stop + 1][i] - from)))})`;
});

function begin(canvas) {
  const {clientWidth: width, clientHeight: height} = canvas, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return {pen, width, height};
}

function shownFrames() {
  const frame = Number(element("time").value);
  return element("whole").checked || duration === 0 ? [0, run.frames.length] : [frame, frame + 1];
}

// Each link's mean over the frames that are shown, from 0 to run.levels.
function findLevels() {
  const [first, last] = shownFrames(), value = element("value").selectedIndex;
  levels = new Float32Array(linkCount);
  for (let frame = first; frame < last; frame++) {
    const weight = run.frames[frame] / (frameEnds[last] - frameEnds[first]);
    for (let link = 0, at = frame * linkCount * VALUES + value; link < linkCount; link++, at += VALUES)
      levels[link] += weight * (film.charCodeAt(at) - run.firstCharacter);
  }
  const stretches = value === 0 && element("whole").checked; // a whole run's loads are often low
  const busiest = levels.reduce((most, level, link) => (run.farEnds[link] >= 0 ? Math.max(most, level) : most), 0);
  topLevel = stretches ? Math.max(1, Math.ceil(busiest - 1e-3)) : run.levels;
}

function levelText(level) {
  const share = level / run.levels;
  return element("value").selectedIndex === 2 ? prefixed(share * run.linkWatts, "W") : `${Math.round(100 * share)}%`;
}

function forShownLinks(router, visit) {
  for (let link = router * run.degree; link < (router + 1) * run.degree; link++)
    if (run.farEnds[link] >= 0 && (shownKind < 0 || layout.kindOf(link) === shownKind)) visit(link);
}

function routerLevel(router) {
  let sum = 0, count = 0;
  forShownLinks(router, link => { sum += levels[link]; count++; });
  return count ? sum / count : 0;
}

// Each way of a link is the half at its sender.
function traceLink(path, link, x, y) {
  const from = Math.floor(link / run.degree), to = run.farEnds[link];
  const [dx, dy] = layout.stub?.(link) ?? [(layout.x[to] - layout.x[from]) / 2, (layout.y[to] - layout.y[from]) / 2];
  path.moveTo(x, y);
  path.lineTo(x + dx * view.scale, y + dy * view.scale);
}

function traceCell(path, link, x, y) {
  const [dx, dy, side] = layout.cell(link).map(length => length * view.scale);
  path.rect(x + dx, y + dy, side + 0.3, side + 0.3);
}

const showsMeans = () => Boolean(layout.stub) && view.scale < MEANS_BELOW_PIXELS;

function traceNetwork(width, height) {
  const paths = COLOURS.map(() => new Path2D()), dots = new Path2D(), size = view.scale;
  const pathFor = level => paths[Math.round(level / topLevel * run.levels)];
  const radius = Math.min(Math.max(0.11 * size, 1), 5);
  for (let router = 0; router < run.routers; router++) {
    const x = view.x + layout.x[router] * size, y = view.y + layout.y[router] * size;
    if ((layout.stub || layout.cell) && (x < -size || y < -size || x > width + size || y > height + size)) continue;
    if (showsMeans()) {
      pathFor(routerLevel(router)).rect(x - size / 2, y - size / 2, size + 0.4, size + 0.4);
    } else if (layout.cell) {
      forShownLinks(router, link => traceCell(pathFor(levels[link]), link, x, y));
    } else {
      forShownLinks(router, link => traceLink(pathFor(levels[link]), link, x, y));
      dots.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
  }
  return {paths, dots};
}

function drawMap() {
  const {pen, width, height} = begin(element("map")), {paths, dots} = traceNetwork(width, height);
  pen.lineWidth = layout.stub ? Math.min(0.16 * view.scale, 8) : Math.min(Math.max(0.08 * view.scale, 0.5), 2);
  paths.forEach((path, level) => {
    pen.strokeStyle = pen.fillStyle = COLOURS[level];
    showsMeans() || layout.cell ? pen.fill(path) : pen.stroke(path);
  });
  pen.fillStyle = "#39414b";
  pen.fill(dots);
  pen.font = `${Math.min(12, 0.8 * (layout.heading ?? 0) * view.scale)}px system-ui, sans-serif`;
  for (const {text, x, y, room} of layout.heading * view.scale > 9 ? layout.labels : [])
    pen.fillText(text, view.x + x * view.scale, view.y + y * view.scale - 1, room * view.scale);
  describe(-1);
}

function describe(router) {
  const links = [];
  if (router >= 0) forShownLinks(router, link => links.push(link));
  const highest = links.sort((a, b) => levels[b] - levels[a]).slice(0, 6);
  element("about").textContent = router >= 0
    ? `${layout.name(router)}: ${highest.map(link => `${levelText(levels[link])} to ${layout.name(run.farEnds[link])}`).join("; ")}`
    : `${showsMeans() ? "Each cell is a router, with the mean of its links; zoom in for the links themselves."
      : layout.cell ? "Each tile is a router, with a cell for each of its links."
      : "Each link is drawn from its sender, half way."} Scroll to zoom, drag to move, and point for values.`;
}

function chosenCurves() {
  const watts = [["Network", run.networkWatts, "#b92855"], ["Node", run.nodeWatts, "#2563a8"]]
    .filter(([, values]) => values.length > 0 && values[0] !== null);
  return watts.length ? {curves: watts, text: value => prefixed(value, "W"), what: "power, modelled"}
    : {curves: [["Links", run.load, "#b92855"]], text: value => `${Number((100 * value).toPrecision(3))}%`, what: "load"};
}

function ticksUpTo(most, count) {
  const rough = most / count, decade = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map(factor => factor * decade).find(size => size >= rough);
  return Array.from({length: Math.ceil(most / step - 1e-9) + 1}, (_, i) => i * step);
}

const PLOT = {left: 64, right: 24, top: 24, bottom: 20};

function drawCurves() {
  const {pen, width, height} = begin(element("curves")), {curves, text, what} = chosenCurves();
  if (duration === 0) return;
  const ticks = ticksUpTo(Math.max(1e-3, ...curves.flatMap(([, values]) => values)), 4), [first, last] = shownFrames();
  const x = time => PLOT.left + time / duration * (width - PLOT.left - PLOT.right);
  const y = value => height - PLOT.bottom - value / ticks.at(-1) * (height - PLOT.top - PLOT.bottom);
  const paint = (colour, align) => { pen.fillStyle = colour; pen.textAlign = align; return pen; };
  if (!element("whole").checked)
    paint("#fdeec6", "left").fillRect(x(frameEnds[first]), PLOT.top, Math.max(x(frameEnds[last]) - x(frameEnds[first]), 2), y(0) - PLOT.top);
  for (const tick of ticks) {
    paint("#e3e6ea", "left").fillRect(x(0), y(tick), x(duration) - x(0), 1);
    paint("#59626e", "right").fillText(text(tick), x(0) - 6, y(tick) + 4);
  }
  for (const tick of ticksUpTo(duration, width / 130).filter(time => time <= duration))
    paint("#59626e", "center").fillText(prefixed(tick, "s"), x(tick), height - 4);
  curves.forEach(([name, values, colour], index) => {
    const path = new Path2D();
    values.forEach((value, step) => [step, step + 1].forEach(end => path.lineTo(x(stepEnds[end]), y(value))));
    [pen.strokeStyle, pen.lineWidth] = [colour, 1.5];
    pen.stroke(path);
    paint(colour, "left").fillText(`${name} ${what}`, x(0) + 165 * index, 13);
  });
}

function fit() {
  const {clientWidth: width, clientHeight: height} = element("map");
  layout = layOut(run, width / height);
  const scale = 0.98 * Math.min(width / (layout.right - layout.left), height / (layout.bottom - layout.top));
  view = {scale, x: (width - scale * (layout.left + layout.right)) / 2, y: (height - scale * (layout.top + layout.bottom)) / 2};
}

function redraw() {
  const [first, last] = shownFrames();
  shownKind = element("kind").selectedIndex - 1;
  element("when").textContent = `${prefixed(frameEnds[first], "s")} to ${prefixed(frameEnds[last], "s")}`;
  findLevels();
  [element("least").textContent, element("most").textContent] = [levelText(0), levelText(topLevel)];
  drawCurves();
  drawMap();
}

function showFrame(frame) {
  element("whole").checked = false;
  element("time").value = frame;
  redraw();
}

function routerNear(event) {
  const x = (event.offsetX - view.x) / view.scale, y = (event.offsetY - view.y) / view.scale;
  let nearest = -1, least = Math.max(0.75, 8 / view.scale) ** 2;
  for (let router = 0; router < run.routers; router++) {
    const squared = (layout.x[router] - x) ** 2 + (layout.y[router] - y) ** 2;
    if (squared < least) [nearest, least] = [router, squared];
  }
  return nearest;
}

function wireMap() {
  element("map").addEventListener("wheel", event => {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY / 400);
    view = {scale: view.scale * factor, x: event.offsetX + (view.x - event.offsetX) * factor,
            y: event.offsetY + (view.y - event.offsetY) * factor};
    drawMap();
  }, {passive: false});
  element("map").onpointermove = event => {
    if (!event.buttons) return describe(routerNear(event));
    view = {...view, x: view.x + event.movementX, y: view.y + event.movementY};
    drawMap();
  };
  element("fit").onclick = window.onresize = () => { fit(); redraw(); };
}

function wireTime() {
  let player = 0;
  element("time").max = Math.max(run.frames.length - 1, 0);
  element("time").oninput = () => showFrame(element("time").value);
  element("curves").onclick = event => {
    const time = (event.offsetX - PLOT.left) / (event.target.clientWidth - PLOT.left - PLOT.right) * duration;
    showFrame(frameEnds.filter(end => end <= time).length - 1);
  };
  element("play").onclick = () => {
    const next = () => showFrame((Number(element("time").value) + 1) % run.frames.length);
    player = player ? clearInterval(player) : setInterval(next, 200);
    element("play").textContent = player ? "Pause" : "Play";
  };
}

document.title = element("title").textContent = run.title;
element("subtitle").textContent = `Simulated: ${run.subtitle}`;
element("scale").style.background = `linear-gradient(to right, ${COLOURS})`;
element("value").options[2].disabled = !run.linkWatts;
fit();
element("kind").append(...["all", ...layout.kinds].map(name => new Option(name)));
element("value").onchange = element("kind").onchange = element("whole").onchange = redraw;
wireMap();
wireTime();
redraw();
