<template>
  <div class="view">
    <canvas ref="canvas" role="img" aria-label="The network" @pointerdown="aim" @click="click" @mousemove="hover"></canvas>
    <div v-if="now.caption" class="phase">{{ now.caption }}</div>
  </div>
</template>
<script>
// Every place and word comes from Python: `plan` has what stays, and `scene` what changes with each frame.
const FOR_SLIDES = 3, LINE = 15, SELECTED = "#ffe95c", SELECTED_CELL = "#ff7a00"; // yellow is lost among white cells

function along(curve, share) {
  const rest = 1 - share, parts = [rest ** 3, 3 * rest ** 2 * share, 3 * rest * share ** 2, share ** 3];
  return [0, 1].map((axis) => parts.reduce((sum, part, i) => sum + part * curve[i][axis], 0));
}

module.exports = {
  computed: {
    world() { return Object.freeze(JSON.parse(this.plan)); },
    now() { return Object.freeze(JSON.parse(this.scene)); },
  },
  mounted() {
    this.resizing = new ResizeObserver(() => {
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.resized([this.$el.clientWidth, this.$el.clientHeight]), this.settling ? 100 : 0);
      this.request();
    });
    this.resizing.observe(this.$el);
  },
  beforeDestroy() {
    this.resizing.disconnect();
    clearTimeout(this.settling);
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
      this.requested = requestAnimationFrame(() => this.draw());
    },
    picture(save) {
      this.draw(FOR_SLIDES);
      this.$refs.canvas.toBlob(save);
      this.draw();
    },
    draw(scale = window.devicePixelRatio) {
      const { world, now } = this, canvas = this.$refs.canvas, [width, height] = world.size;
      if (now.number !== world.number) return; // the other prop is still on its way
      const size = [this.$el.clientWidth, this.$el.clientHeight].map((side) => Math.round(side * scale));
      if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
      const pen = (this.pen = canvas.getContext("2d"));
      pen.setTransform(size[0] / width, 0, 0, size[1] / height, 0, 0);
      Object.assign(pen, { fillStyle: world.ground, textBaseline: "middle", imageSmoothingEnabled: false });
      pen.fillRect(0, 0, width, height);
      this.written = []; // for the browser tests, as is the method `along`
      pen.setLineDash([]);
      Object.assign(pen, { strokeStyle: "#444", lineWidth: 1.5 });
      for (const [x, y, wide, tall] of world.frames) pen.strokeRect(x - wide / 2, y - tall / 2, wide, tall);
      world.bundles.forEach((bundle, i) => this.drawArrow({ ...bundle, ...now.lit?.[i] }, 5, now.lit?.[i]?.colour || "#444"));
      for (const [i, colour] of Object.entries(now.halos)) this.drawArrow(world.links[i], now.widths[i] + 6, colour);
      world.links.forEach((link, i) => this.drawArrow(link, now.widths[i], now.inks[i]));
      world.matrices.forEach((matrix, i) => this.drawMatrix(matrix, now.matrices[i]));
      pen.fillStyle = "#6f8f87"; // no grey, which would pass for an activation
      for (const [x, y, wide, tall] of world.bars) pen.fillRect(x - wide / 2, y - tall / 2, wide, tall);
      const played = Math.max(0, Math.floor((performance.now() - (this.began || -Infinity)) / (1000 * now.seconds)) - 1);
      const fills = Object.assign([...now.fills], Object.fromEntries(now.changes?.slice(0, played) ?? []));
      if (played < now.changes?.length) this.request();
      world.nodes.forEach((node, i) => this.drawNode(node, fills[i], now.lesioned.includes(i)));
      for (const [x, y, colour] of now.dots) this.drawNode({ at: [x, y, 3.5] }, colour);
      if (now.messages) this.drawMessages();
      for (const words of [...world.words, ...now.words]) this.write(words);
    },
    drawArrow({ curve, tip, dashed }, width, colour) {
      const pen = this.pen, [x, y] = curve[3], length = Math.hypot(tip[0] - x, tip[1] - y) || 1;
      const barb = (0.42 * length + width / 2) / length, [dx, dy] = [barb * (tip[1] - y), barb * (x - tip[0])];
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width });
      pen.setLineDash(dashed ? [7, 3] : []);
      pen.beginPath();
      pen.moveTo(...curve[0]);
      pen.bezierCurveTo(...curve[1], ...curve[2], x, y);
      pen.stroke();
      pen.beginPath();
      for (const corner of [[x + dx, y + dy], tip, [x - dx, y - dy]]) pen.lineTo(...corner);
      pen.fill();
    },
    drawMatrix({ box: [x, y, wide, tall], shape: [rows, columns] }, places) {
      if (this.coloursOf !== this.world) {
        const parts = this.world.colours.flatMap((colour) => [...colour.match(/\w\w/g).map((part) => parseInt(part, 16)), 255]);
        [this.coloursOf, this.palette] = [this.world, new Uint32Array(Uint8Array.from(parts).buffer)];
      }
      const dots = Uint32Array.from(atob(places), (letter) => this.palette[letter.charCodeAt(0)]);
      this.scratch = Object.assign(this.scratch || document.createElement("canvas"), { width: columns, height: rows });
      this.scratch.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(dots.buffer), columns), 0, 0);
      this.pen.fillStyle = "#444";
      this.pen.fillRect(x - wide / 2 - 1, y - tall / 2 - 1, wide + 2, tall + 2);
      this.pen.drawImage(this.scratch, x - wide / 2, y - tall / 2, wide, tall);
    },
    drawNode({ name, at: [x, y, radius], square, mark }, fill, lesioned) {
      const pen = this.pen;
      const shape = (size, colour) => {
        pen.beginPath();
        if (square) pen.rect(x - size, y - size, 2 * size, 2 * size);
        else pen.arc(x, y, size, 0, 7);
        pen.fillStyle = colour;
        pen.fill();
      };
      const isSelected = this.now.selected.includes(name);
      if (isSelected) shape(square ? radius : radius + 5, square ? SELECTED_CELL : SELECTED);
      if (mark === "1") shape(radius + 2.5, "black");
      else if (name && !square) shape(radius + 1, "#555"); // or one as grey as the ground would vanish
      else if (square && !isSelected) shape(radius, this.world.ground); // or links show between the cells
      shape(square ? radius - (isSelected ? 3 : 0.5) : radius, lesioned ? "#a03030" : fill);
      if (radius < 6 || !(mark || lesioned)) return;
      const ink = lesioned ? "white" : mark === "1" ? "black" : "#8d8d8d";
      Object.assign(pen, { font: `${1.35 * radius}px Georgia, serif`, textAlign: "center", fillStyle: ink });
      pen.fillText(lesioned ? "×" : mark, x, y + 0.08 * radius);
    },
    write({ at: [x, y], lines, align, ground, bold }) {
      const pen = this.pen;
      Object.assign(pen, { font: `${bold ? 600 : 400} 12px system-ui, sans-serif`, textAlign: align });
      const wide = Math.max(...lines.map((line) => pen.measureText(line).width)) + 6, tall = LINE * lines.length + 1;
      const box = [x - { left: 3, center: wide / 2, right: wide - 3 }[align], y - tall / 2, wide, tall];
      this.written.push({ lines, box, ground });
      if (ground) {
        pen.beginPath();
        pen.roundRect(...box, 4);
        pen.fillStyle = ground;
        pen.fill();
      }
      pen.fillStyle = "black";
      lines.forEach((line, i) => pen.fillText(line, x, y + 1 + LINE * (i - (lines.length - 1) / 2)));
    },
    drawMessages() {
      const { messages, seconds } = this.now, waves = 1 + messages.reduce((most, { wave }) => Math.max(most, wave), 0);
      const clock = (waves * (performance.now() - (this.began || -Infinity))) / (1000 * seconds);
      for (const { link, wave, from, to, lift, texts, colour } of messages.filter(({ wave }) => wave <= clock)) {
        // A message sets out as it was sent, and past half-way is what the link made of it. It stays where it arrives.
        const done = Math.min(1, clock - wave), at = along(this.world.links[link].curve, from + (to - from) * done);
        this.pen.fillStyle = colour;
        if (texts) this.write({ at: [at[0], at[1] + lift * done], lines: [texts[Number(done > 0.5)]], align: "center", ground: colour });
        else this.pen.fillRect(at[0] - 2, at[1] - 2, 4, 4);
      }
      if (clock < waves) this.request();
    },
    along(link, share) { return along(this.world.links[link].curve, share); },
    // An agent's name, or a matrix with a row and a column.
    thingAt({ offsetX, offsetY }) {
      const { size, nodes, links, matrices } = this.world;
      const [x, y] = [(offsetX * size[0]) / this.$el.clientWidth, (offsetY * size[1]) / this.$el.clientHeight];
      const away = ([px, py]) => Math.hypot(px - x, py - y);
      const node = nodes.filter(({ at }) => away(at) < at[2] + 3).sort((a, b) => away(a.at) - away(b.at))[0];
      if (node) return node.name;
      for (const [i, { box: [left, top, wide, tall], shape }] of matrices.entries()) {
        const shares = [(y - top) / tall + 0.5, (x - left) / wide + 0.5];
        if (shares.every((share) => share >= 0 && share < 1)) return [i, ...shares.map((share, axis) => Math.floor(share * shape[axis]))];
      }
      let best = null, nearest = 9;
      for (const { name, curve } of links) {
        for (let share = 0; share <= 1; share += 0.02) {
          const distance = away(along(curve, share));
          if (distance < nearest) [best, nearest] = [name, distance];
        }
      }
      return best;
    },
    // Leaving a box may bring an alert, and so move the view before the button is released.
    aim(event) {
      this.aimedAt = this.thingAt(event);
      event.target.setPointerCapture(event.pointerId);
    },
    click() { if (this.aimedAt) this.picked(this.aimedAt); },
    hover(event) {
      const thing = this.thingAt(event);
      event.target.title = Array.isArray(thing) ? `Weights: ${this.world.matrices[thing[0]].name}` : thing || "";
      event.target.style.cursor = thing ? "pointer" : "default";
    },
  },
};
</script>
