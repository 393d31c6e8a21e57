<template>
  <div class="maps">
    <figure class="boundary">
      <figcaption>Decision boundary</figcaption>
      <div class="up"><span>{{ s.ends[1][0] }}</span><span :title="s.axes[1]">{{ s.axes[1] }}</span><span>{{ s.ends[1][1] }}</span></div>
      <canvas ref="output" width="315" height="315" role="img" aria-label="The output over the two inputs"></canvas>
      <div class="across"><span>{{ s.ends[0][0] }}</span><span :title="s.axes[0]">{{ s.axes[0] }}</span><span>{{ s.ends[0][1] }}</span></div>
      <ul class="key"><li v-for="[name, colour] in s.key" :key="name"><i class="dot" :style="{ color: colour }"></i>{{ name }}</li></ul>
    </figure>
    <div :class="['hidden-maps', { few: s.hidden.length <= 2 }]">
      <figure v-for="[name], i in s.hidden" :key="name">
        <canvas ref="hidden" :data-place="i" role="img" :aria-label="name + ' over the two inputs'"></canvas>
        <figcaption>{{ name }}</figcaption>
      </figure>
      <span v-if="s.more" class="hint">and {{ s.more }} more</span>
    </div>
  </div>
</template>
<script>
// Maps are paler than the points on them. The last colour is for an answer that is no number.
const pixels = (colours) => new Uint32Array(Uint8Array.from([...colours, "#d9d9d9"].flatMap((colour) =>
  [...colour.match(/\w\w/g).map((part) => 255 + 0.6 * (parseInt(part, 16) - 255)), 255])).buffer);

function paint(canvas, places, palette) {
  const dots = Uint32Array.from(atob(places), (letter) => palette[letter.charCodeAt(0)]), side = Math.sqrt(dots.length);
  if (canvas.width !== side) Object.assign(canvas, { width: side, height: side });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(dots.buffer), side), 0, 0);
  return canvas;
}

function dotted(size, points, colours) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size }), pen = canvas.getContext("2d");
  Object.assign(pen, { strokeStyle: "white", lineWidth: 1.5 });
  for (const [x, y, place] of points) {
    pen.beginPath();
    pen.arc(x * size, (1 - y) * size, points.length > 16 ? 4 : 10, 0, 7);
    pen.fillStyle = colours[place];
    pen.fill();
    pen.stroke();
  }
  return canvas;
}

module.exports = {
  computed: {
    s() { return Object.freeze(JSON.parse(this.spec)); },
    lasting() { return JSON.stringify([this.s.colours, this.s.hiddenColours, this.s.points]); },
  },
  mounted() { this.draw(); },
  watch: { spec() { this.$nextTick(this.draw); } },
  methods: {
    draw() {
      const { s } = this, canvas = this.$refs.output;
      if (!canvas) return;
      const pen = canvas.getContext("2d"), size = canvas.width;
      if (this.known !== this.lasting) {
        const palettes = [s.colours, s.hiddenColours].map(pixels);
        Object.assign(this, { known: this.lasting, palettes, dots: dotted(size, s.points, s.colours) });
      }
      this.scratch = this.scratch || document.createElement("canvas");
      pen.drawImage(paint(this.scratch, s.output, this.palettes[0]), 0, 0, size, size);
      pen.drawImage(this.dots, 0, 0);
      for (const small of this.$refs.hidden || []) paint(small, s.hidden[small.dataset.place][1], this.palettes[1]);
    },
  },
};
</script>
