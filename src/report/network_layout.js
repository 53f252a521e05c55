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

function panelLabels(length, corner, room, nameOf) {
  return Array.from({length}, (_, panel) => (
    {text: nameOf(panel), x: corner(panel)[0] - 0.5, y: corner(panel)[1] - 0.6, room}));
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
    labels: panelLabels(panels > 1 ? panels : 0, corner, width, planeName),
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
    panelName: level => level ? `level ${level + 1}` : "leaves",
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
    panelName: group => `group ${group}`,
  };
}

// For links that are too many to draw as lines: a panel for each level or group, a tile for each router, and in it a
// cell for each link.
function asTiles(lines, run, aspect) {
  const [size, panels] = sizesOf(run), width = Math.ceil(Math.sqrt(size)), heading = Math.max(0.6, 0.1 * width);
  const corner = panelGrid(panels, 1.06 * width + 0.3, Math.ceil(size / width) + heading, aspect);
  const across = Math.ceil(Math.sqrt(run.degree)), side = 0.9 / across;
  return {
    ...lines,
    position(router) {
      const [index, panel] = placeOf(run, router), [x, y] = corner(panel);
      return [x + index % width, y + Math.floor(index / width)];
    },
    cell: link => [link % run.degree % across * side - 0.45, Math.floor(link % run.degree / across) * side - 0.45, side],
    labels: panelLabels(panels, corner, width, lines.panelName),
    heading,
  };
}

function layOut(run, aspect) {
  const MOST_LINES = 6000;
  let layout = ({"fat-tree": treeLayout, dragonfly: dragonflyLayout}[run.topology] ?? gridLayout)(run, aspect);
  if (!layout.stub && run.routers * run.degree > MOST_LINES) layout = asTiles(layout, run, aspect);
  layout.x = new Float64Array(run.routers);
  layout.y = new Float64Array(run.routers);
  for (let router = 0; router < run.routers; router++) [layout.x[router], layout.y[router]] = layout.position(router);
  const span = values => [values.reduce((a, b) => Math.min(a, b)) - 1, values.reduce((a, b) => Math.max(a, b)) + 1];
  [layout.left, layout.right] = span(layout.x);
  [layout.top, layout.bottom] = span(layout.y);
  layout.top -= layout.heading ?? 0;
  return layout;
}

