<template>
  <figure :class="['cells', { playing }]" :aria-label="s.caption">
    <figcaption>{{ s.caption }}</figcaption>
    <canvas ref="canvas" role="img" :class="{ paintable: s.paintable }" :style="{ aspectRatio: s.aspect }"
            @pointerdown="begin" @pointermove="stroke" @pointerup="end" @pointercancel="end"></canvas>
    <div class="across">{{ s.across }}</div>
  </figure>
</template>
<script>
// Coloured cells. `changes` to them are played one by one, again at a click. Strokes show before the server has them.
const THROTTLE = 100;

module.exports = {
  data() { return { playing: false }; },
  computed: {
    s() { return Object.freeze(JSON.parse(this.spec)); },
  },
  created() { Object.assign(this, { unanswered: new Map(), unsent: [] }); },
  mounted() {
    this.play();
    (this.resizing = new ResizeObserver(() => this.draw())).observe(this.$refs.canvas);
  },
  beforeDestroy() { this.resizing.disconnect(); clearTimeout(this.player); clearTimeout(this.throttle); },
  watch: { spec() { this.play(); } },
  methods: {
    play() {
      const { places, changes, seconds } = this.s;
      this.cells = Uint8Array.from(atob(places), (letter) => letter.charCodeAt(0));
      for (const [cell, place] of this.unanswered) if (this.cells[cell] === place) this.unanswered.delete(cell);
      const next = (turn) => {
        this.draw(turn && turn < changes.length ? changes[turn - 1][0] : -1);
        this.playing = turn < changes.length;
        if (!this.playing) return;
        this.player = setTimeout(() => { this.cells[changes[turn][0]] = changes[turn][1]; next(turn + 1); },
          (turn ? 1000 : 2000) * seconds);
      };
      clearTimeout(this.player);
      next(0);
    },
    draw(lit = -1) {
      const { shape: [rows, columns], colours } = this.s, canvas = this.$refs.canvas;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * window.devicePixelRatio));
      const pen = Object.assign(canvas, { width, height }).getContext("2d"), gap = Number(Math.min(width / columns, height / rows) >= 10);
      const left = (column) => Math.round((column * width) / columns), top = (row) => Math.round((row * height) / rows);
      this.cells.forEach((place, cell) => {
        const [row, column] = [Math.floor(cell / columns), cell % columns];
        pen.fillStyle = cell === lit ? "#e69f00" : colours[this.unanswered.get(cell) ?? place];
        pen.fillRect(left(column), top(row), left(column + 1) - left(column) - gap, top(row + 1) - top(row) - gap);
      });
    },
    cellAt(x, y) {
      const [rows, columns] = this.s.shape, { clientWidth, clientHeight } = this.$refs.canvas;
      const [row, column] = [Math.floor((rows * y) / clientHeight), Math.floor((columns * x) / clientWidth)];
      return row >= 0 && row < rows && column >= 0 && column < columns ? row * columns + column : null;
    },
    begin(event) {
      if (!this.s.paintable) return this.play();
      const cell = this.cellAt(event.offsetX, event.offsetY), brightest = this.s.colours.length - 2;
      event.target.setPointerCapture(event.pointerId);
      this.ink = (this.unanswered.get(cell) ?? this.cells[cell]) > brightest / 2 ? 0 : brightest;
      this.last = [event.offsetX, event.offsetY];
      this.stroke(event);
    },
    stroke({ offsetX, offsetY }) {
      if (!this.last) return;
      const [x, y] = this.last, steps = Math.ceil(Math.hypot(offsetX - x, offsetY - y) / 3) || 1;
      for (let step = 1; step <= steps; step++) {
        const cell = this.cellAt(x + ((offsetX - x) * step) / steps, y + ((offsetY - y) * step) / steps);
        if (cell === null || (this.unanswered.get(cell) ?? this.cells[cell]) === this.ink) continue;
        this.unanswered.set(cell, this.ink);
        this.unsent.push(cell);
      }
      this.last = [offsetX, offsetY];
      this.draw();
      this.throttle = this.throttle || setTimeout(this.send, THROTTLE);
    },
    send() {
      clearTimeout(this.throttle);
      if (this.unsent.length) this.painted({ cells: this.unsent, on: this.ink > 0 });
      [this.throttle, this.unsent] = [null, []];
    },
    end() {
      this.last = null;
      this.send();
    },
  },
};
</script>
