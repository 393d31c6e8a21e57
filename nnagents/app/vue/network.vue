<template>
  <div class="view">
    <canvas ref="canvas" role="img" aria-label="The network" @click="click" @mousemove="hover"></canvas>
    <div v-if="now.caption" class="phase">{{ now.caption }}</div>
  </div>
</template>
<script>
const short = (x) => (x === 0 ? "0" : Math.abs(x) < 0.001 ? x.toExponential(1) : x.toPrecision(3)).replaceAll("-", "−");
const FORWARD = "#ffe95c", BACKWARD = "#8ff0c8";

module.exports = {
  computed: {
    world() { return Object.freeze(JSON.parse(this.plan)); },
    now() { return Object.freeze(JSON.parse(this.scene)); },
  },
  mounted() {
    this.resizing = new ResizeObserver(this.request);
    this.resizing.observe(this.$el);
  },
  beforeDestroy() {
    this.resizing.disconnect();
    cancelAnimationFrame(this.requested);
  },
  watch: {
    plan() { this.request(); },
    now(now, before) {
      if (now.take !== before.take) this.began = performance.now();
      this.request();
    },
  },
  methods: {
    request() {
      cancelAnimationFrame(this.requested);
      this.requested = requestAnimationFrame(this.draw);
    },
    draw() {
      const canvas = this.$refs.canvas, { clientWidth: width, clientHeight: height } = this.$el;
      const { nodes, links, layers, top = 6, bottom = -6 } = this.world, ratio = window.devicePixelRatio;
      const size = [Math.round(width * ratio), Math.round(height * ratio)];
      if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
      const pen = (this.pen = canvas.getContext("2d"));
      pen.setTransform(ratio, 0, 0, ratio, 0, 0);
      Object.assign(pen, { fillStyle: "#8d8d8d", textAlign: "center", textBaseline: "middle" });
      pen.fillRect(0, 0, width, height);
      const across = width / 16.5, up = height / (top - bottom);
      this.unit = Math.min(across, up);
      const place = (x, y) => [width / 2 + (x + 0.5) * across, (top - y) * up];
      this.spots = nodes.map(({ at: [x, y, radius] }) => [...place(x, y), Math.max(2, radius * this.unit)]);
      if (this.now.bands) return this.drawLayers(layers.map(([x, size]) => [place(x, 0)[0], size]), height);
      if (this.now.weights.length !== links.length) return; // the other prop is still on its way
      this.drawLinks();
      nodes.forEach(this.drawNode);
      if (this.now.labelled) this.labelLinks((i) => this.now.weights[i].toFixed(4), "#ffffffdd");
      if (this.now.messages) this.drawMessages();
    },
    linkName([a, b]) { return `${this.world.nodes[a].name}->${this.world.nodes[b].name}`; },
    along(i, share) {
      const [[x1, y1], [x2, y2]] = this.world.links[i].map((node) => this.spots[node]);
      return [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share];
    },
    drawLinks() {
      const { pen, now, world: { links } } = this, crowding = Math.min(1, (12 / links.length) ** 0.42);
      const lesioned = new Set(now.lesioned), frozen = new Set(now.frozen), marked = lesioned.size || frozen.size || now.selected;
      links.forEach((link, i) => {
        const [[x1, y1], [x2, y2, radius]] = link.map((node) => this.spots[node]);
        const weight = now.weights[i], name = marked ? this.linkName(link) : "", length = Math.hypot(x2 - x1, y2 - y1);
        // In proportion for small weights, and levelling off so that a huge one cannot hide the rest.
        const width = crowding * (1.5 + 0.7 * this.unit * Math.tanh(Math.abs(weight) / 12));
        const head = links.length > 300 ? 0 : 8 * crowding + 1.1 * width, tip = length - radius - 2;
        pen.save();
        pen.translate(x1, y1);
        pen.rotate(Math.atan2(y2 - y1, x2 - x1));
        if (name === now.selected || frozen.has(name)) {
          pen.fillStyle = name === now.selected ? FORWARD : "#d5f6ff";
          pen.fillRect(0, -width / 2 - 3, tip, width + 6);
        }
        pen.fillStyle = lesioned.has(name) ? "#00000028" : weight > 0 ? "#ff0000c0" : "#0000ffc0";
        pen.beginPath();
        const neck = tip - head, barb = Math.max(width / 2, 0.55 * head);
        for (const [x, y] of [[0, -width / 2], [neck, -width / 2], [neck, -barb], [tip, 0], [neck, barb], [neck, width / 2], [0, width / 2]]) pen.lineTo(x, y);
        pen.fill();
        pen.restore();
      });
    },
    drawNode(node, i) {
      const { pen, now } = this, [x, y, radius] = this.spots[i], lesioned = now.lesioned.includes(node.name);
      const disc = (size, colour) => { pen.beginPath(); pen.arc(x, y, size, 0, 7); pen.fillStyle = colour; pen.fill(); };
      if (node.name === now.selected) disc(radius + 5, FORWARD);
      if (node.mark === "1") disc(radius + 2.5, "black");
      disc(radius, lesioned ? "#6f6f6f" : now.on[i] ? "white" : "black");
      if (radius < 6) return;
      pen.font = `${1.35 * radius}px Georgia, serif`;
      pen.fillStyle = lesioned ? "#ffd0d0" : node.mark === "1" ? "black" : "#8d8d8d";
      pen.fillText(lesioned ? "×" : node.mark, x, y + 0.08 * radius);
      const caption = node.caption.length > 13 ? node.caption.slice(0, 12) + "…" : node.caption;
      const words = now.values && node.mark !== "1" ? `${caption} = ${short(now.values[i])}` : caption;
      const hidden = node.mark === "Σ" && !node.name.startsWith("out"), side = node.mark === "Σ" ? 1 : -1;
      if (hidden && this.world.links.length > 40) return;
      Object.assign(pen, { font: "12px system-ui, sans-serif", fillStyle: "black", textAlign: side > 0 ? "left" : "right" });
      pen.fillText(words, ...(hidden ? [x + 14, y + (y < this.$el.clientHeight / 2 ? -1 : 1) * (radius + 11)] : [x + side * (radius + 7), y]), hidden ? 200 : (side > 0 ? this.$el.clientWidth - x : x) - radius - 10);
      pen.textAlign = "center";
    },
    tag([x, y], words, colour) {
      const pen = this.pen;
      pen.font = "12px system-ui, sans-serif";
      const width = pen.measureText(words).width + 8;
      pen.beginPath();
      pen.roundRect(x - width / 2, y - 9, width, 18, 5);
      pen.fillStyle = colour;
      pen.fill();
      pen.fillStyle = "black";
      pen.fillText(words, x, y + 1);
    },
    isLabelled(i) {
      const link = this.world.links[i], selected = this.now.selected;
      return this.world.links.length <= 40 || this.linkName(link) === selected || link.some((n) => this.world.nodes[n].name === selected);
    },
    labelLinks(words, colour) {
      // Off the middle, where links cross.
      this.world.links.forEach((link, i) => this.isLabelled(i) && this.tag(this.along(i, this.world.nodes[link[0]].mark === "1" ? 0.3 + 0.04 * (link[1] % 2) : 0.32), words(i), colour));
    },
    drawMessages() {
      const { messages, changes, seconds } = this.now, waves = 1 + messages.reduce((most, m) => Math.max(most, m[2]), 0);
      const clock = (waves * (performance.now() - (this.began || 0))) / (1000 * seconds);
      if (changes.length) this.labelLinks((i) => (changes[i] > 0 ? "+" : "") + short(changes[i]), "white");
      for (const [i, backward, wave, sent, delivered] of messages) {
        if (clock < wave) continue;
        // A message sets out as it was sent, and past half-way is what the link made of it. It stays where it arrives.
        const done = Math.min(1, clock - wave), share = 0.12 + (backward ? 0.56 : 0.6) * done;
        const spot = this.along(i, backward ? 1 - share : share), colour = backward ? BACKWARD : FORWARD;
        if (this.isLabelled(i)) this.tag(spot, short(done > 0.5 && delivered !== null ? delivered : sent), colour);
        else { this.pen.fillStyle = colour; this.pen.fillRect(spot[0] - 2, spot[1] - 2, 4, 4); }
      }
      if (clock < waves) this.request();
    },
    drawLayers(layers, height) {
      const largest = Math.max(...layers.map(([, size]) => size));
      for (const [x, size] of layers) {
        const tall = 0.6 * height * Math.max(0.08, Math.sqrt(size / largest));
        this.pen.fillStyle = "black";
        this.pen.fillRect(x - 14, (height - tall) / 2, 28, tall);
        this.tag([x, 0.86 * height], size === 1 ? "1 node" : `${size} nodes`, "white");
      }
      layers.slice(1).forEach(([x], i) => this.tag([(x + layers[i][0]) / 2, height / 2], this.now.bands[i] || "", "#ffffffdd"));
    },
    agentAt({ offsetX: x, offsetY: y }) {
      const node = (this.spots || []).findIndex(([nx, ny, radius]) => Math.hypot(nx - x, ny - y) < radius + 3);
      if (node >= 0) return this.world.nodes[node].name;
      let best = null, nearest = 9;
      for (const link of this.spots ? this.world.links : []) {
        const [[x1, y1], [x2, y2]] = link.map((n) => this.spots[n]), dx = x2 - x1, dy = y2 - y1;
        const share = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)));
        const distance = Math.hypot(x1 + share * dx - x, y1 + share * dy - y);
        if (distance < nearest) [best, nearest] = [link, distance];
      }
      return best && this.linkName(best);
    },
    click(event) { const name = this.agentAt(event); if (name) this.picked(name); },
    hover(event) {
      const name = this.agentAt(event);
      event.target.title = name || "";
      event.target.style.cursor = name ? "pointer" : "default";
    },
  },
};
</script>
