"use strict";
// Where each router is drawn, in units of the space between neighbours, and what kind each link is.

function sizesOf(run) {
  const sizes = new Array(run.dims).fill(1);
  run.places.forEach((at, i) => { sizes[i % run.dims] = Math.max(sizes[i % run.dims], at + 1); });
  return sizes;
}

function placeOf(run, router) {
  return run.places.slice(router * run.dims, (router + 1) * run.dims);
}

// Panels of equal size, in as many columns as suit the canvas.
function panelGrid(count, width, height, aspect) {
  const scaleWith = columns => Math.min(aspect / (columns * width), 1 / (Math.ceil(count / columns) * height));
  let columns = 1;
  for (let tried = 2; tried <= count; tried++)
    if (scaleWith(tried) > scaleWith(columns)) columns = tried;
  return panel => [panel % columns * width, Math.floor(panel / columns) * height];
}

// A panel for each plane of x and y. Links are stubs, and those along further axes slant.
function gridLayout(run, aspect) {
  const [width, height = 1] = sizesOf(run);
  const names = "xyzuvw", panels = run.routers / (width * height);
  const margin = Math.max(1, 0.06 * width), heading = panels > 1 ? Math.max(1, 0.13 * Math.max(width, height)) : 0;
  const corner = panelGrid(panels, width + margin, height + heading, aspect);
  const axes = sizesOf(run).flatMap((size, axis) => size > 1 ? [axis] : []);
  const angles = [0, 90, 45, 135, 22, 112].map(degrees => degrees * Math.PI / 180);
  const stubs = axes.flatMap(axis => [0.5, -0.5].map(
    length => [length * Math.cos(angles[axis]), length * Math.sin(angles[axis])]));
  const planeName = panel => placeOf(run, panel * width * height)
    .map((at, axis) => `${names[axis]} = ${at}`).slice(2).join(", ");
  return {
    position(router) {
      const [x, y] = corner(Math.floor(router / (width * height)));
      return [x + router % width, y + Math.floor(router / width) % height];
    },
    stub: link => stubs[link % run.degree],
    kinds: axes.flatMap(axis => [`+${names[axis]}`, `\u2212${names[axis]}`]),
    kindOf: link => link % run.degree,
    name: router => `router (${placeOf(run, router)})`,
    labels: Array.from({length: panels > 1 ? panels : 0}, (_, panel) => (
      {text: planeName(panel), x: corner(panel)[0] - 0.5, y: corner(panel)[1] - 0.6, room: width})),
    heading,
  };
}

// A row for each level, with the leaves at the bottom.
function treeLayout(run, aspect) {
  const [widest, levels] = sizesOf(run), counts = new Array(levels).fill(0);
  const levelOf = router => run.places[2 * router + 1];
  for (let router = 0; router < run.routers; router++) counts[levelOf(router)]++;
  const rise = widest / aspect / Math.max(levels - 1, 1) * 0.85;
  const rowOf = level => (levels - 1 - level) * rise;
  return {
    position: router => [(run.places[2 * router] + 0.5) * widest / counts[levelOf(router)], rowOf(levelOf(router))],
    kinds: ["up", "down"],
    kindOf: link => levelOf(run.farEnds[link]) > levelOf(Math.floor(link / run.degree)) ? 0 : 1,
    name: router => `${levelOf(router) ? `level ${levelOf(router) + 1} router` : "leaf"} ${run.places[2 * router]}`,
    labels: [],
  };
}

// A small ring for each group, on a large ring.
function dragonflyLayout(run) {
  const [size, groups] = sizesOf(run);
  const small = Math.max(size / (2 * Math.PI), 0.4), large = Math.max(groups * (2 * small + 1) / (2 * Math.PI), 3 * small);
  const onRing = (radius, turns) => [radius * Math.sin(2 * Math.PI * turns), -radius * Math.cos(2 * Math.PI * turns)];
  const groupOf = router => Math.floor(router / size);
  return {
    position(router) {
      const [x, y] = onRing(large, groupOf(router) / groups);
      const [dx, dy] = onRing(small, groupOf(router) / groups + router % size / size);
      return [x + dx, y + dy];
    },
    kinds: ["local", "global"],
    kindOf: link => groupOf(run.farEnds[link]) === groupOf(Math.floor(link / run.degree)) ? 0 : 1,
    name: router => `group ${groupOf(router)} router ${router % size}`,
    labels: [],
  };
}

function layOut(run, aspect) {
  const layout = ({"fat-tree": treeLayout, dragonfly: dragonflyLayout}[run.topology] ?? gridLayout)(run, aspect);
  layout.x = new Float64Array(run.routers);
  layout.y = new Float64Array(run.routers);
  for (let router = 0; router < run.routers; router++) [layout.x[router], layout.y[router]] = layout.position(router);
  const span = values => [values.reduce((a, b) => Math.min(a, b)) - 1, values.reduce((a, b) => Math.max(a, b)) + 1];
  [layout.left, layout.right] = span(layout.x);
  [layout.top, layout.bottom] = span(layout.y);
  layout.top -= layout.heading ?? 0;
  return layout;
}

